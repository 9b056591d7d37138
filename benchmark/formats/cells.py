"""What one cell of a table, or one field of an object, holds."""

import ast
import json
import re
import warnings

from ..errors import InputError

SPREADSHEET_ERROR = re.compile(r"#[¿¡]?[A-ZА-Я/0]{3,8}[?!]|#N/[ABD]|#NV|Err:\d{3}")  # in any of Excel's languages
_NO_VALUE = frozenset(r"NA N/A n/a NaN nan NAN [nan] <NA> NaT None [None] null Null NULL \N undefined -".split())  # noqa: SIM905

_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
# NumPy, and so pandas after reading Parquet, writes a list without commas. Python would join its texts into one.
_NUMPY_LIST = re.compile(rf"\[\s*{_STRING}(?:\s+{_STRING})++\s*\]", re.DOTALL)
_STRUCTURE_START = re.compile(r"""[\[{][\[{\s]*["']|\[\s*\]$""")
_PYTHON_VALUE = re.compile(rf"\(\s*{_STRING}\s*,.*\)|b{_STRING}", re.DOTALL)


def is_missing(value: object) -> bool:
    """Whether it is empty, or how a script or a spreadsheet spells a value that it does not have."""
    text = str(value).strip()
    return not text or text in _NO_VALUE or bool(SPREADSHEET_ERROR.fullmatch(text))


def as_id(value: object, where: str) -> str:
    """7, 7.0 and "7" are one id."""
    key = id_or_none(value)
    if key is None:
        raise InputError(f"{where} has {value!r:.50} as its id. Give a text or a whole number.")
    return key


def id_or_none(value: object) -> str | None:
    if isinstance(value, str):
        return value.strip() or None
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else None
    if hasattr(value, "__index__") and not isinstance(value, bool):
        return str(int(value))
    return None


def list_in_cell(value: object, where: str) -> list[object] | None:
    """The list that a value is, or that a text spells as JSON, Python or NumPy print one. None for any other value."""
    value = structure_in_cell(value, where)
    return list(value) if isinstance(value, list | tuple) else None


def structure_in_cell(value: object, where: str) -> object:
    """The list or mapping of texts that a script printed into a cell, or else the value itself.

    `[Music] A band plays` is a text. One that begins like a list of texts and cannot be read as one is refused.
    """
    if not isinstance(value, str):
        return value
    text = value.strip()
    if not _STRUCTURE_START.match(text) and not _PYTHON_VALUE.fullmatch(text):
        return value
    if _NUMPY_LIST.fullmatch(text):
        text = "[" + ",".join(re.findall(_STRING, text, re.DOTALL)).replace("\n", "\\n") + "]"
    for parse in (json.JSONDecoder(strict=False).decode, _python_literal):
        try:
            return parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    is_aside = re.search(r"[\])}]\s+\w", text) and not text.endswith(("]", "}"))  # ["Jaws" theme] A fin rises.
    if is_aside or text.startswith("("):
        return value
    raise InputError(f"{where}: {text!r:.60} begins like a list, but is not a whole one. Write it as JSON.")


def _python_literal(text: str) -> object:
    with warnings.catch_warnings(action="ignore"):  # of unknown escapes
        value = ast.literal_eval(text)
    return value.decode() if isinstance(value, bytes) else value
