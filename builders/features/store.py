"""A folder of finished features, with a note of what each file was made from."""

import filecmp
import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...benchmark.files import file_hash, replacing, write_text
from ...benchmark.outputs import Earlier, check_replaceable
from ...benchmark.video.track import has_several_video_streams

NOTES = ".ctxcap-features-1"  # the format's version


class Store:
    """A `key` is the hash of a video's content and of every option that its features depend on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find(self, key: str, video: Path) -> Path | None:
        try:
            note = json.loads((self.folder / NOTES / key).read_bytes())
            if "track" not in note and has_several_video_streams(video):
                return None  # ctxcap 0.1.0 took a file's first track, which may have been a cover
            path: Path = self.folder / note["file"]
            return path if file_hash(path) == note["sha256"] else None  # it may have been replaced since
        except (OSError, ValueError):
            return None

    def check_replaceable(self, names: Iterable[str], *, overwrite: bool) -> None:
        """A file is our own if a note has its hash."""
        hashes = set()
        for note in (self.folder / NOTES).glob("*"):
            with suppress(OSError, ValueError, KeyError):
                hashes.add(json.loads(note.read_bytes())["sha256"])
        for path in (self.folder / name for name in names):
            is_own = path.is_file() and file_hash(path) in hashes
            objection = None if is_own else "is not known to be from `ctxcap features`"
            check_replaceable(path, Earlier(is_own, objection), (), overwrite=overwrite)

    def save(self, key: str, name: str, features: NDArray[np.float16]) -> Path:
        with replacing(self.folder / name) as partial:
            with partial.open("wb") as file:
                np.save(file, features)
            # The note comes first: without its file it means nothing, but a file without its note is work lost.
            note = {"file": name, "sha256": file_hash(partial), "track": "picture"}
            write_text(self.folder / NOTES / key, json.dumps(note))
        return self.folder / name

    def copy(self, finished: Path, name: str) -> Path:
        path = self.folder / name
        if not (path.is_file() and filecmp.cmp(finished, path, shallow=False)):
            with replacing(path) as partial:
                shutil.copyfile(finished, partial)
        return path
