"""Extractions kept in the user's cache, by text and extractor version."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

from ..files import cache_folder
from .schema import Knowledge

log = logging.getLogger(__name__)


class Cache:
    """It only saves time, so one that cannot be used costs a warning."""

    def __init__(self, version: str) -> None:
        self._version = version
        self._path = cache_folder() / "extractions-1.sqlite"
        self._warned = False

    def get(self, texts: Iterable[str]) -> dict[str, Knowledge]:
        found = {}
        with self._database() as database:
            for text in texts:
                if row := database.execute(
                    "SELECT result FROM extractions WHERE key = ?", [self._key(text)]
                ).fetchone():
                    found[text] = json.loads(row[0])
        return found

    def put(self, results: Mapping[str, Knowledge]) -> None:
        rows = [(self._key(text), json.dumps(result)) for text, result in results.items()]
        with self._database() as database, database:
            database.executemany("INSERT OR REPLACE INTO extractions VALUES (?, ?)", rows)

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(json.dumps([self._version, text]).encode()).digest()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            database = _connect(str(self._path))
        except (OSError, sqlite3.Error) as error:
            self._warn(error)
            database = _connect(":memory:")
        with closing(database):
            try:
                yield database
            except sqlite3.Error as error:
                self._warn(error)

    def _warn(self, error: Exception) -> None:
        if not self._warned:
            log.warning("Extractions are not cached (%s). Delete %s, or set CTXCAP_CACHE.", error, self._path)
        self._warned = True


def _connect(path: str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=60)
    database.execute("CREATE TABLE IF NOT EXISTS extractions (key BLOB PRIMARY KEY, result TEXT)")
    return database
