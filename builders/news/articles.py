"""The article folder: each file in it is read, or dropped with its reason."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from ...benchmark.dataset.manifest import Dropped
from ...benchmark.errors import InputError
from ...benchmark.files import is_hidden, value_hash, walk
from ...benchmark.output.progress import progress_bar
from ..base import Build
from .article_files import Record, archive_records, kind_of, page_records, table_records
from .dates import read_day
from .pages import PageExtractor

_RULES_VERSION = 2  # of reading pages; an interrupted build's steps are reused only if it is the same
_TEXT_LIMIT = 200_000  # characters; a long feature has 50,000
_READ_KINDS = (
    "Articles are read from JSON, JSON Lines, CSV, Parquet, HTML and WARC files, plain or as .gz, .bz2 or .xz."
)


@dataclass(frozen=True, slots=True, order=True)
class Article:
    day: date
    key: str  # the hash of the text, which orders a day's articles whatever files they came in
    url: str
    text: str  # headline and body


def article_text(title: str, body: str) -> str:
    title = " ".join(title.split())
    body = body.replace("\r\n", "\n").strip()
    text = body if not title or body.partition("\n")[0].strip() == title else f"{title}\n{body}"
    return text.encode("utf-8", "replace").decode()  # JSON can hold half a surrogate pair, and Parquet cannot


def read_articles(build: Build, extractor: PageExtractor, *, needs_dates: bool = True) -> list[Article]:
    """Sorted by day. What cannot be used joins the build's `dropped`.

    Without `needs_dates`, as when a manifest gives them, an article whose date is unclear is kept.
    """
    articles = set()
    folder = build.raw / "articles"
    for path in progress_bar(list(walk(folder, is_hidden)) if folder.is_dir() else [], "Articles", unit="file"):
        name = path.relative_to(build.raw).as_posix()
        if not path.is_file() or kind_of(path) is None:
            detail = _READ_KINDS if path.is_file() else "It is a link to nothing, or a folder that cannot be read."
            build.dropped.append(Dropped(name, "articles", 1, "unread file", detail))
            continue
        for where, record in _records(path, extractor, build):
            found = _article(record, needs_dates=needs_dates)
            if isinstance(found, Article):
                articles.add(found)
            else:
                reason, detail = found
                item = record.get("url") or (name if "problem" in record else f"{name}, {where}")
                build.dropped.append(Dropped(str(item), "articles", 1, reason, f"In {name}. {detail}".strip()))
    build.dropped.sort(key=lambda dropped: (dropped.config, dropped.item))
    return sorted(articles)


def _records(path: Path, extractor: PageExtractor, build: Build) -> Iterable[tuple[str, Record]]:
    digest = build.record(path)
    if kind_of(path) == "table":
        return table_records(path)
    read = archive_records if kind_of(path) == "archive" else page_records
    pages = build.work.step([_RULES_VERSION, digest, extractor], partial(read, path, extractor))()
    return ((f"page {number}", page) for number, page in enumerate(pages, start=1))


def _article(record: Record, *, needs_dates: bool) -> Article | tuple[str, str]:
    """The article, or else the reason and detail why there is none."""
    if "problem" in record:
        reason, detail = record["problem"]
        return reason, detail
    body = record["text"] or ""
    if isinstance(body, list) and all(isinstance(paragraph, str) for paragraph in body):
        body = "\n".join(body)
    if not isinstance(body, str) or not body.strip():
        return "no text", ""
    doubt = record.get("date_doubt")
    try:
        day = read_day(record["date"])
    except InputError as error:
        day = None
        doubt = str(error)
    if doubt and needs_dates:
        return "unclear date", doubt[0].upper() + doubt[1:]
    if day is None and not doubt:
        return "no date", ""
    if len(body) > _TEXT_LIMIT:
        return "too long", f"An article may have {_TEXT_LIMIT:,} characters."
    text = article_text(str(record["title"] or ""), body)
    return Article(day or date.min, value_hash(text), str(record["url"] or value_hash(text)), text)
