"""Who lists a day's articles: GDELT's bulk event files, and the New York Times' Archive API."""

import io
import json
import logging
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from ....benchmark.errors import InputError
from ....benchmark.files import MEGABYTE, value_hash, write_text
from ...network.download import Downloader, DownloadError
from ..outlets import article_address

Listing = dict[str, str]  # what is known of each article before it is downloaded, by address

FILE_LIMIT = 200 * MEGABYTE  # a month of the Archive API has about 20
_FORMAT_VERSION = 1
_GDELT_COLUMNS = 61
_GDELT_NAMES, _GDELT_URL = (6, 16, 36, 44, 52), 60  # the actors' and the places' names; SOURCEURL
_QUARTER_HOURS = [f"{hour:02d}{minute:02d}00" for hour in range(24) for minute in range(0, 60, 15)]


@dataclass
class Gdelt:
    url: str
    outlets: Sequence[str]
    folder: Path
    downloader: Downloader
    failed: dict[str, str]  # why, by what was asked for

    def listing(self, day: date) -> Listing:
        """Only the outlets' addresses are kept of each file, with a note of the files that were read."""
        path = self.folder / f"gdelt-{value_hash(sorted(self.outlets))}" / f"{day}.json"
        kept = _read(path) or {"files": [], "articles": {}}
        wanted = [name for time in _QUARTER_HOURS if (name := f"{day:%Y%m%d}{time}") not in kept["files"]]
        gaps = []
        for name in wanted:
            try:
                self._add(self.downloader.get(f"{self.url}/{name}.export.CSV.zip", obey_robots=False), kept["articles"])
                kept["files"].append(name)
            except DownloadError as error:
                if error.status == HTTPStatus.NOT_FOUND:
                    gaps.append(name)
                    continue
                self.failed[f"GDELT, {day}"] = f"{name}: {error}"
                if not isinstance(error, _Damaged):
                    break
        if not kept["files"]:
            self.failed.setdefault(f"GDELT, {day}", "it has no files for this day; they begin on 2015-02-19")
        elif wanted:
            # GDELT skipped some quarters of an hour for good, but today's may be yet to come.
            kept["files"] += gaps if day < datetime.now(UTC).date() else []
            _write(path, kept)
        return dict(kept["articles"])

    def _add(self, data: bytes, articles: Listing) -> None:
        for fields in _gdelt_rows(data):
            if url := article_address(fields[_GDELT_URL], self.outlets):
                words = re.findall(r"\w+", " ".join(fields[column] for column in _GDELT_NAMES).lower())
                articles[url] = " ".join(sorted({*articles.get(url, "").split(), *words}))


@dataclass
class NytArchive:
    url: str
    key: str = field(repr=False)
    outlets: Sequence[str]
    folder: Path
    downloader: Downloader
    failed: dict[str, str]
    _months: dict[str, dict[str, Listing]] = field(default_factory=dict)  # the last two, each by day

    def listing(self, day: date) -> Listing:
        month = f"{day:%Y-%m}"
        if month not in self._months:
            self._months = dict(list(self._months.items())[-1:]) | {month: self._month(day)}
        articles = self._months[month].get(day.isoformat(), {})
        return {url: words for given, words in articles.items() if (url := article_address(given, self.outlets))}

    def _month(self, day: date) -> dict[str, Listing]:
        path = self.folder / "nyt" / f"{day:%Y-%m}.json"
        if kept := _read(path):
            return dict(kept["days"])
        logging.getLogger("urllib3.connectionpool").addFilter(_without_key)
        url = f"{self.url}/{day.year}/{day.month}.json?{urlencode({'api-key': self.key})}"
        try:
            days = _nyt_days(self.downloader.get(url, obey_robots=False))
        except DownloadError as error:
            if error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                raise InputError("The New York Times refuses the key. Enable its Archive API, or go without.") from None
            self.failed[f"New York Times, {day:%Y-%m}"] = str(error)
            return {}
        if day.replace(day=1) < datetime.now(UTC).date().replace(day=1):
            _write(path, {"days": days})
        return days


class _Damaged(DownloadError):
    pass


def _gdelt_rows(data: bytes) -> Iterator[list[str]]:
    if not data:
        return
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open(archive.namelist()[0]) as file:
            table = file.read(FILE_LIMIT)
    except (zipfile.BadZipFile, zlib.error, IndexError) as error:
        raise _Damaged("it is not a whole zip file") from error
    rows = (line.decode("utf-8", "replace").split("\t") for line in table.splitlines())
    yield from (row for row in rows if len(row) == _GDELT_COLUMNS)


def _nyt_days(data: bytes) -> dict[str, Listing]:
    days = defaultdict[str, Listing](dict)
    try:
        for doc in json.loads(data)["response"]["docs"]:
            keywords = doc.get("keywords") or []
            keywords = [keywords] if isinstance(keywords, dict) else keywords  # the API's schema declares one object
            words = [(doc.get("headline") or {}).get("main"), *(keyword.get("value") for keyword in keywords)]
            if doc.get("web_url") and doc.get("pub_date"):
                days[doc["pub_date"][:10]][doc["web_url"]] = " ".join(filter(None, words))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise _Damaged("the answer is not in the Archive API's format") from error
    return days


def _without_key(record: logging.LogRecord) -> bool:
    """urllib3 logs every address that it asks for."""
    record.msg, record.args = re.sub(r"api-key=[^\s&\"']+", "api-key=...", record.getMessage()), ()
    return True


def _read(path: Path) -> dict[str, Any] | None:
    with suppress(OSError, ValueError):
        return dict(json.loads(path.read_bytes()))
    return None


def _write(path: Path, content: dict[str, Any]) -> None:
    write_text(path, json.dumps({"format_version": _FORMAT_VERSION} | content))
