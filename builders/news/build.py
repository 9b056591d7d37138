"""Raw folder to News Video, with articles that are retrieved or that a manifest lists."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby, islice
from pathlib import Path
from typing import Unpack

from ...benchmark.dataset.manifest import Dropped, Manifest, Row
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath
from ...benchmark.knowledge.extraction import DEFAULT_EXTRACTOR
from ...benchmark.output.progress import progress_bar
from ...benchmark.tasks.base import SPLITS, SplitName
from ...benchmark.tasks.news import NEWS_VIDEO
from ...benchmark.text.overlap import are_duplicates, leaks, story_groups
from ..base import Build, Builder, Config
from ..pipeline import BuildOptions, run_pipeline
from ..writer.summary import warn_of_drops, warn_of_empty_splits
from .articles import Article, read_articles
from .fetch.listed import fetch_listed
from .listing import unfetched
from .manifest_parts import CONFIG, Details, article_changes, read_parts, replay_facts
from .options import ARTICLES, MAX_DURATION, WINDOW, NewsOptions, Query, SplitBy
from .outlets import article_key
from .pages import PageExtractor, check_extractor
from .report import card_sections, count, inspect_news, summary
from .retrieval import Retriever
from .splits import chronological_cuts, split_by_date, split_by_id
from .videos import Video, read_videos

_MAX_CONSIDERED = 200  # articles looked at for one video

log = logging.getLogger(__name__)

_LEAK = "article holds the description"


def build_news_video(
    raw: StrPath,
    out: StrPath,
    *,
    query: Query = "tags",
    articles: int = ARTICLES,
    window: int = WINDOW,
    max_duration: float = MAX_DURATION,
    split_by: SplitBy = "id",
    split_dates: tuple[str, str] | None = None,
    extractor: PageExtractor = "trafilatura",
    **options: Unpack[BuildOptions],
) -> Path:
    """Build the dataset folder `out` from the raw folder, and return its path.

    Each video gets up to `articles` from within `window` days. `extractor` reads saved pages. `split_dates` are the
    first days of validation and test. `knowledge` is the built-in extractor by default.
    """
    choices = NewsOptions(query, articles, window, float(max_duration), split_by, split_dates, extractor)
    return run_pipeline(BUILDER, raw, out, **vars(choices), **options)


def _read(build: Build, choices: NewsOptions) -> list[Config]:
    found, reasons = _load_videos(build)
    reasons |= {video.id: reason for video in found if (reason := _reason_to_drop(video, choices))}
    build.dropped += [Dropped(video_id, CONFIG, 1, *reason) for video_id, reason in sorted(reasons.items())]
    videos = [video for video in found if video.id not in reasons]
    if not videos:
        examples = [f"{video.id} ({reasons[video.id][0]}): {reasons[video.id][1]}" for video in found]
        raise InputError(f"No video could be used, so nothing was built. {first_few(examples)}")
    cuts = chronological_cuts(videos, choices.split_dates) if choices.split_by == "date" else None
    pool = read_articles(build, choices.extractor)
    contexts, build.details = _retrieve(videos, pool, choices)
    build.options = replace(choices, split_dates=cuts)
    groups = story_groups({video.id: video.caption for video in videos})
    splits: dict[SplitName, list[Row]] = {split: [] for split in SPLITS}
    for video in videos:
        split = split_by_date(video.day, cuts) if cuts and video.day else split_by_id(video.id)
        splits[split].append(_video_row(video, groups[video.id], contexts[video.id]))
    return [_config(splits, build, has_articles=bool(pool))]


def _reason_to_drop(video: Video, choices: NewsOptions) -> tuple[str, str] | None:
    """The reason, and its detail."""
    if video.duration is not None and video.duration > choices.max_duration:
        return "too long", f"It lasts {video.duration:g} s; --max-duration is {choices.max_duration:g}."
    if video.is_graphic:
        return "videographic", "Its title, description or tags call it a videographic or an animation."
    if not video.caption:
        return "no caption", "Its description is empty, or only the channel's boilerplate."
    if video.day is None and choices.split_by == "date":
        return "no date", "A chronological split needs its upload_date."
    return None


def _retrieve(
    videos: Sequence[Video], pool: Sequence[Article], choices: NewsOptions
) -> tuple[dict[str, list[Article]], Details]:
    """Each video's articles, by its id. A description only ever keeps an article out."""
    # Each day's first copy of a text. More would make its words look common.
    distinct = [next(copies) for _, copies in groupby(pool, lambda article: (article.day, article.key))]
    retriever = Retriever([article.day for article in distinct], (article.text for article in distinct))
    chosen: dict[str, list[Article]] = {}
    scores: dict[str, list[float]] = {}
    leaks_avoided = 0
    for video in progress_bar(sorted(videos, key=lambda video: video.day or date.min), "Videos"):
        kept = chosen[video.id] = []
        scores[video.id] = []
        for number, score in islice(retriever.scored(video, choices.query, choices.window), _MAX_CONSIDERED):
            article = distinct[number]
            if _gives_away(article, video):
                leaks_avoided += 1
            elif not any(are_duplicates(article.text, other.text) for other in kept):
                kept.append(article)
                scores[video.id].append(round(score, 2))
                if len(kept) == choices.articles:
                    break
    return chosen, Details(len(pool), leaks_avoided, scores)


def _load_videos(build: Build) -> tuple[list[Video], dict[str, tuple[str, str]]]:
    """The raw folder's videos and, by id, the reason and detail why others that it lists are not among them."""
    videos, files, unreadable = read_videos(build.raw)
    build.record(*files)
    absent = unfetched(build.raw) | {video_id: ("unreadable", detail) for video_id, detail in unreadable.items()}
    found = {video.id for video in videos}
    return videos, {video_id: why for video_id, why in absent.items() if video_id not in found}


def _gives_away(article: Article, video: Video) -> bool:
    """Whether the article holds the video's caption, and so may not be its context."""
    return any(leaks(text, article.text) for text in {video.caption, video.description})


def _video_row(video: Video, group: str, articles: Sequence[Article]) -> Row:
    return {
        "id": video.id,
        "caption": video.caption,
        "contexts": [article.text for article in articles],
        "group": group,
        "title": video.title,
        "tags": video.tags,
        "date": video.day and video.day.isoformat(),
        "duration": video.duration,
        "article_urls": [article.url for article in articles],
        "article_dates": [article.day.isoformat() for article in articles],
        "video_url": video.url,
        "video_path": video.path,
    }


def _config(splits: Mapping[SplitName, Sequence[Row]], build: Build, *, has_articles: bool) -> Config:
    """Warns of all that makes the dataset smaller than the user may expect."""
    warn_of_drops(build.dropped)
    if not has_articles:
        log.warning("There are no articles, so no video has contexts. Run `ctxcap fetch articles %s`.", build.raw)
    if undated := [row["id"] for rows in splits.values() for row in rows if not row["date"]]:
        log.warning("%s: no upload_date, and so no contexts.", first_few(undated))
    warn_of_empty_splits(NEWS_VIDEO.name, splits, "videos")
    build.origin_kind = "story"
    return Config(NEWS_VIDEO, splits)


def _replay(build: Build, manifest: Manifest) -> list[Config]:
    """The manifest's videos, splits and articles, without retrieval."""
    extractor, details, listed = read_parts(manifest)
    check_extractor(extractor)
    videos, absent = _load_videos(build)
    by_id = {video.id: video for video in videos}
    pool = read_articles(build, extractor, needs_dates=False)
    # An article is the same text under any address, or else what its address holds now.
    by_hash = {article.key: article for article in pool}
    by_address = {article_key(article.url): article for article in pool}
    splits: dict[SplitName, list[Row]] = {split: [] for split in SPLITS}
    for wanted in listed:
        video = by_id.get(wanted.id)
        if video is None or not video.caption:
            why = absent.get(wanted.id, ("not fetched", "Run `ctxcap fetch RAW --from MANIFEST`."))
            why = ("no caption", "Its description is now empty.") if video else why
            build.dropped.append(Dropped(wanted.id, CONFIG, 1, *why))
            continue
        articles = []
        for source in wanted.articles:
            found = by_hash.get(source.hash) or by_address.get(article_key(source.url))
            if found and not _gives_away(found, video):
                articles.append(replace(found, url=source.url, day=source.date))
            else:
                reason = _LEAK if found else "article missing"
                build.dropped.append(Dropped(source.url, "articles", 1, reason, f"It was a context of {video.id}."))
        splits[wanted.split].append(_video_row(video, wanted.group, articles))
    if not any(splits.values()):
        raise InputError(
            f"{build.raw} has none of the manifest's videos. Run `ctxcap fetch {build.raw} --from MANIFEST`."
        )
    build.details = Details(len(pool), details.leaks_avoided + sum(each.reason == _LEAK for each in build.dropped))
    return [_config(splits, build, has_articles=bool(pool))]


BUILDER = Builder(
    name=CONFIG,
    read=_read,
    options=NewsOptions,
    extractor=DEFAULT_EXTRACTOR,
    describe=lambda details, configs: replace(details, counts=count(configs[0])),
    replay=_replay,
    facts=replay_facts,
    parts=read_parts,
    sources=("videos", "articles"),
    fetch=fetch_listed,
    summary=summary,
    card_sections=card_sections,
    changes=article_changes,
    inspection=inspect_news,
)
