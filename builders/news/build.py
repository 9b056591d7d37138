"""Raw folder to News Video."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from itertools import islice
from pathlib import Path
from typing import get_args

from tqdm import tqdm

from ...benchmark.dataset.manifest import Dropped, Row
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath, file_hash
from ...benchmark.knowledge.extraction import BuiltIn
from ...benchmark.knowledge.schema import Extractor
from ...benchmark.tasks.base import SPLITS
from ...benchmark.text.overlap import are_duplicates, story_groups
from ..additions import Additions, chosen_extractor
from ..features.options import Engine, Precision, feature_options
from ..writer.base import Report, read_notice
from ..writer.workspace import workspace
from .articles import Article, read_articles
from .dataset import CONFIG
from .defaults import ARTICLES, MAX_DURATION, WINDOW, Query, SplitBy
from .listing import unfetched
from .options import check_choice, check_range, check_retrieval
from .pages import PageExtractor
from .retrieval import Retriever
from .rows import gives_away, video_row, write_news
from .splits import chronological_cuts, split_by_date, split_by_id
from .videos import Video, read_videos

_MAX_CONSIDERED = 200  # articles looked at for one video


@dataclass(frozen=True)
class _Choices:
    """The options that decide the text rows, as the manifest has them."""

    query: Query
    articles: int
    window: int
    max_duration: float
    split_by: SplitBy
    split_dates: list[str] | None
    extractor: PageExtractor

    def __post_init__(self) -> None:
        check_retrieval(self.query, self.window, self.extractor)
        check_choice("--split-by", self.split_by, get_args(SplitBy))
        check_range("--articles", self.articles, 1, 50)
        if not self.max_duration > 0:
            raise InputError(f"--max-duration is {self.max_duration:g}. Give a positive number of seconds.")
        if self.split_dates and self.split_by != "date":
            raise InputError("--split-dates is for a chronological split. Add --split-by date.")


def build_news_video(
    raw: StrPath,
    out: StrPath,
    *,
    knowledge: Extractor | str | None = BuiltIn.version,
    query: Query = "tags",
    articles: int = ARTICLES,
    window: int = WINDOW,
    max_duration: float = MAX_DURATION,
    split_by: SplitBy = "id",
    split_dates: tuple[str, str] | None = None,
    extractor: PageExtractor = "trafilatura",
    features: str | Sequence[str] | None = None,
    feature_store: StrPath | None = None,
    fps: float = 1,
    precision: Precision = "auto",
    weights: StrPath | None = None,
    engine: Engine = "local",
    ray_address: str | None = None,
) -> Path:
    """Build the dataset folder `out` from the raw folder, and return its path.

    Each video gets up to `articles` from within `window` days. `knowledge` is the extractor of entities and events,
    or None; `extractor` reads saved pages. `split_dates` are the first days of validation and test.
    For features, see `build_lsmdc_context`.
    """
    choices = _Choices(
        query=query,
        articles=articles,
        window=window,
        max_duration=float(max_duration),
        split_by=split_by,
        split_dates=list(split_dates) if split_dates else None,
        extractor=extractor,
    )
    feature_sets = feature_options(
        features, fps=fps, precision=precision, weights=weights, engine=engine, ray_address=ray_address
    )
    additions = Additions(feature_sets, feature_store=feature_store, extractor=chosen_extractor(knowledge))
    report = Report(CONFIG, {}, notice=read_notice(Path(raw)))
    videos = _usable_videos(Path(raw), choices, report)
    if choices.split_by == "date":
        choices = replace(choices, split_dates=chronological_cuts(videos, choices.split_dates))
    report.options = additions.options | asdict(choices)

    with workspace(Path(out)) as work:
        pool = read_articles(Path(raw), choices.extractor, report, work)
        picker = _Picker(choices)
        splits = _rows_by_split(videos, picker.retrieved(videos, pool), choices)
        report.details = {"pool": len(pool), "leaks_avoided": picker.leaks_avoided, "retrieval_scores": picker.scores}
        write_news(splits, Path(raw), additions, report=report, work=work)
    return Path(out)


def _usable_videos(raw: Path, choices: _Choices, report: Report) -> list[Video]:
    videos = read_videos(raw)
    report.inputs |= {path.relative_to(raw).as_posix(): file_hash(path) for path in videos.files}
    reasons = unfetched(raw)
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
    report.dropped += [Dropped(video_id, CONFIG, 1, *reason) for video_id, reason in sorted(reasons.items())]
    if not usable:
        examples = [f"{video.id} ({reasons[video.id][0]}): {reasons[video.id][1]}" for video in videos.found]
        raise InputError(f"No video could be used, so nothing was built. {first_few(examples)}")
    return usable


def _reason_to_drop(video: Video, choices: _Choices) -> tuple[str, str] | None:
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

    choices: _Choices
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
    videos: Sequence[Video], contexts: Mapping[str, Sequence[Article]], choices: _Choices
) -> dict[str, list[Row]]:
    groups = story_groups({video.id: video.caption for video in videos})
    splits: dict[str, list[Row]] = {split: [] for split in SPLITS}
    for video in videos:
        cuts = choices.split_dates
        split = split_by_date(video.day, cuts) if cuts and video.day else split_by_id(video.id)
        splits[split].append(video_row(video, groups[video.id], contexts[video.id]))
    return splits
