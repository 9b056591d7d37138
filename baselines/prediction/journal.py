"""The captions of an unfinished `predict`, kept in a hidden file beside its output so that it can resume."""

import glob
import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_SUFFIX = ".unfinished-2"  # with the format's version


@dataclass
class Progress:
    captions: dict[str, str] = field(default_factory=dict)  # by id
    settings: dict[str, Any] = field(default_factory=dict)  # the predictor's, as they were after its last caption


class Journal:
    """A line for each batch. `key` is a hash of all that decides the captions, so no other job's are taken up."""

    def __init__(self, out: Path, key: str) -> None:
        self._out = out.resolve()
        self._path = self._out.with_name(f".{self._out.name}.{key}{_SUFFIX}")

    def read(self) -> Progress:
        progress = Progress()
        if self._path.is_file():
            for line in self._path.read_bytes().splitlines():
                with suppress(ValueError):  # a kill can cut a line short
                    captions, progress.settings = json.loads(line)
                    progress.captions |= captions
        return progress

    def append(self, batch: Progress) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps([batch.captions, batch.settings]))  # the line end first, to close a cut line

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)

    def remove(self) -> None:
        """Also those of jobs with other settings, whose output has now been replaced."""
        any_key = "[0-9a-f]" * 16
        for path in self._out.parent.glob(f".{glob.escape(self._out.name)}.{any_key}.unfinished-[0-9]"):
            path.unlink(missing_ok=True)
