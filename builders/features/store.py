"""A folder of finished features, with a note of what each file was made from."""

import filecmp
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...benchmark.errors import InputError, first_few
from ...benchmark.files import file_hash, replacing, write_text
from ...benchmark.outputs import Earlier, check_replaceable

VERSION = 2  # of the sampling and preprocessing
NOTES = ".ctxcap-features-1"  # the format's version


class _Note(msgspec.Struct):
    file: str
    sha256: str
    version: int = 1


class Store:
    """A `key` is the hash of a video's content and of every option that its features depend on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find(self, key: str) -> Path | None:
        with suppress(OSError, msgspec.DecodeError):
            note = msgspec.json.decode((self.folder / NOTES / key).read_bytes(), type=_Note)
            return self.folder / note.file if self._is_whole(note) else None
        return None

    def check_replaceable(self, names: Collection[str], *, overwrite: bool) -> None:
        """A file is our own if a note has its hash. One of an earlier version must not stay beside the new ones."""
        notes = []
        for path in (self.folder / NOTES).glob("*"):
            with suppress(OSError, msgspec.DecodeError):
                notes.append(msgspec.json.decode(path.read_bytes(), type=_Note))
        current = {note.sha256 for note in notes if note.version == VERSION}
        earlier = [note for note in notes if note.sha256 not in current and note.file not in names]
        if left := [note.file for note in earlier if self._is_whole(note)]:
            raise InputError(
                f"{self.folder} holds features from an earlier ctxcap, which read some files otherwise: "
                f"{first_few(left)}. Give their videos too, so that they are made again, or give another folder."
            )
        hashes = {note.sha256 for note in notes}
        for path in (self.folder / name for name in names):
            is_own = path.is_file() and file_hash(path) in hashes
            objection = None if is_own else "is not known to be from `ctxcap features`"
            check_replaceable(path, Earlier(is_own, objection), (), overwrite=overwrite)

    def _is_whole(self, note: _Note) -> bool:
        path = self.folder / note.file
        return path.is_file() and file_hash(path) == note.sha256  # it may have been replaced since

    def save(self, key: str, name: str, features: NDArray[np.float16]) -> Path:
        with replacing(self.folder / name) as partial:
            with partial.open("wb") as file:
                np.save(file, features)
            # The note comes first: without its file it means nothing, but a file without its note is work lost.
            note = _Note(name, file_hash(partial), VERSION)
            write_text(self.folder / NOTES / key, msgspec.json.encode(note).decode())
        return self.folder / name

    def copy(self, finished: Path, name: str) -> Path:
        path = self.folder / name
        if not (path.is_file() and filecmp.cmp(finished, path, shallow=False)):
            with replacing(path) as partial:
                shutil.copyfile(finished, partial)
        return path
