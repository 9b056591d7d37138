"""The raw folder's table, and what each of its columns is."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.errors import InputError, first_few
from ...benchmark.formats import columns as shared
from ...benchmark.formats.objects import SIZE_LIMIT, Row, read_rows
from ...benchmark.tasks.base import ColumnType
from ...benchmark.tasks.columns import FEATURES, KNOWLEDGE_COLUMNS, LOCATION_COLUMNS
from .layouts import FILE_COLUMNS, find_sources, names_splits, read_layout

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
_LIKE_SPLIT = re.compile(
    r"(?:\w+_)?(?:set|subset|k?fold|partition|split)(?:_\w+|\d+)?|is_?(?:train|val|test)\w*|train|test"
)
_LIKE_GROUP = ("group_id", *shared.GROUP_COLUMNS, "film_title", "movie_title", "film_name", "movie_name")
_ROW_COUNTER = re.compile(r"unnamed:_\d+|__index_level_\d__|")  # as pandas and R write them
_RESERVED = {column.name for column in (FEATURES, *KNOWLEDGE_COLUMNS, *LOCATION_COLUMNS)}


@dataclass(frozen=True)
class Table:
    raw: Path
    files: list[Path]
    path: Path  # for messages: the one file that was read, or else the raw folder
    rows: list[Row]
    columns: dict[str, list[str]]  # the table's own names, for each field that it has
    extra_columns: list[str]  # those that are no field of ours
    declared: Mapping[str, ColumnType]  # those of them that the user's task adds
    is_literal: bool  # by the first rules, which guessed no column and took `nan` for a word, as their manifests need


def read_table(
    raw: Path, declared: Mapping[str, ColumnType], targets: Collection[str] = (), *, literally: bool = False
) -> Table:
    files, table = _read_literally(raw) if literally else read_layout(raw)
    path = files[0] if len(files) == 1 else raw
    if not table.rows:
        raise InputError(f"{path} has no rows. Give it one row for each caption.")
    if lacking := [name for name in declared if name not in table.names]:
        raise InputError(f"{path} lacks the column {lacking[0]!r}, which the task declares. Add it to the table.")
    names = [name for name in table.names if not _ROW_COUNTER.fullmatch(name) and name not in declared]
    if not literally and "id" in names and any(shared.numbers_captions(table, of=name) for name in names):
        names.remove("id")
    columns = _field_columns(names, path)
    others = [name for name in names if not any(name in own for own in columns.values())]
    if not literally and "split" not in columns and (split := _split_column(table, others, path)):
        columns["split"] = [split]
        others.remove(split)
    for name in others:
        _check_extra_column(name, columns, path)
    for fields, name in ((("id", "video"), "id"), (("captions",), "caption")):
        if columns.keys().isdisjoint(fields):
            raise InputError(f"{path} has no column {name!r}, only {first_few(names, 10)}. Add or rename one.")
    if columns.get("id") == ["video_id"] and any(
        table.varies(name, within="video_id") for name in columns.get("start", [])
    ):
        columns["video_id"] = columns.pop("id")
    extra_columns = [name for name in table.names if name in others or name in declared]
    # A group is published with hidden test rows, so it must not be a target.
    groups = [name for name in _LIKE_GROUP if name in extra_columns and name not in targets]
    if groups and not literally:
        columns.setdefault("group", groups[:1])  # it stays an extra column too, for `score --by film`
    return Table(raw, files, path, table.rows, columns, extra_columns, declared, literally)


def _read_literally(raw: Path) -> tuple[list[Path], shared.Table]:
    path = find_sources(raw)[0]
    sentences = ("caption", "captions", "context", "contexts")
    header = [*sentences, "caption_1", "context_files", *(name for names in _SPELLINGS.values() for name in names)]
    rows = read_rows(raw / path, header, sentences=sentences, limit=10 * SIZE_LIMIT, trusts_quotes=True)
    return [raw / path], shared.Table("", list(rows))


def _field_columns(names: Sequence[str], path: Path) -> dict[str, list[str]]:
    columns = {field: [name for name in spellings if name in names][:1] for field, spellings in _SPELLINGS.items()}
    for field, pattern in _PATTERNS.items():
        columns[field] = sorted(filter(pattern.fullmatch, names), key=_by_number)
    if not columns["captions"]:  # such as `text` or `sentences`
        columns["captions"] = sorted(filter(shared.is_reference_name, names), key=_by_number)
        if len(set(map(shared.without_number, columns["captions"]))) > 1:
            raise InputError(f"{path} could have its captions in {first_few(columns['captions'])}. Name one caption.")
    return {field: found for field, found in columns.items() if found}


def _split_column(table: shared.Table, names: Sequence[str], path: Path) -> str | None:
    """The column that gives the splits under another name. Passed over, it would give way to a hash in silence."""
    found = [name for name in names if names_splits(table, name)]
    if len(found) > 1:
        raise InputError(f"{path} gives splits in the columns {first_few(found)}. Name the one to use split.")
    if not found and (suspect := next(filter(_LIKE_SPLIT.fullmatch, names), None)):
        raise InputError(
            f"{path} has a column {suspect!r}, which may give the splits, but not as train, validation and test. "
            "Add a column split with those words or, if it is something else, rename it."
        )
    return found[0] if found else None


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
