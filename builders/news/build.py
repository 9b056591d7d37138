"""Raw folder to News Video."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby, islice
from pathlib import Path
from typing import Unpack

from tqdm import tqdm

from ...benchmark.dataset.manifest import Dropped, Row
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath
from ...benchmark.knowledge.extraction import DEFAULT_EXTRACTOR
from ...benchmark.tasks.base import SPLITS, SplitName
from ...benchmark.text.overlap import are_duplicates, story_groups
from ..base import Build, Builder, Config
from ..pipeline import BuildOptions, run_pipeline
from .articles import Article, read_articles
from .fetch.listed import fetch_listed
from .inspection import inspect_news
from .manifest_parts import CONFIG, Details, article_changes, read_parts, replay_facts
from .options import ARTICLES, MAX_DURATION, WINDOW, NewsOptions, Query, SplitBy
from .pages import PageExtractor
from .replay import replay_news
from .report import card_sections, count, summary
from .retrieval import Retriever
from .rows import gives_away, load_videos, news_config, video_row
from .splits import chronological_cuts, split_by_date, split_by_id
from .videos import Video

_MAX_CONSIDERED = 200  # articles looked at for one video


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
    found, reasons = load_videos(build)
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
        splits[split].append(video_row(video, groups[video.id], contexts[video.id]))
    return [news_config(splits, build, has_articles=bool(pool))]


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
    for video in tqdm(sorted(videos, key=lambda video: video.day or date.min), "Videos", disable=None, leave=False):
        kept = chosen[video.id] = []
        scores[video.id] = []
        for number, score in islice(retriever.scored(video, choices.query, choices.window), _MAX_CONSIDERED):
            article = distinct[number]
            if gives_away(article, video):
                leaks_avoided += 1
            elif not any(are_duplicates(article.text, other.text) for other in kept):
                kept.append(article)
                scores[video.id].append(round(score, 2))
                if len(kept) == choices.articles:
                    break
    return chosen, Details(len(pool), leaks_avoided, scores)


BUILDER = Builder(
    name=CONFIG,
    read=_read,
    options=NewsOptions,
    extractor=DEFAULT_EXTRACTOR,
    describe=lambda details, configs: replace(details, counts=count(configs[0])),
    replay=replay_news,
    facts=replay_facts,
    parts=read_parts,
    sources=("videos", "articles"),
    fetch=fetch_listed,
    summary=summary,
    card_sections=card_sections,
    changes=article_changes,
    inspection=inspect_news,
)
