"""Ids and captions from a file in any of the forms that people keep predictions and references in."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError, first_few
from .cells import as_id, structure_in_cell
from .columns import (
    Table,
    id_like_columns,
    is_caption_name,
    prediction_column,
    prediction_id_column,
    reference_columns,
    reference_id_column,
)
from .forms import read_form
from .objects import naming
from .options import NO_ID, Columns
from .suspicions import NO_TEXT, check_for_joined_references, refuse_hidden_ids
from .tables import column_name

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Record:
    where: str  # "line 3" or "item 3"
    id: str | None  # None in a file that goes by order
    value: object  # a caption or a list of them, unless the file is at fault
    fields: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class CaptionFile:
    records: list[Record]
    table: Table
    id_column: str | None
    caption_columns: list[str]

    @property
    def description(self) -> str:
        """How the file was read."""
        parts = [self.table.form]
        if self.id_column is None:
            parts.append("without ids, so taken in order")
        elif self.table.has_names:
            parts.append(f"ids in {self.id_column!r}")
        if self.table.has_names:
            parts.append(f"captions in {first_few([repr(name) for name in self.caption_columns], 8)}")
        return ", ".join(parts)

    def other_ids(self) -> dict[str, set[str | None]]:
        """What the other columns hold that could have been taken for the ids."""
        names = id_like_columns(self.table, ())
        return {name: set(self.table.ids(name)) for name in names if name != self.id_column}


def read_prediction_file(path: Path, columns: Columns | None = None, known: Sequence[str] = ()) -> CaptionFile:
    """`known` are the ids that the predictions should have, in order, which tell the column of ids."""
    columns = columns or Columns()
    table = read_form(path, [name for name in (columns.id, columns.caption) if name])
    if not table.rows:
        raise InputError(f"{path} holds no captions. Write them to it first.")
    with naming(path):
        if table.has_names:
            id_column = prediction_id_column(table, columns.id, known)
            caption_column = prediction_column(table, columns.caption, id_column)
        else:
            id_column = "id" if "id" in table.names else None
            caption_column = "caption"
        found = CaptionFile(_records(table, id_column, [caption_column]), table, id_column, [caption_column])
        if id_column is None and (columns.id or "").lower() != NO_ID:
            refuse_hidden_ids(table, [record.value for record in found.records], known)
    return found


def read_reference_file(path: Path, columns: Columns | None = None) -> CaptionFile:
    columns = columns or Columns()
    chosen = [columns.reference_id, *(columns.reference_caption or "").split(",")]
    table = read_form(path, [name for name in chosen if name])
    if not table.rows:
        raise InputError(f"{path} holds no references. Write them to it first.")
    with naming(path):
        if table.has_names:
            id_column = reference_id_column(table, columns.reference_id)
            caption_columns, passed_over = reference_columns(table, columns.reference_caption, id_column)
        else:
            id_column = "id" if "id" in table.names else None
            caption_columns = ["caption"]
            passed_over = []
        found = CaptionFile(_records(table, id_column, caption_columns), table, id_column, caption_columns)
        values = [record.value for record in found.records]
        if id_column is None and (columns.reference_id or "").lower() != NO_ID:
            refuse_hidden_ids(table, values, ())
    check_for_joined_references(values, str(path))
    if passed_over:
        log.warning(
            "%s: the texts of %s are not read as references. If they are some, pass --reference-caption-column %s.",
            path,
            first_few([repr(name) for name in passed_over], 8),
            ",".join(caption_columns + passed_over),
        )
    return found


def _records(table: Table, id_column: str | None, caption_columns: list[str]) -> list[Record]:
    records = []
    for where, fields in table.rows:
        present = [name for name in caption_columns if name in fields]
        if not present:
            raise InputError(f"{where} has no {caption_columns[0]!r}, only {list(fields)!r:.100}. Add it.")
        values = [_captions(fields[name], where) for name in present]
        value = values[0] if len(caption_columns) == 1 else _gathered(values)
        key = as_id(fields[id_column], where) if id_column is not None and id_column in fields else None
        records.append(Record(where, key, value, fields))
    return records


def _captions(value: object, where: str) -> object:
    """A value without the structure around its texts, as in pycocoevalcap's `[{"caption": ...}]`."""
    is_printed = isinstance(value, str)
    value = structure_in_cell(value, where)
    if isinstance(value, set):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        inner = [_captions(item, where) for item in value]
        return inner[0] if len(inner) == 1 and isinstance(inner[0], list) else inner
    if isinstance(value, dict):
        keys = [key for key in value if key == "raw" or is_caption_name(column_name(str(key)))]
        if len(keys) != 1 or (is_printed and len(value) > 1):
            raise InputError(
                f"{where} has the fields {list(value)!r:.100} in place of a caption. Give only its text, or write "
                "the file as JSON Lines."
            )
        return _captions(value[keys[0]], where)
    return value


def _gathered(values: list[object]) -> list[object]:
    """The references in several columns, of which an item may leave some empty."""
    texts = [text for value in values for text in (value if isinstance(value, list) else [value])]
    return [text for text in texts if text is not None and str(text).strip() not in NO_TEXT]
