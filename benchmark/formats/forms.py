"""The one reader of predictions, references and custom datasets: JSON, a table, or a caption on each line."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError, first_few
from ..files import read_text
from .cells import id_or_none
from .columns import USUAL_IDS, Table, is_caption_name, is_id_name
from .json_values import Pairs, fields_of, is_list, json_values
from .objects import DELIMITED_SUFFIXES, JSON_SUFFIXES, SIZE_LIMIT, Row, naming, parquet_rows, refuse_workbook
from .tables import Header, column_name, find_header, named_rows

ITEM_LIMIT = 500_000  # all of LSMDC has 118,000 clips

_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[]{]|\[\s*"|"(?:[^"\\]|\\.)*+"\s*(?:,|\]\s*(?:\[|$))))')
# Where tools put the rows of a file that holds other things too, such as COCO's and MSR-VTT's. The first found counts.
_WRAPPERS = (("annotations", "sentences", "predictions", "results", "data"), ("images", "videos", "items", "rows"))
_TABLE_FORMS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "a table with | between cells"}


def read_form(path: Path, chosen: Collection[str] = (), *, times: int = 1) -> Table:
    """`chosen` are the columns that options name. `times` multiplies the limits, for a table with training rows."""
    refuse_workbook(path)
    limit = times * ITEM_LIMIT
    if path.suffix.lower() == ".parquet":
        table = Table("Parquet", list(islice(parquet_rows(path), limit + 1)))
    else:
        text = read_text(path, times * SIZE_LIMIT, keep_lone_cr=True)
        if not text.strip():
            raise InputError(f"{path} is empty. Write the captions to it first.")
        with naming(path):
            table = _from_text(text, path.suffix.lower(), {column_name(name) for name in chosen}, limit + 1)
    if len(table.rows) > limit:
        raise InputError(f"{path} has over {limit:,} items, which is the limit. Check that it is the right file.")
    return table


def _from_text(text: str, suffix: str, chosen: Collection[str], most: int) -> Table:
    """No more than `most` rows are read."""
    if suffix in JSON_SUFFIXES or _JSON_START.match(text):
        return _from_json(text, chosen, most)
    header = _header(text, chosen, is_table=suffix in DELIMITED_SUFFIXES)
    if header is None:
        lines = text.removesuffix("\n").split("\n", most - 1)
        rows = [(f"line {number}", {"caption": line}) for number, line in enumerate(lines, start=1)]
        return Table("plain lines", rows, has_names=False)
    found = named_rows(text, header, lambda name: is_caption_name(name) or name in ("context", "contexts", *chosen))
    rows = [(where, {name: cell.strip() for name, cell in cells.items()}) for where, cells in islice(found, most)]
    return Table(_TABLE_FORMS[header.separator], rows)


def _header(text: str, chosen: Collection[str], *, is_table: bool) -> Header | None:
    """In a file that is not named as a table, one known word is no header: it could be a caption."""

    def is_known(name: str) -> bool:
        return is_caption_name(name) or is_id_name(name) or name in chosen

    header = find_header(text, is_known)
    if header is None and is_table:
        raise InputError(
            "it has no header that names a 'caption' column. Add the line 'id,caption' at the top, or name the "
            "columns with the options that end in -column."
        )
    if header is None or is_table:
        return header
    known = [name for name in header.names if is_known(name)]
    is_header = len(known) > 1 or known[0] in chosen or (known[0] in USUAL_IDS and len(header.names) > 1)
    return header if is_header else None


def _from_json(text: str, chosen: Collection[str], most: int) -> Table:
    values = [(f"line {line}", value) for line, value in islice(json_values(text), most)]
    if not values:
        return Table("JSON", [])
    if len(values) > 1:
        return _from_items("JSON Lines", values, chosen)
    document = values[0][1]
    whole = Pairs()
    form = "JSON"
    if isinstance(document, Pairs):
        by_column = _from_columns(document, chosen)
        if by_column is not None:
            return by_column
        wrapper = _wrapper(document)
        if wrapper is not None:
            _refuse_ids_kept_apart(document, wrapper)
            whole = document
            document = dict(document)[wrapper]
            form = f"JSON, under {wrapper!r}"
    if not is_list(document):
        return _from_items(form, [("line 1", document)], chosen)
    items = [(f"item {number}", item) for number, item in enumerate(document[:most], start=1)]
    return _with_clips(_from_items(form, items, chosen), whole)


def _with_clips(table: Table, document: Pairs) -> Table:
    """COCO and MSR-VTT list their pictures and videos apart from the captions, with their files and splits."""
    for key, column in (("images", "image_id"), ("videos", "video_id")):
        listed = dict(document).get(key)
        if not (is_list(listed) and all(isinstance(item, Pairs) for item in listed)):
            continue
        if column not in table.names:
            return replace(table, lists_clips=True)  # the list holds the captions too, as Karpathy's files do
        clips = {}
        for number, item in enumerate(listed, start=1):
            fields = fields_of(item, f"item {number} of {key!r}")
            own_id = fields.pop("id", None)
            clips[id_or_none(fields.get(column, own_id))] = fields
        rows = [(where, clips.get(id_or_none(fields.get(column)), {}) | fields) for where, fields in table.rows]
        return replace(table, rows=rows, lists_clips=True)
    return table


def _wrapper(document: Pairs) -> str | None:
    """The key under which the rows are, if the object is neither one row nor a mapping from ids."""
    if any(column_name(key) in USUAL_IDS for key, _ in document):
        return None
    collections = [key for key, value in document if isinstance(value, list) and value]
    for names in _WRAPPERS:
        found = [key for key in collections if column_name(key) in names]
        if len(found) > 1:
            raise InputError(f"the captions could be those under {first_few(found)}. Keep only one of them.")
        if found:
            return found[0]
    found = [key for key in collections if is_caption_name(column_name(key))]
    return found[0] if len(found) == 1 else None


def _refuse_ids_kept_apart(document: Pairs, wrapper: str) -> None:
    """Bare captions go by order, which is wrong if another part of the file says whose they are."""
    captions = dict(document)[wrapper]
    if not is_list(captions) or any(isinstance(caption, Pairs) for caption in captions):
        return
    for key, part in document:
        if key != wrapper and _holds_ids(Pairs([(key, part)]), len(captions)):
            raise InputError(
                f"its captions are under {wrapper!r}, and their ids seem to be under {key!r:.50}. "
                "Give each caption its id, or take those ids out to go by order."
            )


def _holds_ids(part: object, count: int) -> bool:
    """Whether it has a list of that many ids, or that many objects with an id each."""
    if isinstance(part, Pairs):
        lists = [key for key, value in part if is_list(value) and len(value) == count]
        return any(is_id_name(column_name(key)) for key in lists) or any(_holds_ids(value, count) for _, value in part)
    if is_list(part) and len(part) == count and isinstance(part[0], Pairs):
        return any(is_id_name(column_name(key)) for key, _ in part[0])
    return False


def _from_columns(document: Pairs, chosen: Collection[str]) -> Table | None:
    """An object that has a list for each column, or one of those that pandas writes."""
    parts = dict(document)
    form = "JSON, by column"
    if is_list(parts.get("columns")) and is_list(parts.get("data")):
        names = [str(name) for name in parts["columns"]]
        if all(is_list(cells) and len(cells) == len(names) for cells in parts["data"]):
            rows = parts["data"]
            if is_list(parts.get("index")) and len(parts["index"]) == len(rows) and "index" not in names:
                names.append("index")
                rows = [[*cells, index] for cells, index in zip(rows, parts["index"], strict=True)]
            return Table(form, list(_numbered(names, rows)))
    if parts.keys() == {"name", "index", "data"} and is_list(parts["index"]) and is_list(parts["data"]):  # a Series
        document = Pairs([("index", parts["index"]), ("caption", parts["data"])])
        parts = dict(document)
    columns = {key: _cells(value) for key, value in document if isinstance(value, list)}
    columns = {key: cells for key, cells in columns.items() if not any(isinstance(cell, Pairs) for cell in cells)}
    has_captions = any(is_caption_name(column_name(key)) or column_name(key) in chosen for key in columns)
    is_one_row = any(is_id_name(column_name(key)) for key, value in document if not isinstance(value, list))
    if len(columns) < 2 or not has_captions or is_one_row:
        return None
    indexes = {tuple(index for index, _ in parts[key]) for key in columns if isinstance(parts[key], Pairs)}
    if len(indexes) > 1 or len({len(cells) for cells in columns.values()}) > 1:
        if not any(is_id_name(column_name(key)) for key in columns):
            return None
        raise InputError(f"the lists {first_few(columns)} do not have the same rows. Give each a value for every id.")
    if indexes and not any(is_id_name(column_name(key)) for key in columns):
        columns["index"] = list(indexes.pop())
    return Table(form, list(_numbered(list(columns), zip(*columns.values(), strict=True))))


def _cells(column: list[Any]) -> list[Any]:
    return [cell for _, cell in column] if isinstance(column, Pairs) else column


def _numbered(names: list[str], rows: Iterable[Iterable[Any]]) -> Iterator[Row]:
    for number, cells in enumerate(rows, start=1):
        yield f"item {number}", fields_of(Pairs(zip(names, cells, strict=True)), f"item {number}")


def _from_items(form: str, items: list[tuple[str, Any]], chosen: Collection[str]) -> Table:
    objects = [item for _, item in items if isinstance(item, Pairs)]
    if objects and len(objects) == len(items) and _maps_ids(objects, chosen):
        entries = [(key, value) for item in objects for key, value in item]
        has_names = any(isinstance(value, Pairs) for _, value in entries)
        # pandas keys its rows by their numbers, and then any id is within the row.
        is_index = {key for key, _ in entries} == set(map(str, range(len(entries))))
        rows = (_entry(*entry, is_index=is_index) for entry in entries)
        return Table(f"{form}, from id to caption", list(rows), has_names)
    rows = (
        (where, _with_inner_ids(fields_of(item if isinstance(item, Pairs) else Pairs([("caption", item)]), where)))
        for where, item in items
    )
    return Table(form, list(rows), has_names=bool(objects))


def _with_inner_ids(fields: dict[str, Any]) -> dict[str, Any]:
    """`{"meta": {"id": 7}}` also has the column `meta_id`."""
    inner = {
        f"{name}_{column_name(key)}": value
        for name, holder in fields.items()
        if isinstance(holder, dict) and not is_caption_name(name)
        for key, value in holder.items()
        if is_id_name(column_name(key))
    }
    return fields | {name: value for name, value in inner.items() if name not in fields}


def _maps_ids(objects: list[Pairs], chosen: Collection[str]) -> bool:
    """Whether the keys are ids, and not the names of columns, which every row would repeat."""
    names = {column_name(key) for key, _ in objects[0]}
    if any(name in USUAL_IDS or name in chosen or (is_caption_name(name) and name.isalpha()) for name in names):
        return False
    if len(objects) == 1:
        return not (any(map(is_id_name, names)) and any(map(is_caption_name, names)))
    return names.isdisjoint(column_name(key) for key, _ in objects[1])


def _entry(key: str, value: object, *, is_index: bool) -> Row:
    where = f"key {key!r:.50}"
    fields = fields_of(value if isinstance(value, Pairs) else Pairs([("caption", value)]), where)
    if is_index and any(name in USUAL_IDS for name in fields):
        return where, fields
    return where, {f"inner_{name}" if name in USUAL_IDS else name: cell for name, cell in fields.items()} | {"id": key}
