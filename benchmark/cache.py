"""What models computed, kept in one SQLite file in the user's cache folder."""

import hashlib
import logging
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from .files import cache_folder

log = logging.getLogger(__name__)

FILE_NAME = "model-outputs-1.sqlite"
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Cache:
    """Bytes by text. `kind` names the model, its version and all else that the bytes depend on.

    It only saves time: a damaged value counts as missing, a damaged file is begun again, and a folder that cannot be
    written costs one warning. Threads and processes may share it.
    """

    def __init__(self, kind: str) -> None:
        self._kind = hashlib.sha256(kind.encode()).digest()
        self._path = cache_folder() / FILE_NAME
        self._has_warned = False

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        """The values of those of the texts that have one."""
        found = {}
        with self._forgiving_errors(), closing(self._connect()) as database:
            for text in texts:
                key = self._key(text)
                row = database.execute("SELECT CAST(value AS BLOB), checksum FROM outputs WHERE key = ?", [key])
                value, checksum = row.fetchone() or (None, None)
                # SQLite notices damage to its structure, but not to a value.
                if value is not None and checksum == zlib.crc32(key + value):
                    found[text] = value
        return found

    def put(self, values: Mapping[str, bytes]) -> None:
        by_key = {self._key(text): value for text, value in values.items()}
        rows = [(key, value, zlib.crc32(key + value)) for key, value in by_key.items()]
        with self._forgiving_errors(), closing(self._connect()) as database, database:
            database.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?, ?)", rows)

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(self._kind + text.encode(errors="surrogatepass")).digest()

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self._path, timeout=60)
        try:
            database.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value BLOB, checksum INTEGER)")
        except sqlite3.Error:
            database.close()
            raise
        return database

    @contextmanager
    def _forgiving_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:  # the upper bits give details
                log.warning("The cache %s was damaged, and is begun again.", self._path)
                with suppress(OSError):
                    self._path.unlink()
            elif not self._has_warned:
                log.warning("Models' outputs are not cached (%s). Delete %s, or set CTXCAP_CACHE.", error, self._path)
                self._has_warned = True
