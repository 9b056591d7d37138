"""A day's articles from GDELT's bulk files, of which there are two for each quarter of an hour.

The events file has each new event's actors and places, but only the first article that reported it. The mentions
file lists every article that reported an event. The columns are those of the GDELT 2.0 event codebook.
"""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from http import HTTPStatus
from pathlib import Path

from ....benchmark.files import value_hash
from ...download.downloader import DownloadError
from ...workspace import read_cache, write_cache
from ..outlets import article_address
from .catalogue import FILE_LIMIT, Catalogue, Damaged, Listing

_FORMAT_VERSION = 2
_FIRST_DAY = date(2015, 2, 18)
_QUARTER_HOURS = [f"{hour:02d}{minute:02d}00" for hour in range(24) for minute in range(0, 60, 15)]
_MAX_FAILED_DAYS = 8  # in a row; more than one video's week

_EVENT_ID = 0  # in both files
_EVENT_COLUMNS = 61
_EVENT_NAMES = (6, 16, 36, 44, 52)  # of the two actors and the three places
_EVENT_URL = 60
_MENTION_COLUMNS = 16
_MENTION_URL = 5


@dataclass
class _Day:
    """What is cached of a day. Events and mentions wait here until all files are read, so their order is no matter."""

    files: list[str] = field(default_factory=list)  # that were read
    gaps: list[str] = field(default_factory=list)  # files that GDELT does not have
    articles: Listing = field(default_factory=dict)
    events: dict[str, str] = field(default_factory=dict)  # the actors and places, by event id
    mentions: dict[str, list[str]] = field(default_factory=dict)  # event ids, by the address of an outlet's article

    def add_words(self, url: str, names: str) -> None:
        words = {*self.articles.get(url, "").split(), *re.findall(r"\w+", names.lower())}
        self.articles[url] = " ".join(sorted(words))

    def add_mentioned_words(self) -> None:
        """An event of an earlier day adds no words, but the article still has those of its address."""
        for url, event_ids in self.mentions.items():
            self.add_words(url, " ".join(self.events.get(event_id, "") for event_id in event_ids))


@dataclass(kw_only=True)
class Gdelt(Catalogue):
    retry_gone: bool
    _failed_days: int = 0  # in a row
    _has_had_files: bool = False

    def listing(self, day: date) -> Listing:
        if day < _FIRST_DAY:
            self.failed[f"GDELT, {day}"] = f"it has no files for this day; they begin on {_FIRST_DAY}"
            return {}
        path = self.folder / f"gdelt-{value_hash(sorted(self.outlets))}" / f"{day}.json"
        cached = self._cached(path)
        names = [f"{day:%Y%m%d}{time}.{kind}.CSV.zip" for time in _QUARTER_HOURS for kind in ("export", "mentions")]
        known = {*cached.files, *cached.gaps}
        wanted = [name for name in names if name not in known]
        problem = self._read_files(wanted, cached)
        cached.add_mentioned_words()
        if wanted and cached.files:
            # GDELT skipped some quarters of an hour for good, but today's may be yet to come.
            if day >= datetime.now(UTC).date():
                cached.gaps = []
            elif problem is None:
                cached.events = {}
                cached.mentions = {}
            write_cache(path, _FORMAT_VERSION, vars(cached))
        self._report(day, problem, has_files=bool(cached.files))
        return cached.articles

    def _cached(self, path: Path) -> _Day:
        stored = read_cache(path)
        # Version 1 has no mentions. To give those their words, or to fill a gap, the whole day is read again.
        if stored.pop("format_version", None) != _FORMAT_VERSION or (self.retry_gone and stored["gaps"]):
            return _Day(articles=stored.get("articles", {}))
        return _Day(**stored)

    def _read_files(self, names: Sequence[str], cached: _Day) -> str | None:
        """Returns what went wrong, if anything did."""
        problem = None
        for name in names:
            try:
                data = self.downloader.get(f"{self.url}/{name}", obey_robots=False)
                if ".export." in name:
                    self._add_events(data, cached)
                else:
                    self._add_mentions(data, cached)
                cached.files.append(name)
            except Damaged as error:
                problem = f"{name}: {error}"
            except DownloadError as error:
                if error.status != HTTPStatus.NOT_FOUND:
                    return f"{name}: {error}"
                cached.gaps.append(name)
        return problem

    def _add_events(self, data: bytes, cached: _Day) -> None:
        for row in _rows(data, _EVENT_COLUMNS):
            names = " ".join(row[column] for column in _EVENT_NAMES)
            cached.events[row[_EVENT_ID]] = names
            url = article_address(row[_EVENT_URL], self.outlets)
            if url:
                cached.add_words(url, names)

    def _add_mentions(self, data: bytes, cached: _Day) -> None:
        event_ids = defaultdict(list)
        for row in _rows(data, _MENTION_COLUMNS):
            event_ids[row[_MENTION_URL]].append(row[_EVENT_ID])
        for address, ids in event_ids.items():
            url = article_address(address, self.outlets)
            if url:
                cached.mentions.setdefault(url, []).extend(ids)

    def _report(self, day: date, problem: str | None, *, has_files: bool) -> None:
        failure = problem if problem or has_files else "it has no files for this day"
        if failure:
            self.failed[f"GDELT, {day}"] = failure
        if has_files:
            self._has_had_files = True
            self._failed_days = 0
        elif problem or not self._has_had_files:  # GDELT has itself been down for weeks, and then gone on
            self._failed_days += 1
        if self._failed_days == _MAX_FAILED_DAYS:
            self.downloader.give_up(self.url, f"gave no file for {_MAX_FAILED_DAYS} days in a row ({failure})")


def _rows(data: bytes, columns: int) -> list[list[str]]:
    if not data:
        return []
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open(archive.namelist()[0]) as file:
            lines = file.read(FILE_LIMIT).splitlines()
    except (zipfile.BadZipFile, zlib.error, IndexError) as error:
        raise Damaged("it is not a whole zip file") from error
    rows = [line.decode("utf-8", "replace").split("\t") for line in lines]
    whole_rows = [row for row in rows if len(row) == columns]
    if any(lines) and not whole_rows:
        raise Damaged(f"it does not have {columns} columns")
    return whole_rows
