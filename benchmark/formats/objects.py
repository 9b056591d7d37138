"""Rows with named fields, from a table in CSV, TSV, JSON, JSON Lines or Parquet."""

import csv
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError, first_few
from ..files import MEGABYTE, read_text
from .json_values import Pairs, fields_of, json_items
from .tables import column_name, find_header, named_rows

SIZE_LIMIT = 100 * MEGABYTE
LARGE_LIMIT = 4000 * MEGABYTE  # for collections of articles

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
DELIMITED_SUFFIXES = (".csv", ".tsv")
_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")

Row = tuple[str, dict[str, Any]]  # its place in the file, such as "line 3", and its fields


class NoHeader(InputError):
    """A delimited file names none of the columns that were asked for."""


def read_rows(
    path: Path,
    columns: Collection[str],
    *,
    sentences: Collection[str] = (),
    limit: int = SIZE_LIMIT,
    trusts_quotes: bool = False,
) -> Iterator[Row]:
    """The place and fields of each row. Fields are named in lower case, with `_` for spaces and hyphens.

    A delimited file's header is recognised by `columns`, and its values are texts, `""` for an empty cell. If its
    last column is one of `sentences`, commas there need no quoting.
    """
    refuse_workbook(path)
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        return parquet_rows(path)
    if suffix in JSON_SUFFIXES:
        return read_objects(path, limit)
    return delimited_rows(read_text(path, limit, keep_lone_cr=True), path, columns, sentences, trusts_quotes)


def read_table(path: Path) -> Iterator[Row]:
    """The rows of a large file of Parquet or JSON Lines."""
    if path.suffix.lower() in DELIMITED_SUFFIXES + _WORKBOOK_SUFFIXES:
        raise InputError(f"{path} is a spreadsheet. Save it as Parquet or JSON Lines.")
    return parquet_rows(path) if path.suffix.lower() == ".parquet" else read_objects(path, LARGE_LIMIT)


def read_objects(path: Path, limit: int = SIZE_LIMIT) -> Iterator[Row]:
    """The objects in a JSON Lines file or a JSON list."""
    return json_rows(read_text(path, limit, keep_lone_cr=True), path)


def json_rows(text: str, path: Path) -> Iterator[Row]:
    with naming(path):
        for where, item in json_items(text):
            if not isinstance(item, Pairs):
                raise InputError(f'{where} is not an object with named fields. Write it as {{"name": value, ...}}.')
            yield where, fields_of(item, where)


def parquet_rows(path: Path) -> Iterator[Row]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise InputError(f"Reading {path} needs pyarrow. Run: pip install pyarrow") from error

    try:
        # Not a Python file, which Arrow's threads may still hold at exit, so that the process aborts.
        with pyarrow.OSFile(os.fsencode(path)) as source, pyarrow.parquet.ParquetFile(source) as file:
            names = [column_name(name) for name in file.schema_arrow.names]
            if len(set(names)) < len(names):
                raise InputError(f"{path} has two columns of one name. Give each column a name of its own.")
            rows = (row for batch in file.iter_batches(1000) for row in batch.to_pylist())
            for number, row in enumerate(rows, start=1):
                yield f"row {number}", dict(zip(names, row.values(), strict=True))
    except FileNotFoundError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(f"{path} is not a whole Parquet file. Copy it again.") from error


def refuse_workbook(path: Path) -> None:
    if path.suffix.lower() in _WORKBOOK_SUFFIXES:
        raise InputError(f"{path} is a spreadsheet's workbook. Save its sheet as CSV.")


def delimited_rows(
    text: str, path: Path, columns: Collection[str], sentences: Collection[str], trusts_quotes: bool
) -> Iterator[Row]:
    header = find_header(text, lambda name: name in columns)
    if header is None:
        raise NoHeader(f"{path} has no header that names a column such as {first_few(columns)}. Add one at the top.")
    with naming(path):
        for where, fields in named_rows(text, header, lambda name: name in sentences, trusts_quotes=trusts_quotes):
            if any(value.strip() for value in fields.values()):
                yield where, fields


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before the messages of code that sees only its text."""
    try:
        yield
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from error
