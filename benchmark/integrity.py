"""Checking a stored file against its recorded hash, at little cost when it is used again."""

import time
from contextlib import suppress
from pathlib import Path

from .files import MEGABYTE, cache_folder, file_hash, value_hash

_ALWAYS_HASHED = 20 * MEGABYTE  # which takes a few hundredths of a second
# Some file systems keep times to two seconds, and a second write within those would not show.
_SETTLED_SECONDS = 2


def has_hash(path: Path, sha256: str) -> bool:
    """Whether that is the file's SHA-256. A large file is hashed again only once it has been written to or moved."""
    status = path.stat()
    if status.st_size <= _ALWAYS_HASHED:
        return file_hash(path) == sha256
    # A copy can keep the time of modification, but not the time of the last change to the inode.
    state = [str(path.resolve()), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    stamp = cache_folder() / "checked-files-1" / value_hash([sha256, state])
    if stamp.exists():
        return True
    is_settled = time.time() - status.st_ctime > _SETTLED_SECONDS
    if file_hash(path) != sha256:
        return False
    if is_settled:
        with suppress(OSError):  # the stamp only saves time
            stamp.parent.mkdir(parents=True, exist_ok=True)
            stamp.touch()
    return True
