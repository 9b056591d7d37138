"""The table's rows as clips. Several rows with one id are one clip with several references."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...benchmark.errors import InputError, first_few
from ...benchmark.formats.cells import as_id
from ...benchmark.formats.references import CAPTION_LIMIT
from ...benchmark.tasks.base import ColumnType
from . import cells
from .table import Table

log = logging.getLogger(__name__)

_SINGLE_FIELDS = ("split", "group", "names", "video", "video_url", "start", "end")


@dataclass
class Clip:
    id: str
    where: str  # its first row, such as "line 3"
    captions: list[str] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)  # by field or extra column, without the blank ones


@dataclass(frozen=True)
class Clips:
    clips: list[Clip]
    extra_columns: list[str]  # those that have one value for each clip


def read_clips(table: Table, raw: Path, declared: Mapping[str, ColumnType]) -> Clips:
    """A cell may be left blank in some of a clip's rows, as merged cells are saved, but may not say something else."""
    reader = _RowReader(table, raw, declared)
    clips: dict[str, Clip] = {}
    varying = set()
    for where, fields in table.rows:
        if all(map(cells.is_blank, fields.values())):
            continue
        clip_id = reader.clip_id(where, fields)
        clip = clips.setdefault(clip_id, Clip(clip_id, where))
        clip.captions += reader.captions(where, fields)
        for name, value in reader.values(where, fields).items():
            if clip.values.setdefault(name, value) == value:
                continue
            if name in table.columns or name in declared:
                raise InputError(
                    f"{table.path}, {where}: the id {clip_id!r:.60} has another {name} than in an earlier row (its "
                    f"first is {clip.where}). Rows with one id are one clip, so give them one {name}, or other ids."
                )
            varying.add(name)
    if varying:
        log.warning("Left out the columns that differ between a clip's rows: %s.", first_few(sorted(varying), 10))
    for clip in clips.values():
        _check_times(clip, table)
    return Clips(list(clips.values()), [name for name in table.extra_columns if name not in varying])


def _check_times(clip: Clip, table: Table) -> None:
    if "end" in clip.values and clip.values["end"] < clip.values.get("start", 0):
        raise InputError(f"{table.path}, {clip.where}: the clip ends before it starts. Correct its start or end.")


class _RowReader:
    def __init__(self, table: Table, raw: Path, declared: Mapping[str, ColumnType]) -> None:
        self._table = table
        self._raw = raw
        self._declared = declared
        numeric = [*table.columns.get("start", []), *table.columns.get("end", [])]
        numeric += [name for name, column_type in declared.items() if column_type == "float64"]
        self._decimal_comma = any(
            cells.shows_decimal_comma(fields.get(name)) for _, fields in table.rows for name in numeric
        )

    def clip_id(self, where: str, fields: Mapping[str, object]) -> str:
        (column,) = self._table.columns["id"]
        if cells.is_blank(fields.get(column)):
            raise InputError(f"{self._table.path}, {where} has no {column}. Give it in every row.")
        clip_id = as_id(fields[column], f"{self._table.path}, {where}")
        with self._naming(where, column):
            return cells.text(clip_id)

    def captions(self, where: str, fields: Mapping[str, object]) -> list[str]:
        captions = self._listed("captions", where, fields)
        if any(len(caption) > CAPTION_LIMIT for caption in captions):
            raise InputError(
                f"{self._table.path}, {where} has a caption of over {CAPTION_LIMIT:,} characters. "
                "Look there for a quotation mark that is never closed."
            )
        return captions

    def values(self, where: str, fields: Mapping[str, object]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name in ("contexts", "context_files"):
            if listed := self._listed(name, where, fields):
                values[name] = listed
        single = {name: columns[0] for name, columns in self._table.columns.items() if name in _SINGLE_FIELDS}
        for name, column in (single | {name: name for name in self._table.extra_columns}).items():
            if not cells.is_blank(fields.get(column)):
                with self._naming(where, column):
                    values[name] = self._value(name, fields[column])
        return values

    def _listed(self, name: str, where: str, fields: Mapping[str, object]) -> list[str]:
        """The texts or paths of a field that may take several columns."""
        found = {}
        for column in self._table.columns.get(name, []):
            with self._naming(where, column):
                value = fields.get(column)
                found[column] = self._context_files(value) if name == "context_files" else cells.texts(value)
        # Our own datasets have the first of `captions` again as `caption`.
        if found.get("caption") and found["caption"][0] in found.get("captions", []):
            del found["caption"]
        return [text for texts in found.values() for text in texts]

    def _context_files(self, value: object) -> list[str]:
        paths = cells.short_texts(value, separators=";|\n")
        return [cells.path_within(self._raw, path) for path in paths]

    def _value(self, name: str, value: object) -> object:
        if name in self._declared:
            return cells.typed(value, self._declared[name], decimal_comma=self._decimal_comma)
        match name:
            case "split":
                return cells.split_name(value)
            case "video":
                return cells.path_within(self._raw, value)
            case "start" | "end":
                return cells.seconds(value, decimal_comma=self._decimal_comma)
            case "names":
                return cells.short_texts(value)
            case _:
                return cells.text(value)

    @contextmanager
    def _naming(self, where: str, column: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self._table.path}, {where}, column {column!r:.60}: {error}") from error
