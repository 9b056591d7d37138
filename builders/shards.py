"""Rows to Parquet shards that are named after their content, in bounded memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pyarrow
import pyarrow.parquet

from ..benchmark.dataset import Row
from ..benchmark.files import MEGABYTE, file_hash

ROW_GROUP_BYTES = MEGABYTE
SHARD_BYTES = 256 * MEGABYTE  # before compression
SHARD_PATTERN = "data/*/*-?????-????????????????.parquet"


@dataclass(frozen=True)
class Shard:
    path: str  # within the dataset folder
    sha256: str
    rows: int


def write_shards(rows: Iterable[Row], schema: pyarrow.Schema, root: Path, config: str, split: str) -> list[Shard]:
    """Write a split under `root`, in the dataset folder's layout."""
    folder = root / "data" / config
    folder.mkdir(parents=True, exist_ok=True)
    shards: list[Shard] = []
    groups = _row_groups(iter(rows), schema)
    for first in groups:
        partial, size, count = folder / "partial", first.nbytes, len(first)
        with pyarrow.parquet.ParquetWriter(partial, schema, compression="zstd") as writer:
            writer.write_table(first)
            while size < SHARD_BYTES and (group := next(groups, None)) is not None:
                writer.write_table(group)
                size, count = size + group.nbytes, count + len(group)
        # `datasets` keys its cache on the names in the card, so other rows must get another name.
        digest = file_hash(partial)
        path = partial.replace(folder / f"{split}-{len(shards):05d}-{digest[:16]}.parquet")
        shards.append(Shard(path.relative_to(root).as_posix(), digest, count))
    return shards


def _row_groups(rows: Iterator[Row], schema: pyarrow.Schema) -> Iterator[pyarrow.Table]:
    """Tables of about ROW_GROUP_BYTES, however large a row is."""
    pending: list[pyarrow.RecordBatch] = []
    size, take = 0, 1
    while chunk := list(islice(rows, take)):
        batch = pyarrow.RecordBatch.from_pylist(chunk, schema)
        pending.append(batch)
        size += batch.nbytes
        take = max(1, min(2 * take, ROW_GROUP_BYTES * len(chunk) // (8 * batch.nbytes)))
        if size >= ROW_GROUP_BYTES:
            yield pyarrow.Table.from_batches(pending)
            pending, size = [], 0
    if pending:
        yield pyarrow.Table.from_batches(pending)
