"""The parts of a manifest that only News Video has."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass

from ...benchmark.dataset.manifest import Manifest, RowEntry
from ...benchmark.tasks.news import NEWS_VIDEO
from .pages import PageExtractor


@dataclass(frozen=True)
class ListedArticle:
    url: str
    date: datetime.date
    hash: str  # of its text


@dataclass(frozen=True)
class ListedVideo:
    id: str
    split: str
    group: str
    video_url: str | None
    articles: list[ListedArticle]


@dataclass(frozen=True)
class _Options:
    extractor: PageExtractor


@dataclass(frozen=True)
class NewsParts:
    extractor: PageExtractor
    leaks_avoided: int
    videos: list[ListedVideo]


def read_parts(manifest: Manifest) -> NewsParts:
    videos = [
        manifest.as_shape(row.facts | {"id": row.id, "split": row.split}, ListedVideo, f"row {row.id}")
        for row in manifest.rows_of(NEWS_VIDEO.name)
    ]
    return NewsParts(
        extractor=manifest.as_shape(manifest.options, _Options, "options").extractor,
        leaks_avoided=manifest.as_shape(manifest.details.get("leaks_avoided"), int, "details.leaks_avoided"),
        videos=videos,
    )


def article_changes(row: RowEntry, wanted: RowEntry) -> Iterator[str]:
    """Which of the other build's articles this row lacks. Rows with features list no articles."""
    hashes = {article["url"]: article["hash"] for article in row.facts.get("articles", [])}
    for article in wanted.facts.get("articles", []):
        if article["hash"] not in hashes.values():
            yield f"{article['url']} {'was edited' if article['url'] in hashes else 'is missing'}"
