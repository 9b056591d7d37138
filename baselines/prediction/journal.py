"""The captions of an unfinished `predict`, kept in a hidden file beside its output so that it can resume."""

import glob
import json
from contextlib import suppress
from pathlib import Path

_SUFFIX = ".unfinished-1"  # with the format's version


class Journal:
    """A line for each batch. `key` is a hash of all that decides the captions, so no other job's are taken up."""

    def __init__(self, out: Path, key: str) -> None:
        self._out = out.resolve()
        self._path = self._out.with_name(f".{self._out.name}.{key}{_SUFFIX}")

    def read(self) -> dict[str, str]:
        captions: dict[str, str] = {}
        if self._path.is_file():
            for line in self._path.read_bytes().splitlines():
                with suppress(ValueError):  # a kill can cut a line short
                    captions |= json.loads(line)
        return captions

    def append(self, captions: dict[str, str]) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps(captions))  # the line end first, to close a line that was cut short

    def remove(self) -> None:
        """Also those of jobs with other settings, whose output has now been replaced."""
        any_key = "[0-9a-f]" * 16
        for path in self._out.parent.glob(f".{glob.escape(self._out.name)}.{any_key}{_SUFFIX}"):
            path.unlink(missing_ok=True)
