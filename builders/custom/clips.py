"""The table's rows as clips. Several rows with one id are one clip with several references."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...benchmark.errors import InputError, first_few
from ...benchmark.formats.captions import captions_in, refuse_joined_references, refuse_timed_sentences
from ...benchmark.formats.cells import as_id, is_missing
from ...benchmark.formats.ids import intact_id
from ...benchmark.formats.numbers import seconds, shows_decimal_comma
from ...benchmark.formats.objects import naming
from ...benchmark.formats.references import CAPTION_LIMIT
from ...benchmark.formats.suspicions import refuse_structure, refuse_wrapped_references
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


def read_clips(table: Table, raw: Path, declared: Mapping[str, ColumnType], *, literally: bool = False) -> Clips:
    """A cell may be left blank in some of a clip's rows, as merged cells are saved, but may not say something else.

    The first version of the rules read ids and texts `literally`, with `nan` as a word, and its manifests still do.
    """
    reader = _RowReader(table, raw, declared, literally=literally)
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
    if not literally:
        _check_captions(table, [caption for clip in clips.values() for caption in clip.captions])
    return Clips(list(clips.values()), [name for name in table.extra_columns if name not in varying])


def _check_captions(table: Table, captions: list[str]) -> None:
    """As a file of references is checked."""
    with naming(table.path):
        for column in table.columns["captions"]:
            refuse_joined_references([(where, captions_in(fields.get(column), where)) for where, fields in table.rows])
    refuse_structure(captions, str(table.path))
    refuse_wrapped_references(captions, str(table.path))


class _RowReader:
    def __init__(self, table: Table, raw: Path, declared: Mapping[str, ColumnType], *, literally: bool) -> None:
        self._literally = literally
        self._table = table
        self._raw = raw
        self._declared = declared
        numeric = [*table.columns.get("start", []), *table.columns.get("end", [])]
        numeric += [name for name, column_type in declared.items() if column_type == "float64"]
        self._decimal_comma = any(shows_decimal_comma(fields.get(name)) for _, fields in table.rows for name in numeric)

    def clip_id(self, where: str, fields: Mapping[str, object]) -> str:
        (column,) = self._table.columns.get("id") or self._table.columns["video"]
        if cells.is_blank(fields.get(column)):
            raise InputError(f"{self._table.path}, {where} has no {column}. Give it in every row.")
        clip_id = (as_id if self._literally else intact_id)(fields[column], f"{self._table.path}, {where}")
        if "id" not in self._table.columns:  # the file names the clip, with its span if it has one
            values = self.values(where, fields)
            return "_".join(
                [values["video"], *(f"{values[name]:09.3f}" for name in ("start", "end") if name in values)]
            )
        with self._naming(where, column):
            return cells.text(clip_id if self._literally else re.sub(r"^(\d+)\.0$", r"\1", clip_id))

    def captions(self, where: str, fields: Mapping[str, object]) -> list[str]:
        captions = self._listed("captions", where, fields)
        if not self._literally:
            refuse_timed_sentences(fields, len(captions), f"{self._table.path}, {where}")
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
            if not self._is_blank(fields.get(column)):
                with self._naming(where, column):
                    values[name] = self._value(name, fields[column])
        return values

    def _listed(self, name: str, where: str, fields: Mapping[str, object]) -> list[str]:
        """The texts or paths of a field that may take several columns."""
        found = {}
        for column in self._table.columns.get(name, []):
            with self._naming(where, column):
                value = None if self._is_blank(fields.get(column)) else fields[column]
                found[column] = self._context_files(value) if name == "context_files" else self._texts(name, value)
        # Our own datasets have the first of `captions` again as `caption`.
        if found.get("caption") and found["caption"][0] in found.get("captions", []):
            del found["caption"]
        return [text for texts in found.values() for text in texts]

    def _is_blank(self, value: object) -> bool:
        """Only the spellings of pandas and spreadsheets count, since NA or None may be a region or a category."""
        return cells.is_blank(value) or (not self._literally and value in ("nan", "NaN", "<NA>", "#N/A"))

    def _texts(self, name: str, value: object) -> list[str]:
        if self._literally:
            return cells.texts(value)
        texts = cells.texts(captions_in(value, "its text") if name == "captions" else value)
        return [unicodedata.normalize("NFC", text) for text in texts if not is_missing(text)]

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
                return seconds(value, decimal_comma=self._decimal_comma)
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
