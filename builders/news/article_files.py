"""One file of articles as records: a table, a saved page or a WARC archive, compressed or not."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from ...benchmark.errors import InputError, first_few
from ...benchmark.files import MEGABYTE
from ...benchmark.formats.objects import LARGE_LIMIT, NoHeader, read_rows
from .pages import PageExtractor, read_page

FileKind = Literal["table", "page", "archive"]
Record = dict[str, Any]  # text, date, title and url; or `problem`, the reason and detail why something is left out

_KINDS: dict[str, FileKind] = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json", ".parquet", ".csv", ".tsv"), "table"),
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), "page"),
    ".warc": "archive",
}
_COMPRESSED = re.compile(r"(?:\.(?:gz|gzip|bz2|xz))+$")
_OPENERS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError)
_PAGE_LIMIT = 10 * MEGABYTE
_FIRST_ROWS = 100  # by which a table's columns are judged

# The first name is ours, and the others are those that scrapers and collections of news use.
_NAMES = {
    "text": ("text", "body", "maintext", "content", "article"),
    "date": ("date", "published", "published_at", "publish_date", "date_publish", "pub_date", "publication_date"),
    "title": ("title", "headline"),
    "url": ("url", "id"),
}


def kind_of(path: Path) -> FileKind | None:
    return _KINDS.get(_suffix(path))


def table_records(path: Path) -> Iterator[tuple[str, Record]]:
    with _unpacked(path) as plain:
        try:
            rows = read_rows(plain, [name for names in _NAMES.values() for name in names], limit=LARGE_LIMIT)
            first_rows = list(islice(rows, _FIRST_ROWS))
        except NoHeader:
            yield "line 1", _problem("unread file", 'It needs a header that names "text" and "date".')
            return
        columns = list({name: None for _, fields in first_rows for name in fields})
        if columns and any(set(columns).isdisjoint(_NAMES[name]) for name in ("text", "date")):
            yield "line 1", _problem("unread file", f'It needs "text" and "date", and has {first_few(columns, 8)}.')
            return
        for where, fields in chain(first_rows, rows):
            yield where, {name: _first(fields, names) for name, names in _NAMES.items()}


def page_records(path: Path, extractor: PageExtractor) -> list[Record]:
    try:
        with _opened(path) as stream:
            html = stream.read(_PAGE_LIMIT + 1)
    except _DAMAGE as error:
        return [_problem("damaged file", f"It cannot be read to its end ({error}). Copy it again.")]
    return [_page(html, None, extractor)]


def archive_records(path: Path, extractor: PageExtractor) -> list[Record]:
    """The whole pages of a WARC file, and a problem if it has none or is damaged."""
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    records = []
    with _opened(path) as unpacked:
        stream = _UntilDamaged(unpacked)
        try:
            for entry in ArchiveIterator(stream, no_record_parse=True):
                block = entry.raw_stream.read(2 * _PAGE_LIMIT)
                size = len(block)
                while rest := entry.raw_stream.read(MEGABYTE):
                    size += len(rest)
                if entry.rec_headers.get_header("Content-Length") != str(size):
                    stream.is_damaged = True
                    break
                if page := _archived_page(entry, block, extractor):
                    records.append(page)
        except ArchiveLoadFailed:
            stream.is_damaged = True
    if stream.is_damaged or not stream.tail.endswith(b"\r\n\r\n"):
        detail = f"It is truncated, damaged or no WARC file. Pages read before that point: {len(records)}."
        records.append(_problem("damaged file", f"{detail} Copy it again."))
    return records or [_problem("unread file", "It holds no HTML page that was answered with status 200.")]


def _archived_page(entry: Any, block: bytes, extractor: PageExtractor) -> Record | None:
    from warcio.recordloader import ArcWarcRecord
    from warcio.statusandheaders import StatusAndHeadersParser

    url = entry.rec_headers.get_header("WARC-Target-URI")
    if entry.rec_type == "resource" and "html" in (entry.content_type or "").lower():
        return _page(block, url, extractor)
    if entry.rec_type != "response" or not block.startswith(b"HTTP/"):
        return None
    body = io.BytesIO(block)
    headers = StatusAndHeadersParser([], verify=False).parse(body)
    if headers.get_statuscode() != "200" or "html" not in headers.get_header("Content-Type", "html").lower():
        return None
    announced = headers.get_header("Content-Length", "")
    is_short = announced.isdecimal() and int(announced) > len(block) - body.tell()
    if is_short or entry.rec_headers.get_header("WARC-Truncated"):
        return _problem("cut short", "The crawler saved only the start of the page.") | {"url": url}
    response = ArcWarcRecord("warc", "response", entry.rec_headers, body, headers, entry.content_type, len(block))
    return _page(response.content_stream().read(_PAGE_LIMIT + 1), url, extractor)


def _page(html: bytes, url: str | None, extractor: PageExtractor) -> Record:
    if len(html) > _PAGE_LIMIT:
        return _problem("too long", f"A page may have {_PAGE_LIMIT // MEGABYTE} MB.") | {"url": url}
    return asdict(read_page(html, url, extractor))


def _problem(reason: str, detail: str) -> Record:
    return {"problem": [reason, detail]}


def _first(fields: Mapping[str, Any], names: tuple[str, ...]) -> object:
    return next((fields[name] for name in names if fields.get(name) not in (None, "")), None)


def _suffix(path: Path) -> str:
    return Path(_COMPRESSED.sub("", path.name.lower())).suffix


def _opener(stream: Any) -> Callable[[Any], Any] | None:
    """By the first bytes, since a browser may unpack a download and keep its name."""
    start = stream.peek(5)
    return next((opener for magic, opener in _OPENERS.items() if start.startswith(magic)), None)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        opener = _opener(file)
        yield opener(file) if opener else file


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    """The file itself or a plain copy, in whose messages the file's own name stands."""
    with path.open("rb") as file:
        is_plain = _opener(file) is None and path.suffix.lower() == _suffix(path)
    if is_plain:
        yield path
        return
    with TemporaryDirectory() as folder, _opened(path) as stream:
        plain = Path(folder, "articles" + _suffix(path))
        try:
            with plain.open("wb") as copy:
                while copy.tell() <= LARGE_LIMIT and (chunk := stream.read(MEGABYTE)):
                    copy.write(chunk)
        except _DAMAGE as error:
            raise InputError(f"{path} cannot be unpacked to its end ({error}). Copy it again.") from error
        try:
            yield plain
        except InputError as error:
            raise InputError(str(error).replace(str(plain), str(path))) from error


class _UntilDamaged:
    """A stream that ends where it cannot be unpacked, and says so. warcio would take that for the archive's end."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream
        self.is_damaged = False
        self.tail = b""  # the last bytes read

    def read(self, size: int) -> bytes:
        try:
            data = b"" if self.is_damaged else self._stream.read1(size)
        except _DAMAGE:
            self.is_damaged = True
            return b""
        self.tail = (self.tail + data[-4:])[-4:]
        return data
