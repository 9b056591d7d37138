"""Rows with named fields, from a large file of Parquet or JSON Lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import MEGABYTE
from .records import read_objects

_JSON_LIMIT = 4000 * MEGABYTE


def read_table(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """The place and fields of each row. Keys are in lower case."""
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"{path} is a spreadsheet. Save it as Parquet or JSON Lines.")
    return _parquet(path) if path.suffix.lower() == ".parquet" else read_objects(path, _JSON_LIMIT)


def _parquet(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            rows = (row for batch in file.iter_batches(1000) for row in batch.to_pylist())
            for number, row in enumerate(rows, start=1):
                yield f"row {number}", {name.strip().lower(): value for name, value in row.items()}
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(f"{path} is not a whole Parquet file. Copy it again.") from error
