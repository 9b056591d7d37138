"""Raw folder to News Video."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice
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
from .listing import unfetched
from .manifest_parts import CONFIG, Details, article_changes, read_parts, replay_facts
from .options import ARTICLES, MAX_DURATION, WINDOW, NewsOptions, Query, SplitBy
from .pages import PageExtractor
from .replay import replay_news
from .report import card_sections, count, summary
from .retrieval import Retriever
from .rows import gives_away, news_config, video_row
from .splits import chronological_cuts, split_by_date, split_by_id
from .videos import Video, read_videos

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
    return run_pipeline(BUILDER, raw, out, choices, **options)


def _read(build: Build, choices: NewsOptions) -> list[Config]:
    videos = _usable_videos(build, choices)
    if choices.split_by == "date":
        choices = replace(choices, split_dates=chronological_cuts(videos, choices.split_dates))
    pool = read_articles(build, choices.extractor)
    picker = _Picker(choices)
    splits = _rows_by_split(videos, picker.retrieved(videos, pool), choices)
    build.options = choices
    build.details = Details(len(pool), picker.leaks_avoided, picker.scores)
    return [news_config(splits, build, has_articles=bool(pool))]


def _usable_videos(build: Build, choices: NewsOptions) -> list[Video]:
    videos = read_videos(build.raw)
    for path in videos.files:
        build.record(path)
    reasons = unfetched(build.raw)
    for video_id, detail in videos.unreadable.items():
        reasons[video_id] = ("unreadable", detail)
    usable = []
    for video in videos.found:
        reason = _reason_to_drop(video, choices)
        if reason:
            reasons[video.id] = reason
        else:
            reasons.pop(video.id, None)
            usable.append(video)
    build.dropped += [Dropped(video_id, CONFIG, 1, *reason) for video_id, reason in sorted(reasons.items())]
    if not usable:
        examples = [f"{video.id} ({reasons[video.id][0]}): {reasons[video.id][1]}" for video in videos.found]
        raise InputError(f"No video could be used, so nothing was built. {first_few(examples)}")
    return usable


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


@dataclass
class _Picker:
    """Chooses each video's articles. A description only ever keeps an article out."""

    choices: NewsOptions
    leaks_avoided: int = 0
    scores: dict[str, list[float]] = field(default_factory=dict)  # of the chosen articles, by the video's id

    def retrieved(self, videos: Sequence[Video], pool: Sequence[Article]) -> dict[str, list[Article]]:
        pool = _without_copies(pool)
        retriever = Retriever([article.day for article in pool], (article.text for article in pool))
        chosen = {}
        for video in tqdm(sorted(videos, key=lambda video: video.day or date.min), "Videos", disable=None, leave=False):
            found = islice(retriever.scored(video, self.choices.query, self.choices.window), _MAX_CONSIDERED)
            chosen[video.id] = self._best(video, ((pool[number], score) for number, score in found))
        return chosen

    def _best(self, video: Video, candidates: Iterable[tuple[Article, float]]) -> list[Article]:
        kept: list[Article] = []
        self.scores[video.id] = []
        for article, score in candidates:
            if gives_away(article, video):
                self.leaks_avoided += 1
            elif not any(are_duplicates(article.text, other.text) for other in kept):
                kept.append(article)
                self.scores[video.id].append(round(score, 2))
                if len(kept) == self.choices.articles:
                    break
        return kept


def _without_copies(pool: Sequence[Article]) -> list[Article]:
    """Each day's first copy of a text. More would make its words look common."""
    first_copies: dict[tuple[date, str], Article] = {}
    for article in pool:
        first_copies.setdefault((article.day, article.key), article)
    return list(first_copies.values())


def _rows_by_split(
    videos: Sequence[Video], contexts: Mapping[str, Sequence[Article]], choices: NewsOptions
) -> dict[SplitName, list[Row]]:
    groups = story_groups({video.id: video.caption for video in videos})
    splits: dict[SplitName, list[Row]] = {split: [] for split in SPLITS}
    for video in videos:
        cuts = choices.split_dates
        split = split_by_date(video.day, cuts) if cuts and video.day else split_by_id(video.id)
        splits[split].append(video_row(video, groups[video.id], contexts[video.id]))
    return splits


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
