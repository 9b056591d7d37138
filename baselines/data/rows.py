"""A split's rows as a predictor gets them: only the columns that it asked for, and shuffled for a control."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, overload

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.manifest import Row
from ...benchmark.errors import InputError
from ...benchmark.tasks.base import Source
from ...benchmark.video.files import VideoFiles

if TYPE_CHECKING:
    from ...benchmark.dataset.frames import Frames

VIDEO = "video"  # asked for like a column, and stands for the row's pixels
FEATURES = "features"

# Fixed, so that every model meets the same shuffle. They differ, so that a row's two donors do too.
_SHUFFLE_SEEDS: dict[Source, int] = {"contexts": 0, "video": 1}


@dataclass(frozen=True)
class Video:
    """A row's clip or picture, which is decoded only when asked."""

    _location: Row
    _files: VideoFiles

    @property
    def path(self) -> Path | None:
        return self._files.locate(self._location).path if self._location.get("video_path") else None

    def frames(self, *, fps: float | None = None, count: int | None = None, size: int | None = None) -> "Frames":
        """As `ctxcap.frames` gives them: frames x height x width x RGB, in uint8."""
        from ...benchmark.dataset.frames import clip_frames

        return clip_frames(self._files.find(self._location), fps=fps, count=count, size=size)


class Rows(Sequence[Row]):
    """Each row has `id` and the given columns. Features are read when their row is."""

    def __init__(
        self, split: Split, columns: Sequence[str], *, raw: Path | None = None, shuffled: Collection[Source] = ()
    ) -> None:
        stored = [name for name in columns if name not in (VIDEO, FEATURES)]
        self._rows = split.rows("id", *stored)
        self.ids: list[str] = [row["id"] for row in self._rows]
        self._features = None
        if FEATURES in columns:
            from .features import FeatureReader

            self._features = FeatureReader(split)
            self._add(FEATURES, range(len(self._rows)))
        if VIDEO in columns:
            self._add(VIDEO, _videos(split, raw))
        for source in shuffled:
            moved = [name for name in columns if source_of(split, name) == source]
            self._rows = shuffle_columns(self._rows, moved, source)

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, position: int) -> Row: ...
    @overload
    def __getitem__(self, position: slice) -> list[Row]: ...
    def __getitem__(self, position: int | slice) -> Row | list[Row]:
        if isinstance(position, slice):
            return [self[each] for each in range(len(self))[position]]
        row = dict(self._rows[position])
        if self._features is not None:
            row[FEATURES] = self._features[row[FEATURES]]
        return row

    def _add(self, column: str, values: Sequence[object]) -> None:
        for row, value in zip(self._rows, values, strict=True):
            row[column] = value


def has_column(split: Split, name: str) -> bool:
    return "video_path" in split.columns if name == VIDEO else name in split.readable_columns


def source_of(split: Split, name: str) -> Source | None:
    return "video" if name == VIDEO else split.readable_columns[name].source


def shuffle_columns(rows: Sequence[Row], columns: Sequence[str], source: Source) -> list[Row]:
    """Each row with those columns from one other row."""
    if len(rows) < 2:
        raise InputError("A split of one row cannot be shuffled. Choose a larger split.")
    order = random.Random(_SHUFFLE_SEEDS[source]).sample(range(len(rows)), len(rows))
    donors = dict(zip(order, order[1:] + order[:1], strict=True))
    return [row | {name: rows[donors[position]][name] for name in columns} for position, row in enumerate(rows)]


def _videos(split: Split, raw: Path | None) -> list[Video]:
    if raw is None:
        raise InputError("This predictor reads the videos themselves. Give --raw, the folder that was built from.")
    if not raw.is_dir():
        raise InputError(f"{raw} is not a folder. Give --raw the folder that {split.folder} was built from.")
    files = VideoFiles(raw)  # one listing of the folder for all rows
    return [Video(location, files) for location in split.rows("id", *split.video_location)]
