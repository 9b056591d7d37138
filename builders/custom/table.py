"""The raw folder's table, and what each of its columns is."""

import difflib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.errors import InputError, first_few
from ...benchmark.formats import columns as shared
from ...benchmark.formats.objects import Row
from ...benchmark.tasks.columns import FEATURES, KNOWLEDGE_COLUMNS, LOCATION_COLUMNS
from .cells import SPLIT_NAMES, is_blank
from .layouts import FILE_COLUMNS, read_layout

# A table has one column for each of these fields. The first spelling that it has is taken.
_SPELLINGS = {
    "id": ("id", "clip_id", "video_id", "image_id"),
    "split": ("split",),
    "group": ("group",),
    "names": ("names",),
    "video": FILE_COLUMNS,
    "video_url": ("video_url",),
    "start": ("start", "start_time", "video_start"),
    "end": ("end", "end_time", "video_end"),
}
# These fields may take several columns, such as `caption_1` and `caption_2`.
_NUMBER = r"(?:[_.]?#?\d+)?"
_PATTERNS = {
    "captions": re.compile(rf"(?:captions?|references?){_NUMBER}|ref_?\d+"),
    "contexts": re.compile(rf"contexts?{_NUMBER}"),
    "context_files": re.compile(rf"context_?files?{_NUMBER}"),
}
_USUAL_NAMES = {"caption": "captions", "context": "contexts"} | {name: name for name in (*_SPELLINGS, *_PATTERNS)}
_LIKE_SPLIT = re.compile(r"(?:\w+_)?(?:set|subset|k?fold|partition|split)(?:_\w+|\d+)?|is_?(?:train|val|test)\w*")
_ROW_COUNTER = re.compile(r"unnamed:_\d+|__index_level_\d__|")  # as pandas and R write them
_RESERVED = {column.name for column in (FEATURES, *KNOWLEDGE_COLUMNS, *LOCATION_COLUMNS)}


@dataclass(frozen=True)
class Table:
    path: Path  # for messages: the one file that was read, or else the raw folder
    files: list[Path]
    rows: list[Row]
    columns: dict[str, list[str]]  # the table's own names, for each field that it has
    extra_columns: list[str]  # those that are no field of ours


def read_table(raw: Path, declared: Collection[str]) -> Table:
    """`declared` are the columns that the user's task adds."""
    files, table = read_layout(raw)
    path = files[0] if len(files) == 1 else raw
    rows = table.rows
    if not rows:
        raise InputError(f"{path} has no rows. Give it one row for each caption.")
    names = [name for name in table.names if not _ROW_COUNTER.fullmatch(name)]
    if "id" in names and any(shared.numbers_captions(table, of=name) for name in names if name not in declared):
        names.remove("id")
    columns = _field_columns([name for name in names if name not in declared], path)
    if "split" not in columns:
        unused = [name for name in names if name not in declared and not any(name in own for own in columns.values())]
        columns |= _split_column(unused, rows, path)
    used = {name for group in columns.values() for name in group}
    extra_columns = [name for name in names if name not in used]
    for name in extra_columns:
        if name not in declared:
            _check_extra_column(name, columns, path)
    for fields, name in ((("id", "video"), "id"), (("captions",), "caption")):
        if columns.keys().isdisjoint(fields):
            raise InputError(f"{path} has no column {name!r}, only {first_few(names, 10)}. Add or rename one.")
    for name in declared:
        if name not in names:
            raise InputError(f"{path} lacks the column {name!r}, which the task declares. Add it to the table.")
    return Table(path, files, rows, columns, extra_columns)


def _field_columns(names: Sequence[str], path: Path) -> dict[str, list[str]]:
    columns = {field: [name for name in spellings if name in names][:1] for field, spellings in _SPELLINGS.items()}
    for field, pattern in _PATTERNS.items():
        columns[field] = sorted(filter(pattern.fullmatch, names), key=_by_number)
    if not columns["captions"]:  # such as `text` or `sentences`
        columns["captions"] = sorted(filter(shared.is_reference_name, names), key=_by_number)
        if len(set(map(shared.without_number, columns["captions"]))) > 1:
            raise InputError(f"{path} could have its captions in {first_few(columns['captions'])}. Name one caption.")
    return {field: found for field, found in columns.items() if found}


def _split_column(names: Sequence[str], rows: Sequence[Row], path: Path) -> dict[str, list[str]]:
    """The column that gives the splits under another name. Passed over, it would give way to a hash in silence."""

    def names_splits(name: str) -> bool:
        values = [str(fields[name]).strip().lower() for _, fields in rows if not is_blank(fields.get(name))]
        return 2 * sum(value in SPLIT_NAMES for value in values) > len(values)

    found = list(filter(names_splits, names))
    if len(found) > 1:
        raise InputError(f"{path} gives splits in the columns {first_few(found)}. Name the one to use split.")
    if not found and (suspect := next(filter(_LIKE_SPLIT.fullmatch, names), None)):
        raise InputError(
            f"{path} has a column {suspect!r}, which may give the splits, but not as train, validation and test. "
            "Add a column split with those words or, if it is something else, rename it."
        )
    return {"split": found} if found else {}


def _by_number(name: str) -> tuple[int, str]:
    return int(re.sub(r"\D", "", name) or 0), name


def _check_extra_column(name: str, columns: Collection[str], path: Path) -> None:
    """A misspelt `contexts` or `split` would pass for a note, and the dataset would silently be another."""
    if name in _RESERVED:
        raise InputError(f"{path} has a column {name!r}, which is a name that the build writes itself. Rename it.")
    lacking = [usual for usual, field in _USUAL_NAMES.items() if field not in columns]
    stem = re.sub(r"_?\(.*\)$", "", name)  # "Start (ms)" has a unit that we would have to guess
    if similar := difflib.get_close_matches(stem, lacking, n=1, cutoff=0.8):
        raise InputError(
            f"{path} has a column {name!r:.60}, which may be meant as {similar[0]!r}. "
            f"Rename it to {similar[0]}, or to something quite different if it is not."
        )
