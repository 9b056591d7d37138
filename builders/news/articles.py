"""The article folder: JSON Lines, Parquet, saved pages and WARC files."""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ...benchmark.dataset.manifest import Dropped
from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, file_hash, value_hash
from ...benchmark.formats.objects import read_table
from ..writer.base import Report
from ..writer.workspace import Workspace, read_step
from .dates import read_day
from .pages import PageExtractor, read_page

_TABLES, _PAGES, _ARCHIVES = (".jsonl", ".json", ".parquet"), (".html", ".htm", ".html.gz"), (".warc", ".warc.gz")
_PAGE_LIMIT = 10 * MEGABYTE
_TEXT_LIMIT = 200_000  # characters; a long feature has 50,000


@dataclass(frozen=True, slots=True, order=True)
class Article:
    day: date
    key: str  # the hash of the text, which orders a day's articles whatever files they came in
    url: str
    text: str  # headline and body


def article_text(title: str, body: str) -> str:
    title, body = " ".join(title.split()), body.replace("\r\n", "\n").strip()
    text = body if not title or body.partition("\n")[0].strip() == title else f"{title}\n{body}"
    return text.encode("utf-8", "replace").decode()  # JSON can hold half a surrogate pair, and Parquet cannot


def read_articles(raw: Path, extractor: PageExtractor, report: Report, work: Workspace) -> list[Article]:
    """Sorted by day. What cannot be used goes into the report."""
    articles = set()
    for path in tqdm(_files(raw / "articles"), "Articles", unit="file", disable=None, leave=False):
        name = path.relative_to(raw).as_posix()
        report.inputs[name] = file_hash(path)
        if path.name.lower().endswith(_TABLES):
            records = _table(path)
        else:
            pages = read_step(work.step([report.inputs[name], extractor], partial(_pages, path, extractor)))
            records = ((f"page {number}", page) for number, page in enumerate(pages, start=1))
        for where, fields in records:
            url = str(fields.get("url") or fields.get("id") or "")
            body = str(fields.get("text") or "")
            try:
                day = read_day(fields.get("date"))
            except InputError as error:
                raise InputError(f"{path}, {where}: {error}") from error
            if day and body.strip() and len(body) <= _TEXT_LIMIT:
                text = article_text(str(fields.get("title") or ""), body)
                articles.add(Article(day, value_hash(text), url or value_hash(text), text))
            else:
                reason = "no text" if not body.strip() else "too long" if day else "no date"
                report.dropped.append(Dropped(url or f"{name}, {where}", "articles", 1, reason, f"In {name}."))
    report.dropped.sort(key=lambda dropped: (dropped.config, dropped.item))
    return sorted(articles)


def _files(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.name.lower().endswith(_TABLES + _PAGES + _ARCHIVES)
        and path.is_file()
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]


def _table(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for number, (where, fields) in enumerate(read_table(path)):
        if not number and not {"text", "date"} <= fields.keys():
            raise InputError(
                f'{path}, {where}: an article needs "text" and "date", not {list(fields)!r:.100}. Rename them.'
            )
        yield where, fields


def _pages(path: Path, extractor: PageExtractor) -> list[dict[str, Any]]:
    if path.name.lower().endswith(_ARCHIVES):
        return [asdict(read_page(html, url, extractor)) for url, html in _archived(path)]
    if path.stat().st_size > _PAGE_LIMIT:
        raise InputError(f"{path} is over the limit of {_PAGE_LIMIT // MEGABYTE} MB for a page. Remove it.")
    return [asdict(read_page(path.read_bytes(), None, extractor))]


def _archived(path: Path) -> Iterator[tuple[str, bytes]]:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    try:
        with path.open("rb") as file:
            for record in ArchiveIterator(file):
                headers = record.http_headers
                is_page = record.rec_type == "response" and headers and headers.get_statuscode() == "200"
                if is_page and "html" in headers.get_header("Content-Type", "html"):
                    yield record.rec_headers["WARC-Target-URI"], record.content_stream().read(_PAGE_LIMIT)
    except (ArchiveLoadFailed, zlib.error) as error:
        raise InputError(f"{path} is not a whole WARC file. Copy it again.") from error
