"""Reading the rows of a dataset folder."""

import glob
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..files import StrPath
from ..install import naming_what_to_install
from ..integrity import has_hash
from ..tasks.base import Column, Task
from ..tasks.columns import DURATION, FEATURES, KNOWLEDGE_COLUMNS, LOCATION_COLUMNS
from .manifest import MANIFEST, Manifest, Row, Shard, read_manifest
from .named import dataset_folder

if TYPE_CHECKING:
    import datasets

CARD = "README.md"


@dataclass(frozen=True)
class Split:
    """One split of one config of a dataset folder."""

    folder: Path
    manifest: Manifest
    config: str
    name: str
    task: Task
    columns: dict[str, Column]  # those that this build has, by name
    shards: list[Shard]

    def __len__(self) -> int:
        return sum(shard.rows for shard in self.shards)

    @property
    def readable_columns(self) -> dict[str, Column]:
        """The stored columns, and `duration` if the rows say where they end."""
        return self.columns | {DURATION.name: DURATION} if self._derives_duration else self.columns

    @property
    def inputs(self) -> list[str]:
        """The names of the columns that a model may see."""
        return [name for name, column in self.readable_columns.items() if column.role == "input"]

    @property
    def video_location(self) -> list[str]:
        """The names of the columns that say where a row's pixels are."""
        return [column.name for column in LOCATION_COLUMNS if column.name in self.columns]

    def rows(self, *columns: str) -> list[Row]:
        """Those columns of every row, read without the slow import of `datasets`."""
        import pyarrow.parquet

        self.require(*columns)
        if DURATION.name in columns and self._derives_duration:
            stored = self.rows(*(name for name in columns if name != DURATION.name))
            return [row | {DURATION.name: seconds} for row, seconds in zip(stored, self._durations(), strict=True)]
        rows: list[Row] = []
        for path in self.checked_files():
            # Not a Python file, which Arrow's threads may still hold at exit, so that the process aborts.
            with pyarrow.OSFile(os.fsencode(path)) as file:
                rows += pyarrow.parquet.ParquetFile(file).read(list(dict.fromkeys(columns))).to_pylist()
        return rows

    def load(self, *columns: str) -> "datasets.Dataset":
        """Those columns of every row, in a `Dataset` that is mapped from the disk."""
        self.require(*columns)
        # `datasets` takes paths for patterns, and looks for some relative ones on the Hub.
        patterns = [glob.escape(str(path.resolve())) for path in self.checked_files()]
        with naming_what_to_install():
            import datasets

        loaded = datasets.Dataset.from_parquet(patterns, split=datasets.NamedSplit(self.name))
        if DURATION.name in columns and self._derives_duration:
            loaded = loaded.add_column(DURATION.name, self._durations(), feature=datasets.Value(DURATION.type))
        return loaded.select_columns(list(dict.fromkeys(columns)))

    def require(self, *columns: str) -> None:
        for name in columns:
            if name not in self.readable_columns:
                raise InputError(
                    f"{self.folder} has no column {name!r} in {self.config}. Choose from: {', '.join(self.columns)}."
                )
            if self.readable_columns[name].role == "target" and self.name in self.manifest.hidden_splits:
                raise InputError(
                    f"{self.folder} was published without the references of its {self.name} rows. Submit your "
                    "predictions to its board, whose keeper scores them."
                )

    def checked_files(self) -> list[Path]:
        """The shards' paths, once each is known to be the file that the build wrote."""
        paths = [self.folder / shard.path for shard in self.shards]
        for path, shard in zip(paths, self.shards, strict=True):
            if not path.is_file():
                raise InputError(f"{path} is missing. Build or copy the dataset again.")
            if not has_hash(path, shard.sha256):
                raise InputError(
                    f"{path} is damaged or has been replaced: its SHA-256 is not the one in {MANIFEST}. "
                    "Build or copy the dataset again."
                )
        return paths

    @property
    def _derives_duration(self) -> bool:
        return self.task.span[1] in self.columns and DURATION.name not in self.columns

    def _durations(self) -> list[float | None]:
        start, end = self.task.span
        rows = self.rows(*(name for name in (start, end) if name in self.columns))
        return [None if row[end] is None else round(row[end] - (row.get(start) or 0), 3) for row in rows]


def open_split(dataset: StrPath, config: str | None = None, split: str = "test") -> Split:
    """Find a split's shards. The default config is the folder's first, as it is for `load_dataset`."""
    folder = dataset_folder(dataset)
    if folder.is_file():
        raise InputError(f"{folder} is a file and not a dataset folder. Give a folder made by `ctxcap build`.")
    return split_of(folder, read_manifest(folder), config, split)


def split_of(folder: Path, manifest: Manifest, config: str | None, split: str) -> Split:
    """Like `open_split`, for a caller that has read the folder's manifest."""
    folder = dataset_folder(folder)
    if manifest.without_text:
        raise InputError(f"{folder} was published without its text. Its {CARD} says how to regenerate the rows.")
    config = config or manifest.default_config
    if config not in manifest.configs:
        raise InputError(f"{folder} has no config {config!r}. Choose from: {', '.join(manifest.configs)}.")
    splits = {str(name): entry for name, entry in manifest.configs[config].splits.items()}
    if split not in splits:
        raise InputError(f"{folder} has no {split!r} rows in {config}. Choose from: {', '.join(splits)}.")
    shards = splits[split].shards
    # `load_dataset` goes by the card and we go by the manifest; they must never give different rows.
    card = (folder / CARD).read_bytes() if (folder / CARD).is_file() else b""
    if not all(shard.path.encode() in card for shard in shards):
        raise InputError(f"{folder}: {CARD} and {MANIFEST} are not from the same build. Run the build again.")
    return Split(
        folder=folder,
        manifest=manifest,
        config=config,
        name=split,
        task=manifest.task(config),
        columns=_columns(manifest, config),
        shards=shards,
    )


def load_inputs(
    dataset: StrPath, config: str | None = None, split: str = "test", *, video: bool = False
) -> "datasets.Dataset":
    """A split with `id` and the input columns alone: all that a model may see. `video` adds where the video is."""
    found = open_split(dataset, config, split)
    location = found.video_location if video else []
    return found.load("id", *found.inputs, *location)


def _columns(manifest: Manifest, config: str) -> dict[str, Column]:
    entry = manifest.configs[config]
    stored = entry.declaration.columns if entry.declaration else ()
    # Later ones win.
    declared = (FEATURES, *KNOWLEDGE_COLUMNS, *stored, *manifest.task(config).columns)
    by_name = {column.name: column for column in declared}
    for name in entry.columns:
        if name not in by_name:
            raise InputError(
                f"{manifest.source} lists the column {name!r:.70}, which the task {entry.task} does not declare. "
                "Build or copy the dataset again."
            )
    return {name: by_name[name] for name in entry.columns}
