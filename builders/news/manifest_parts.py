"""The parts of a manifest that only News Video has."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...benchmark.dataset.manifest import Manifest, Row, RowEntry
from ...benchmark.files import value_hash
from ...benchmark.tasks.base import SplitName
from ...benchmark.tasks.news import NEWS_VIDEO
from .pages import PageExtractor

CONFIG = NEWS_VIDEO.name


@dataclass(frozen=True)
class Counts:
    videos: int
    sentences: int
    vocabulary: int
    articles: int
    without_articles: int
    crossing_groups: int


@dataclass(frozen=True)
class Details:
    pool: int  # the articles that were read
    leaks_avoided: int
    retrieval_scores: dict[str, list[float]] = field(default_factory=dict)  # of each video's articles, by its id
    counts: Counts = Counts(0, 0, 0, 0, 0, 0)


@dataclass(frozen=True)
class ListedArticle:
    url: str
    date: datetime.date
    hash: str  # of its text


@dataclass(frozen=True)
class ListedVideo:
    id: str
    split: SplitName
    group: str
    video_url: str | None
    articles: list[ListedArticle]


def replay_facts(row: Row) -> Row:
    sources = zip(row["article_urls"], row["article_dates"], row["contexts"], strict=True)
    articles = [{"url": url, "date": day, "hash": value_hash(text)} for url, day, text in sources]
    return {"group": row["group"], "video_url": row["video_url"], "articles": articles}


def read_details(manifest: Manifest) -> Details:
    return manifest.as_shape(manifest.details, Details, "details")


def read_parts(manifest: Manifest) -> tuple[PageExtractor, Details, list[ListedVideo]]:
    videos = [
        manifest.as_shape(row.facts | {"id": row.id, "split": row.split}, ListedVideo, f"row {row.id}")
        for row in manifest.rows_of(CONFIG)
    ]
    extractor: PageExtractor = manifest.as_shape(manifest.options.get("extractor"), PageExtractor, "options.extractor")  # type: ignore[arg-type]
    return extractor, read_details(manifest), videos


def article_changes(row: RowEntry, wanted: RowEntry) -> Iterator[str]:
    """Which of the other build's articles this row lacks. Rows with features list no articles."""
    hashes = {article["url"]: article["hash"] for article in row.facts.get("articles", [])}
    for article in wanted.facts.get("articles", []):
        if article["hash"] not in hashes.values():
            yield f"{article['url']} {'was edited' if article['url'] in hashes else 'is missing'}"
