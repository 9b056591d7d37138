"""Ids and captions from a file in any of the forms that people keep predictions and references in."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import InputError, first_few
from .captions import captions_in, references_in, refuse_joined_references
from .cells import as_id
from .columns import (
    FILM_COLUMNS,
    GROUP_COLUMNS,
    Table,
    column_of_references,
    id_like_columns,
    is_caption_name,
    prediction_column,
    prediction_id_column,
    reference_columns,
    reference_id_column,
    repeated_reference_column,
    system_column,
)
from .forms import read_form
from .ids import intact_id, respellings
from .objects import naming
from .options import NO_ID, Columns
from .suspicions import refuse_hidden_ids

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Record:
    where: str  # "line 3" or "item 3"
    id: str | None  # None in a file that goes by order
    value: object  # a caption or a list of them, unless the file is at fault
    fields: Mapping[str, object] = field(default_factory=dict)
    reference: str = ""  # the first of those that a row of predictions repeats


@dataclass(frozen=True)
class CaptionFile:
    records: list[Record]
    table: Table
    id_column: str | None
    caption_columns: list[str]
    match_column: str | None = None  # the references by which predictions without ids are to be matched
    group_column: str | None = None

    @property
    def description(self) -> str:
        """How the file was read."""
        parts = [self.table.form]
        if self.match_column is not None:
            parts.append(f"matched by the references in {self.match_column!r}")
        elif self.id_column is None:
            parts.append("without ids, so taken in order")
        elif self.table.has_names:
            parts.append(f"ids in {self.id_column!r}")
        if self.table.has_names:
            parts.append(f"captions in {first_few([repr(name) for name in self.caption_columns], 8)}")
        if self.group_column is not None:
            parts.append(f"groups in {self.group_column!r}")
        return ", ".join(parts)

    def other_ids(self) -> dict[str, set[str | None]]:
        """What the other columns hold that could have been taken for the ids."""
        names = id_like_columns(self.table, ())
        return {name: set(self.table.ids(name)) for name in names if name != self.id_column}


def read_prediction_file(
    path: Path, columns: Columns | None = None, known: Sequence[str] = (), references: Collection[str] = ()
) -> CaptionFile:
    """`known` are the ids that the predictions should have, in order. They and the `references` tell their columns."""
    columns = columns or Columns()
    table = read_form(path, [name for name in (columns.id, columns.caption) if name])
    if not table.rows:
        raise InputError(f"{path} holds no captions. Write them to it first.")
    with naming(path):
        file = _predictions(table, columns, known, references)
        if file.id_column is None and file.match_column is None and (columns.id or "").lower() != NO_ID:
            refuse_hidden_ids(table, [record.value for record in file.records], known)
    return file


def _predictions(table: Table, columns: Columns, known: Sequence[str], references: Collection[str]) -> CaptionFile:
    if not table.has_names:
        id_column = "id" if "id" in table.names else None
        return CaptionFile(_records(table, id_column, ["caption"], known), table, id_column, ["caption"])
    id_column = prediction_id_column(table, columns.id, known)
    copied = column_of_references(table, columns.caption, references)
    caption_column = prediction_column(table, columns.caption, (id_column, copied))
    repeated = copied or repeated_reference_column(table, caption_column)
    by_reference = bool(repeated and known) and columns.id is None and not _has_ids(table, id_column, known)
    id_column = None if by_reference else id_column
    records = _records(table, id_column, [caption_column], known)
    if repeated:
        records = [replace(record, reference=_first_text(record, repeated)) for record in records]
    if repeated and id_column:  # a row for each reference repeats the prediction
        records = list({(record.id, repr(record.value)): record for record in records}.values())
    return CaptionFile(records, table, id_column, [caption_column], repeated if by_reference else None)


def _has_ids(table: Table, column: str | None, known: Sequence[str]) -> bool:
    """Whether most of a column's values are known ids, and not the names of films or numbers of another table."""
    ids = {key for key in table.ids(column) if key is not None} if column else set()
    return 2 * (len(ids.intersection(known)) + len(respellings(ids, set(known)))) > min(len(ids), len(known))


def _first_text(record: Record, column: str) -> str:
    value = captions_in(record.fields.get(column), record.where)
    text = value[0] if isinstance(value, list) and value else value
    return text if isinstance(text, str) else ""


def read_reference_file(path: Path, columns: Columns | None = None, *, has_predictions: bool = False) -> CaptionFile:
    """With `has_predictions`, the file is being scored alone, and one of its columns is the system's."""
    columns = columns or Columns()
    chosen = [columns.reference_id, *(columns.reference_caption or "").split(",")]
    table = read_form(path, [name for name in chosen if name])
    if not table.rows:
        raise InputError(f"{path} holds no references. Write them to it first.")
    with naming(path):
        if has_predictions and not (columns.reference_caption or sum(map(is_caption_name, table.names)) > 1):
            raise InputError(
                "it has no column of references, such as 'reference' or 'text_gt', beside its captions. "
                "Give one thing to score against: --dataset DIR or --references FILE."
            )
        if table.has_names:
            file = _references(path, table, columns, has_predictions=has_predictions)
        else:
            id_column = "id" if "id" in table.names else None
            file = CaptionFile(_records(table, id_column, ["caption"], None), table, id_column, ["caption"])
        if file.id_column is None and (columns.reference_id or "").lower() != NO_ID:
            refuse_hidden_ids(table, [record.value for record in file.records], ())
        refuse_joined_references([(record.where, record.value) for record in file.records])
    return file


def _references(path: Path, table: Table, columns: Columns, *, has_predictions: bool) -> CaptionFile:
    system = prediction_column(table, columns.caption) if has_predictions else system_column(table)
    id_column = reference_id_column(table, columns.reference_id or (columns.id if has_predictions else None))
    groups = [name for name in GROUP_COLUMNS if name in table.names]
    if id_column and system and columns.reference_id is None and _names_films(table, id_column, system):
        id_column = None  # each row is an item
    if system:
        groups += [name for name in FILM_COLUMNS if name in table.names and name != id_column]
    if columns.group is not None:
        groups = [table.named(columns.group, "--group-column")]
    taken = (id_column, system if has_predictions else None)
    caption_columns, passed_over = reference_columns(table, columns.reference_caption, taken)
    if has_predictions and system in caption_columns:
        raise InputError(f"{system!r} would be scored against itself. Name only the columns of references.")
    if passed_over:
        log.warning(
            "%s: the texts of %s are not read. If they are references, and not a system's captions, name the columns "
            "reference_1, reference_2 and so on.",
            path,
            first_few([repr(name) for name in passed_over], 8),
        )
    records = _records(table, id_column, caption_columns, None)
    return CaptionFile(records, table, id_column, caption_columns, group_column=next(iter(groups), None))


def _names_films(table: Table, column: str, system: str) -> bool:
    """Whether rows that agree in a column are the clips of a film, and not one clip's references.

    A clip has one prediction. A control may write one for a whole film, so audio description's files go by their names.
    """
    has_repeats = len(set(table.ids(column))) < len(table.rows)
    return column in FILM_COLUMNS and has_repeats and (system == "text_gen" or table.varies(system, within=column))


def _records(table: Table, id_column: str | None, columns: list[str], known: Sequence[str] | None) -> list[Record]:
    """`known` are the references' ids, or None if the table holds references."""
    known_ids = set(known or ())
    records = []
    for where, fields in table.rows:
        if not any(name in fields for name in columns):
            raise InputError(f"{where} has no {columns[0]!r}, only {list(fields)!r:.100}. Add it.")
        value = references_in(fields, columns, where) if known is None else captions_in(fields[columns[0]], where)
        key = None
        if id_column is not None and id_column in fields:
            key = as_id(fields[id_column], where)
            if known is None or (known and key not in known_ids):
                intact_id(fields[id_column], where)
        records.append(Record(where, key, value, fields))
    return records
