"""Reading a dataset folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..files import StrPath
from ..tasks.base import TASKS, VIDEO_COLUMNS, Task

if TYPE_CHECKING:
    import datasets

FORMAT = "ctxcap-dataset"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
CARD = "README.md"

Row = dict[str, Any]


@dataclass(frozen=True)
class Split:
    """One split of one config of a dataset folder."""

    folder: Path
    config: str
    name: str
    task: Task
    roles: dict[str, str]  # by column
    shards: list[Path]

    def rows(self, *columns: str) -> list[Row]:
        """Those of the columns that the config has, read without the slow import of `datasets`."""
        import pyarrow
        import pyarrow.parquet

        rows: list[Row] = []
        for shard in self.shards:
            try:
                with pyarrow.parquet.ParquetFile(shard) as file:
                    rows += file.read([column for column in columns if column in self.roles]).to_pylist()
            except (OSError, pyarrow.ArrowException) as error:
                raise InputError(f"{shard} is missing or damaged. Build or copy the dataset again.") from error
        return rows


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(
            f"{folder} is not a dataset folder: it has no readable {MANIFEST}. Give a folder made by `ctxcap build`."
        ) from error
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise InputError(f"{path} is not ctxcap's manifest. Give a folder made by `ctxcap build`.")
    if manifest.get("format_version") != FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {manifest.get('format_version')}, and this ctxcap reads {FORMAT_VERSION}. "
            "Upgrade ctxcap."
        )
    return manifest


def open_split(dataset: StrPath, config: str | None = None, split: str = "test") -> Split:
    """Find a split's shards. The default config is the folder's first, as it is for `load_dataset`."""
    folder = Path(dataset)
    configs = (manifest := read_manifest(folder))["configs"]
    if manifest.get("without_text"):
        raise InputError(f"{folder} was published without its text. Its {CARD} says how to regenerate the rows.")
    config = config or next(iter(configs))
    if config not in configs:
        raise InputError(f"{folder} has no config {config!r}. Choose from: {', '.join(configs)}.")
    entry = configs[config]
    if split not in entry["splits"]:
        raise InputError(f"{folder} has no {split!r} rows in {config}. Choose from: {', '.join(entry['splits'])}.")
    if entry["task"] not in TASKS:
        raise InputError(f"{folder} holds the task {entry['task']!r}, which this ctxcap lacks. Upgrade ctxcap.")
    shards = [shard["path"] for shard in entry["splits"][split]["shards"]]
    # `load_dataset` goes by the card and we go by the manifest; they must never give different rows.
    card = (folder / CARD).read_bytes() if (folder / CARD).is_file() else b""
    if not all(shard.encode() in card for shard in shards):
        raise InputError(f"{folder}: {CARD} and {MANIFEST} are not from the same build. Run the build again.")
    return Split(folder, config, split, TASKS[entry["task"]], entry["columns"], [folder / shard for shard in shards])


def load_inputs(
    dataset: StrPath, config: str | None = None, split: str = "test", *, video: bool = False
) -> "datasets.Dataset":
    """A split with `id` and the input columns alone: all that a model may see. `video` adds where the video is."""
    found = open_split(dataset, config, split)
    places = [column.name for column in VIDEO_COLUMNS if video and column.name in found.roles]
    return load_columns(found, [*(column for column, role in found.roles.items() if role == "input"), *places])


def load_columns(found: Split, columns: list[str]) -> "datasets.Dataset":
    if missing := [shard for shard in found.shards if not shard.is_file()]:
        raise InputError(f"{missing[0]} is missing. Build or copy the dataset again.")
    import datasets

    # An absolute path, because `datasets` looks for some relative names on the Hub.
    rows = datasets.load_dataset(str(found.folder.resolve()), found.config, split=found.name)
    return rows.select_columns(["id", *columns])
