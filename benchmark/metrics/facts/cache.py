"""The models' outputs, kept in the user's cache so that references are read once and a board rescores quickly."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

from ...files import cache_folder

log = logging.getLogger(__name__)


class OutputCache:
    """It only saves time, so one that cannot be used costs a warning."""

    def __init__(self) -> None:
        self._path = cache_folder() / "fact-score-1.sqlite"
        self._is_broken = False

    def get(self, kind: str, texts: Iterable[str]) -> dict[str, bytes]:
        found = {}
        with self._database() as database:
            for text in texts:
                if row := database.execute("SELECT output FROM outputs WHERE key = ?", [_key(kind, text)]).fetchone():
                    found[text] = row[0]
        return found

    def put(self, kind: str, outputs: Mapping[str, bytes]) -> None:
        rows = [(_key(kind, text), output) for text, output in outputs.items()]
        with self._database() as database, database:
            database.executemany("INSERT OR IGNORE INTO outputs VALUES (?, ?)", rows)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with closing(self._open()) as database:
            try:
                yield database
            except sqlite3.Error as error:
                self._give_up(error)

    def _open(self) -> sqlite3.Connection:
        if not self._is_broken:
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                return _connect(str(self._path))
            except (OSError, sqlite3.Error) as error:
                self._give_up(error)
        return _connect(":memory:")

    def _give_up(self, error: Exception) -> None:
        log.warning("fact_score goes on without its cache (%s). Delete %s, or set CTXCAP_CACHE.", error, self._path)
        self._is_broken = True


def _key(kind: str, text: str) -> bytes:
    return hashlib.sha256(f"{kind}\n{text}".encode()).digest()


def _connect(path: str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=60)
    try:
        database.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, output BLOB)")
    except sqlite3.Error:
        database.close()
        raise
    return database
