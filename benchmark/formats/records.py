"""Ids and captions from a file in any of the forms that people keep predictions and references in."""

import csv
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import MEGABYTE, read_text
from .tables import SEPARATORS, table_rows

SIZE_LIMIT = 100 * MEGABYTE
ITEM_LIMIT = 500_000  # all of LSMDC has 118,000 clips

# In order of preference, except that COCO's `id` numbers the captions and so `image_id` outranks it.
ID_KEYS = ("id", "image_id", "video_id", "clip_id")
PREDICTION_KEYS = ("prediction", "pred", "hypothesis", "generated", "output", "caption", "captions", "sentence", "text")
REFERENCE_KEYS = ("captions", "references", "reference", "caption", "sentence", "text")

_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[]{"])')
_WHITESPACE = re.compile(r"[\s\ufeff]*")
_HEADER_LINES = 20


@dataclass(frozen=True)
class Record:
    where: str  # "line 3" or "item 3"
    id: str | None  # None in a file that goes by order
    value: object
    fields: Mapping[str, object] = field(default_factory=dict)


def read_records(path: Path, value_keys: tuple[str, ...]) -> list[Record]:
    text = read_text(path, SIZE_LIMIT, keep_lone_cr=True)
    if not text.strip():
        raise InputError(f"{path} is empty. Write the captions to it first.")
    suffix = path.suffix.lower()
    try:
        if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
            records = _from_json(text, value_keys)
        elif header := _find_header(text, value_keys, is_table=suffix in (".csv", ".tsv")):
            records = _from_table(text, *header, value_keys)
        else:
            lines = text.removesuffix("\n").split("\n", ITEM_LIMIT)
            records = (Record(f"line {number}", None, line) for number, line in enumerate(lines, start=1))
        found = list(islice(records, ITEM_LIMIT + 1))
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from error
    if len(found) > ITEM_LIMIT:
        raise InputError(f"{path} has over {ITEM_LIMIT:,} items, which is the limit. Check that it is the right file.")
    return found


def read_objects(path: Path, limit: int = SIZE_LIMIT) -> Iterator[tuple[str, dict[str, Any]]]:
    """The place and fields of each object in a JSON Lines file or a JSON list. Keys are in lower case."""
    text = read_text(path, limit, keep_lone_cr=True)
    try:
        for line, value in _json_values(text, dict):
            for number, item in enumerate(value if isinstance(value, list) else [value], start=1):
                where = f"item {number}" if isinstance(value, list) else f"line {line}"
                fields = {_key(key): inner for key, inner in item.items()} if isinstance(item, dict) else {}
                yield where, fields
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def as_id(value: object, where: str) -> str:
    """7, 7.0 and "7" are one id."""
    if isinstance(value, str) and value.strip():
        return value.strip()
    if not isinstance(value, bool) and (hasattr(value, "__index__") or (isinstance(value, float) and value % 1 == 0)):
        return str(int(value))
    raise InputError(f"{where} has {value!r:.50} as its id. Give a text or a whole number.")


class _Pairs(list[tuple[str, Any]]):
    """A JSON object with its repeated keys, which a dict would hide."""


def _from_json(text: str, value_keys: tuple[str, ...]) -> Iterator[Record]:
    values = _json_values(text)
    first, second = next(values), next(values, None)
    if second is not None:
        for line, value in (first, second):
            yield from _from_item(value, f"line {line}", value_keys)
        for line, value in values:
            yield from _from_item(value, f"line {line}", value_keys)
        return
    document = first[1]
    if isinstance(document, _Pairs):  # some tools wrap the list: {"annotations": [...]}
        lists = [value for key, value in document if key in ("annotations", "predictions", "results", "data")]
        document = lists[0] if len(lists) == 1 and isinstance(lists[0], list) else document
    if type(document) is list:
        for number, item in enumerate(document, start=1):
            yield from _from_item(item, f"item {number}", value_keys)
    else:
        yield from _from_item(document, "line 1", value_keys)


def _json_values(text: str, objects: type = _Pairs) -> Iterator[tuple[int, Any]]:
    """The values in a file of one or many, each with its line number."""
    decoder = json.JSONDecoder(object_pairs_hook=objects, strict=False)
    at, counted, line = 0, 0, 1
    while (gap := _WHITESPACE.match(text, at)) and (at := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno} is not valid JSON ({error.msg}). Mend that line.") from error
        except (RecursionError, ValueError) as error:
            raise InputError(f"line {line} is nested too deeply or has a huge number. Mend that line.") from error
        yield line, value


def _from_item(item: object, where: str, value_keys: tuple[str, ...]) -> Iterator[Record]:
    if not isinstance(item, _Pairs):
        yield Record(where, None, item)
        return
    fields = {_key(key): value for key, value in item}
    if not fields.keys() & {*ID_KEYS, *value_keys}:
        for key, value in item:  # from id to caption
            yield Record(f"key {key!r:.50}", as_id(key, where), _unwrap(value, value_keys))
    elif len(fields) < len(item):
        raise InputError(f"{where} has a key twice. Keep one.")
    else:
        yield _record(fields, where, value_keys)


def _unwrap(value: object, value_keys: tuple[str, ...]) -> object:
    """pycocoevalcap takes {id: [{"caption": ...}]}."""
    if isinstance(value, _Pairs):
        fields = {_key(key): inner for key, inner in value}
        return next((fields[key] for key in value_keys if key in fields), fields)
    if isinstance(value, list):
        return [_unwrap(inner, value_keys) if isinstance(inner, _Pairs) else inner for inner in value]
    return value


def _record(fields: Mapping[str, object], where: str, value_keys: tuple[str, ...]) -> Record:
    value_key = next((key for key in value_keys if key in fields), None)
    if value_key is None:
        raise InputError(
            f"{where} has no {value_keys[0]!r} or 'caption', only {list(fields)!r:.100}. Rename the field."
        )
    if value_key != "caption" and value_keys is PREDICTION_KEYS and "caption" in fields:
        raise InputError(f"{where} has both {value_key!r} and 'caption'. Keep only the one to be scored.")
    id_key = _id_key(fields)
    return Record(where, as_id(fields[id_key], where) if id_key else None, fields[value_key], fields)


def _id_key(fields: Mapping[str, object]) -> str | None:
    keys = [key for key in ID_KEYS if key in fields]
    if not keys and (others := [key for key in fields if key.endswith("id") or key in ("video", "clip", "image")]):
        raise InputError(f"the ids seem to be under {others[0]!r}. Rename that to 'id'.")
    return "image_id" if "image_id" in keys else next(iter(keys), None)


def _key(name: str) -> str:
    return re.sub(r"^(image|video|clip)[ _-]?id$", r"\1_id", name.strip().lower())


def _find_header(text: str, value_keys: tuple[str, ...], *, is_table: bool) -> tuple[int, str] | None:
    """Where the header line starts, and its separator. A title may stand above it."""
    start = 0
    for line in text.split("\n", _HEADER_LINES)[:_HEADER_LINES]:
        for separator in sorted(SEPARATORS, key=lambda sign: -line.count(sign)):
            names = {_key(name.strip(' "')) for name in line.split(separator)}
            if names & set(value_keys) and (is_table or names & set(ID_KEYS)):
                return start, separator if separator in line else ","
        start += len(line) + 1
    if is_table:
        raise InputError("it has no header that names a 'caption' column. Add the line 'id,caption' at the top.")
    return None


def _from_table(text: str, start: int, separator: str, value_keys: tuple[str, ...]) -> Iterator[Record]:
    rows, above = table_rows(text[start:], separator), text.count("\n", 0, start)
    header = next(rows)[1]
    names = [_key(name) for name in header]
    if repeated := [name for name in (*ID_KEYS, *value_keys) if names.count(name) > 1]:
        raise InputError(f"the header has {repeated[0]!r} twice. Keep one such column.")
    for number, cells in rows:
        where = f"line {above + number}"
        if cells == header or (not "".join(cells).strip() and _id_key(dict.fromkeys(names))):
            continue
        if len(cells) > len(names) and names[-1] in value_keys and separator != "\t":
            cells[len(names) - 1 :] = [separator.join(cells[len(names) - 1 :]).rstrip(separator)]  # unquoted commas
        if any(cell.strip() for cell in cells[len(names) :]):
            raise InputError(f"{where} has more cells than the header. Put quotation marks around its caption.")
        trimmed = separator == "\t" and not re.search(r"\s", "".join(cells))  # editors take off a final tab
        if len(names) > 1 and any(name in value_keys for name in names[len(cells) :]) and not trimmed:
            raise InputError(f"{where} has fewer cells than the header. Quote captions that hold a line break.")
        yield _record(dict(zip(names, [*cells, *[""] * len(names)], strict=False)), where, value_keys)
