"""A dataset's files for the entrants of a challenge: the test rows go without their targets."""

from dataclasses import replace
from pathlib import Path

import pyarrow
import pyarrow.parquet

from ...benchmark.dataset.folder import CARD, Split, split_of
from ...benchmark.dataset.manifest import MANIFEST, Manifest, Shard
from ...benchmark.errors import InputError
from ...benchmark.files import file_hash
from ..writer.manifest_text import public_manifest

HIDDEN_PREFIX = "hidden-"
_NOTICE = "\n## Hidden references\n\nThe test rows' targets are empty. Submit predictions to the keeper of the board.\n"


def with_hidden_test(folder: Path, manifest: Manifest, scratch: Path) -> dict[str, Path | bytes]:
    """By path in the repository. The new shards are written to `scratch`."""
    if not any(row.split == "test" for row in manifest.rows):
        raise InputError(f"{folder} has no test rows to hide. Leave out --hide-test.")
    files: dict[str, Path | bytes] = {shard.path: folder / shard.path for shard in manifest.shards}
    card = (folder / CARD).read_text(encoding="utf-8")
    configs = dict(manifest.configs)
    for name, config in manifest.configs.items():
        if "test" in config.splits:
            split = split_of(folder, manifest, name, "test")
            shards = [_hidden_shard(split, shard, scratch) for shard in split.shards]
            for old, new in zip(split.shards, shards, strict=True):
                del files[old.path]
                files[new.path] = scratch / new.path
                card = card.replace(old.path, new.path)
            configs[name] = replace(
                config, splits=config.splits | {"test": replace(config.splits["test"], shards=shards)}
            )
    # The hash of one reference would confirm a guess.
    rows = [
        replace(row, caption="", other="", other_but_knowledge=None) if row.split == "test" else row
        for row in manifest.rows
    ]
    hidden = replace(manifest, configs=configs, rows=rows, hidden_splits=["test"])
    return files | {CARD: (card + _NOTICE).encode(), MANIFEST: public_manifest(hidden)}


def _hidden_shard(split: Split, shard: Shard, scratch: Path) -> Shard:
    """Text among the metadata goes too, since a title or a translation gives a reference away."""
    needed = {"id", "group", *split.video_location, *split.task.video_columns}
    secret = [
        column
        for column in split.columns.values()
        if column.role == "target"
        or (column.role == "metadata" and "string" in column.type and column.name not in needed)
    ]
    partial = scratch / "partial"
    with pyarrow.OSFile(bytes(split.folder / shard.path)) as file:
        source = pyarrow.parquet.ParquetFile(file)
        with pyarrow.parquet.ParquetWriter(partial, source.schema_arrow, compression="zstd") as writer:
            for table in map(source.read_row_group, range(source.num_row_groups)):
                for column in secret:
                    field = table.field(column.name)
                    blank: object = "" if column.type == "string" else [] if pyarrow.types.is_list(field.type) else None
                    values = pyarrow.array([blank] * len(table), field.type)
                    table = table.set_column(table.column_names.index(column.name), field, values)
                writer.write_table(table)
    digest = file_hash(partial)
    path = f"data/{split.config}/{HIDDEN_PREFIX}test-{split.shards.index(shard):05d}-{digest[:16]}.parquet"
    (scratch / path).parent.mkdir(parents=True, exist_ok=True)
    partial.replace(scratch / path)
    return Shard(path, digest, shard.rows)
