"""The options of a build. Those that say which articles belong to a video serve fetching too."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from ...benchmark.errors import InputError
from .pages import PageExtractor, check_extractor

Query = Literal["tags", "tags+title"]
SplitBy = Literal["id", "date"]

WINDOW = 3  # the most days between a video and an article
CANDIDATES = 10  # pages to download for a video
ARTICLES = 3  # contexts of a video
MAX_DURATION = 120  # seconds


@dataclass(frozen=True)
class NewsOptions:
    query: Query = "tags"
    articles: int = ARTICLES
    window: int = WINDOW
    max_duration: float = MAX_DURATION
    split_by: SplitBy = "id"
    split_dates: Sequence[str] | None = None
    extractor: PageExtractor = "trafilatura"

    def __post_init__(self) -> None:
        check_retrieval(self.query, self.window, self.extractor)
        check_choice("--split-by", self.split_by, get_args(SplitBy))
        check_range("--articles", self.articles, 1, 50)
        if not self.max_duration > 0:
            raise InputError(f"--max-duration is {self.max_duration:g}. Give a positive number of seconds.")
        if self.split_dates and self.split_by != "date":
            raise InputError("--split-dates is for a chronological split. Add --split-by date.")


def check_retrieval(query: str, window: int, extractor: str) -> None:
    check_choice("--extractor", extractor, get_args(PageExtractor))
    check_extractor(extractor)
    check_choice("--query", query, get_args(Query))
    check_range("--window", window, 0, 365)


def check_choice(option: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{option} is {value!r:.50}. Choose {' or '.join(choices)}.")


def check_range(option: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise InputError(f"{option} is {value}. Give a number from {least} to {most}.")
