"""A dataset's files for the entrants of a challenge: the test rows go without their targets."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow
import yaml

from ...benchmark.dataset.folder import CARD, Split, split_of
from ...benchmark.dataset.manifest import MANIFEST, Manifest
from ...benchmark.errors import InputError
from ..writer.card import card_header
from ..writer.export import public_manifest
from ..writer.shards import read_groups, write_shards

HIDDEN_PREFIX = "hidden-"
_NOTICE = "\n## Hidden references\n\nThe test rows' targets are empty. Submit predictions to the keeper of the board.\n"


def with_hidden_test(folder: Path, manifest: Manifest, scratch: Path) -> dict[str, Path | bytes]:
    """By path in the repository. The new shards are written to `scratch`."""
    if not any(row.split == "test" for row in manifest.rows):
        raise InputError(f"{folder} has no test rows to hide. Leave out --hide-test.")
    configs = dict(manifest.configs)
    for name, config in manifest.configs.items():
        if "test" in config.splits:
            groups = _without_secrets(split_of(folder, manifest, name, "test"))
            test = replace(config.splits["test"], shards=write_shards(groups, scratch, name, f"{HIDDEN_PREFIX}test"))
            configs[name] = replace(config, splits=config.splits | {"test": test})
    # The hash of one reference would confirm a guess.
    rows = [
        replace(row, caption="", other="", other_but_knowledge=None) if row.split == "test" else row
        for row in manifest.rows
    ]
    hidden = replace(manifest, configs=configs, rows=rows, hidden_splits=["test"])
    files = {shard.path: (folder if shard in manifest.shards else scratch) / shard.path for shard in hidden.shards}
    header, _, text = (folder / CARD).read_text(encoding="utf-8").partition("\n---")
    header = yaml.safe_dump(yaml.safe_load(header) | {"configs": card_header(hidden)["configs"]}, sort_keys=False)
    return {**files, CARD: f"---\n{header}---{text}{_NOTICE}".encode(), MANIFEST: public_manifest(hidden)}


def _without_secrets(split: Split) -> Iterator[pyarrow.Table]:
    """Text among the metadata goes too, since a title or a translation gives a reference away."""
    needed = {"id", "group", *split.video_location, *split.task.video_columns}
    secret = [
        column
        for column in split.columns.values()
        if column.role == "target"
        or (column.role == "metadata" and "string" in column.type and column.name not in needed)
    ]
    for table in read_groups(split.checked_files()):
        for column in secret:
            field = table.field(column.name)
            blank: object = "" if column.type == "string" else [] if pyarrow.types.is_list(field.type) else None
            values = pyarrow.array([blank] * len(table), field.type)
            table = table.set_column(table.column_names.index(column.name), field, values)
        yield table
