"""The value in one cell of the table. The caller adds the file, line and column to an error."""

import json
import math
import os
import unicodedata
from pathlib import Path, PureWindowsPath

from ...benchmark.errors import InputError
from ...benchmark.formats.cells import id_or_none, list_in_cell
from ...benchmark.formats.numbers import number
from ...benchmark.tasks.base import ColumnType, SplitName

SPLIT_NAMES: dict[str, SplitName] = {
    **dict.fromkeys(("train", "training", "restval"), "train"),
    **dict.fromkeys(("validation", "validate", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_INT32_LIMIT = 2**31


def is_blank(value: object) -> bool:
    if isinstance(value, float):
        return math.isnan(value)  # pandas' empty cell
    return value is None or (isinstance(value, str) and not value.strip())


def text(value: object) -> str:
    """A number is spelled as an id would be, so that 7 in JSON and 7 in CSV give the same dataset."""
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    spelled = id_or_none(value) or str(value)
    try:
        spelled.encode()
    except UnicodeEncodeError as error:
        raise InputError("it holds half of a character (a lone surrogate). Take that out.") from error
    return spelled


def texts(value: object) -> list[str]:
    """One text, or a list of them."""
    listed = list_in_cell(value, "its text")
    items = [value] if listed is None else listed
    if any(isinstance(item, list | dict | bytes | bool) for item in items):
        raise InputError(f"{value!r:.60} is neither a text nor a list of texts. Give one of those.")
    return [text(item) for item in items if not is_blank(item)]


def short_texts(value: object, separators: str = ";|\n,") -> list[str]:
    """A list of names or paths, which people also type with the first of these separators that they use."""
    if not isinstance(value, str) or list_in_cell(value, "its text") is not None:
        return texts(value)
    separator = next((sign for sign in separators if sign in value), None)
    parts = value.split(separator) if separator else [value]
    return [text(part) for part in parts if not is_blank(part)]


def split_name(value: object) -> SplitName:
    name = text(value).lower()
    if name not in SPLIT_NAMES:
        raise InputError(f"{name!r:.40} is not a split. Give train, validation or test.")
    return SPLIT_NAMES[name]


def path_within(raw: Path, value: object) -> str:
    """The path from the raw folder, with forward slashes."""
    spelled = text(value)
    if "://" in spelled:
        raise InputError(
            f"{spelled!r:.80} is an address. Save the file in {raw} and give its path, or name the column video_url."
        )
    root = raw.resolve()
    path = Path(os.path.normpath(root / spelled.replace("\\", "/")))
    is_on_other_drive = PureWindowsPath(spelled).drive not in ("", root.drive)
    if is_on_other_drive or "\0" in spelled or not path.is_relative_to(root):
        raise InputError(f"{spelled!r:.80} leaves {raw}. Put the file in that folder, and give its path from there.")
    name = path.relative_to(root).as_posix()
    # macOS stores a name's accents decomposed, and people type them composed.
    spellings = [] if name.isascii() else [name, *(unicodedata.normalize(form, name) for form in ("NFC", "NFD"))]
    return next((each for each in spellings if is_file(root / each)), name)


def is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a sentence in the wrong column is too long for a file's name
        return False


def typed(value: object, column_type: ColumnType, *, decimal_comma: bool) -> object:
    """The value of a column that the user's task declares."""
    match column_type:
        case "strings":
            return short_texts(value, separators=";|")
        case "float64":
            return number(value, decimal_comma=decimal_comma)
        case "int32":
            return _integer(value)
        case "int32s":
            listed = short_texts(value.strip("[] ") if isinstance(value, str) else value)
            return [_integer(item) for item in listed]
        case _:
            return text(value)


def _integer(value: object) -> int:
    found = number(value, decimal_comma=False)
    if not found.is_integer() or abs(found) >= _INT32_LIMIT:
        raise InputError(f"{value!r:.40} is not a whole number of 32 bits. Declare the column as float64.")
    return int(found)
