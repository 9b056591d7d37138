"""Rows to Parquet shards that are named after their content, in bounded memory."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet

from ...benchmark.dataset.manifest import Row, Shard
from ...benchmark.files import MEGABYTE, file_hash
from ...benchmark.tasks.base import Column

ROW_GROUP_BYTES = MEGABYTE
SHARD_BYTES = 256 * MEGABYTE  # before compression
SHARD_PATTERN = "data/*/*-?????-????????????????.parquet"


def arrow_schema(columns: Iterable[Column], shape: Sequence[int]) -> pyarrow.Schema:
    """`shape` is that of one frame's features."""
    text = pyarrow.string()
    number = pyarrow.int32()
    arguments = pyarrow.list_(pyarrow.struct({"role": text, "text": text}))
    items = {
        "strings": text,
        "int32s": number,
        "entities": pyarrow.struct({"context": number, "text": text, "type": text, "subtype": text}),
        "events": pyarrow.struct({"context": number, "type": text, "trigger": text, "arguments": arguments}),
    }

    def field(column: Column) -> pyarrow.Field:
        if column.type == "features":
            return _features_field(column.name, shape)
        return pyarrow.field(column.name, pyarrow.list_(items[column.type]) if column.type in items else column.type)

    return pyarrow.schema(map(field, columns))


def _features_field(name: str, shape: Sequence[int]) -> pyarrow.Field:
    """Nested lists, with the marks by which `datasets` knows its Array2D and Array3D."""
    kind = pyarrow.list_(pyarrow.float16())
    for _ in shape:
        kind = pyarrow.list_(kind)
    marks = {
        "ARROW:extension:name": f"datasets.features.features.Array{len(shape) + 1}DExtensionType",
        "ARROW:extension:metadata": json.dumps([[None, *shape], "float16"]),
    }
    return pyarrow.field(name, kind, metadata=marks)


def write_shards(groups: Iterator[pyarrow.Table], root: Path, config: str, split: str) -> list[Shard]:
    """Write a split's row groups under `root`, in the dataset folder's layout."""
    folder = root / "data" / config
    folder.mkdir(parents=True, exist_ok=True)
    shards: list[Shard] = []
    for first in groups:
        partial = folder.absolute() / "partial"  # Arrow would take a relative path with a colon for an address
        size = first.nbytes
        count = len(first)
        with pyarrow.parquet.ParquetWriter(partial, first.schema, compression="zstd", use_dictionary=False) as writer:
            writer.write_table(first)
            while size < SHARD_BYTES and (group := next(groups, None)) is not None:
                writer.write_table(group)
                size += group.nbytes
                count += len(group)
        # `datasets` keys its cache on the names in the card, so other rows must get another name.
        digest = file_hash(partial)
        path = partial.replace(folder / f"{split}-{len(shards):05d}-{digest[:16]}.parquet")
        shards.append(Shard(path.relative_to(root).as_posix(), digest, count))
    return shards


def read_groups(paths: Iterable[Path]) -> Iterator[pyarrow.Table]:
    for path in paths:
        with pyarrow.OSFile(bytes(path)) as file:
            shard = pyarrow.parquet.ParquetFile(file)
            yield from map(shard.read_row_group, range(shard.num_row_groups))


def _batch(rows: list[Row], schema: pyarrow.Schema) -> pyarrow.RecordBatch:
    def column(field: pyarrow.Field) -> pyarrow.Array:
        values = [row[field.name] for row in rows]
        return _arrays(values) if field.name == "features" else pyarrow.array(values, field.type)

    return pyarrow.RecordBatch.from_arrays(list(map(column, schema)), schema=schema)


def _arrays(arrays: list[np.ndarray]) -> pyarrow.Array:
    """Nested lists around the arrays' own bytes; as Python floats they would take twenty times the memory."""
    values = pyarrow.array(np.concatenate(arrays).ravel())
    for width in reversed(arrays[0].shape[1:]):
        values = pyarrow.ListArray.from_arrays(np.arange(0, len(values) + 1, width, dtype=np.int32), values)
    return pyarrow.ListArray.from_arrays(np.cumsum([0, *map(len, arrays)], dtype=np.int32), values)


def row_groups(rows: Iterator[Row], schema: pyarrow.Schema) -> Iterator[pyarrow.Table]:
    """Tables of about ROW_GROUP_BYTES, however large a row is."""
    pending: list[pyarrow.RecordBatch] = []
    size = 0
    chunk_rows = 1
    while chunk := list(islice(rows, chunk_rows)):
        batch = _batch(chunk, schema)
        pending.append(batch)
        size += batch.nbytes
        # Chunks double until they are an eighth of a group, so that the last one overfills it by little.
        rows_an_eighth = ROW_GROUP_BYTES * len(chunk) // (8 * batch.nbytes)
        chunk_rows = max(1, min(2 * chunk_rows, rows_an_eighth))
        if size >= ROW_GROUP_BYTES:
            yield pyarrow.Table.from_batches(pending)
            pending = []
            size = 0
    if pending:
        yield pyarrow.Table.from_batches(pending)
