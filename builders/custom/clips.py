"""The table's rows as clips. Several rows with one id are one clip with several references."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ...benchmark.errors import InputError, first_few
from ...benchmark.formats.captions import captions_in, refuse_joined_references, refuse_timed_sentences
from ...benchmark.formats.cells import as_id, is_missing
from ...benchmark.formats.ids import intact_id
from ...benchmark.formats.numbers import seconds, shows_decimal_comma
from ...benchmark.formats.objects import naming
from ...benchmark.formats.references import CAPTION_LIMIT
from ...benchmark.formats.suspicions import refuse_structure, refuse_wrapped_references
from . import cells
from .table import Table

log = logging.getLogger(__name__)

_SINGLE_FIELDS = ("split", "group", "names", "video", "video_id", "video_url", "start", "end")


@dataclass
class Clip:
    id: str
    where: str  # its first row, such as "line 3"
    captions: list[str]
    values: dict[str, Any]  # by field or extra column, without the blank ones


def read_clips(table: Table) -> tuple[list[Clip], list[str]]:
    """The clips, and the extra columns that have one value for each.

    A cell may be left blank in some of a clip's rows, as merged cells are saved, but may not say something else.
    """
    reader = _RowReader(table)
    clips: dict[str, Clip] = {}
    varying = set()
    for where, fields in table.rows:
        if all(map(cells.is_blank, fields.values())):
            continue
        row = reader.clip(where, fields)
        clip = clips.setdefault(row.id, Clip(row.id, where, [], {}))
        clip.captions += row.captions
        for name, value in row.values.items():
            if clip.values.setdefault(name, value) == value:
                continue
            if name in table.columns or name in table.declared:
                raise InputError(
                    f"{table.path}, {where}: the id {clip.id!r:.60} has another {name} than in an earlier row (its "
                    f"first is {clip.where}). Rows with one id are one clip, so give them one {name}, or other ids."
                )
            varying.add(name)
    if varying:
        log.warning("Left out the columns that differ between a clip's rows: %s.", first_few(sorted(varying), 10))
    if not table.is_literal:
        _check_captions(table, [caption for clip in clips.values() for caption in clip.captions])
    return list(clips.values()), [name for name in table.extra_columns if name not in varying]


def _check_captions(table: Table, captions: list[str]) -> None:
    """As a file of references is checked."""
    with naming(table.path):
        for column in table.columns["captions"]:
            refuse_joined_references([(where, captions_in(fields.get(column), where)) for where, fields in table.rows])
    refuse_structure(captions, str(table.path))
    refuse_wrapped_references(captions, str(table.path))


class _RowReader:
    def __init__(self, table: Table) -> None:
        self._table = table
        numeric = [*table.columns.get("start", []), *table.columns.get("end", [])]
        numeric += [name for name, column_type in table.declared.items() if column_type == "float64"]
        self._decimal_comma = any(shows_decimal_comma(fields.get(name)) for _, fields in table.rows for name in numeric)
        single = {name: columns[0] for name, columns in table.columns.items() if name in _SINGLE_FIELDS}
        self._single = single | {name: name for name in table.extra_columns}

    def clip(self, where: str, fields: Mapping[str, object]) -> Clip:
        """What one row says of its clip."""
        place = f"{self._table.path}, {where}"
        values: dict[str, Any] = {}
        for name in ("contexts", "context_files"):
            if listed := self._listed(name, place, fields):
                values[name] = listed
        for name, column in self._single.items():
            if not self._is_blank(fields.get(column)):
                with _naming(place, column):
                    values[name] = self._value(name, fields[column])
        captions = self._listed("captions", place, fields)
        if not self._table.is_literal:
            refuse_timed_sentences(fields, len(captions), place)
        if any(len(caption) > CAPTION_LIMIT for caption in captions):
            raise InputError(
                f"{place} has a caption of over {CAPTION_LIMIT:,} characters. "
                "Look there for a quotation mark that is never closed."
            )
        return Clip(self._id(place, fields, values), where, captions, values)

    def _id(self, place: str, fields: Mapping[str, object], values: Mapping[str, Any]) -> str:
        """Without a column of ids, a clip is named by its video and its span."""
        table = self._table
        source = next(name for name in ("id", "video_id", "video") if name in table.columns)
        (column,) = table.columns[source]
        if cells.is_blank(fields.get(column)):
            raise InputError(f"{place} has no {column}. Give it in every row.")
        key = as_id(fields[column], place) if table.is_literal else intact_id(fields[column], place)
        if source == "video":
            key = values["video"]
        elif not table.is_literal:
            key = unicodedata.normalize("NFC", re.sub(r"^(\d+)\.0$", r"\1", key))
        span = [f"{values[name]:09.3f}" for name in ("start", "end") if name in values and source != "id"]
        with _naming(place, column):
            return cells.text("_".join([key, *span]))

    def _listed(self, name: str, place: str, fields: Mapping[str, object]) -> list[str]:
        """The texts or paths of a field that may take several columns."""
        found = {}
        for column in self._table.columns.get(name, []):
            with _naming(place, column):
                found[column] = self._texts(name, None if self._is_blank(fields.get(column)) else fields[column])
        # Our own datasets have the first of `captions` again as `caption`.
        if found.get("caption") and found["caption"][0] in found.get("captions", []):
            del found["caption"]
        return [text for texts in found.values() for text in texts]

    def _is_blank(self, value: object) -> bool:
        """Only the spellings of pandas and spreadsheets count, since NA or None may be a region or a category."""
        return cells.is_blank(value) or (not self._table.is_literal and value in ("nan", "NaN", "<NA>", "#N/A"))

    def _texts(self, name: str, value: object) -> list[str]:
        if name == "context_files":
            return [cells.path_within(self._table.raw, path) for path in cells.short_texts(value, separators=";|\n")]
        if self._table.is_literal:
            return cells.texts(value)
        texts = cells.texts(captions_in(value, "its text") if name == "captions" else value)
        return [unicodedata.normalize("NFC", text) for text in texts if not is_missing(text)]

    def _value(self, name: str, value: object) -> object:
        if name in self._table.declared:
            return cells.typed(value, self._table.declared[name], decimal_comma=self._decimal_comma)
        match name:
            case "split":
                return cells.split_name(value)
            case "video":
                return cells.path_within(self._table.raw, value)
            case "start" | "end":
                return seconds(value, decimal_comma=self._decimal_comma)
            case "names":
                return cells.short_texts(value)
            case _:
                return cells.text(value)


@contextmanager
def _naming(place: str, column: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}, column {column!r:.60}: {error}") from error
