"""The values in a file of JSON or JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeGuard

from ..errors import InputError
from .tables import column_name

_WHITESPACE = re.compile(r"[\s\ufeff]*")


class Pairs(list[tuple[str, Any]]):
    """A JSON object with its repeated keys, which a dict would hide."""


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value with the number of its first line. Objects are `Pairs`."""
    decoder = json.JSONDecoder(object_pairs_hook=Pairs, strict=False)
    line = 1
    counted = 0  # how far line breaks have been counted
    position = _after_whitespace(text, 0)
    while position < len(text):
        line += text.count("\n", counted, position)
        counted = position
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno} is not valid JSON ({error.msg}). Mend that line.") from error
        except (RecursionError, ValueError) as error:
            raise InputError(f"line {line} is nested too deeply or has a huge number. Mend that line.") from error
        yield line, value
        position = _after_whitespace(text, position)


def json_items(text: str) -> Iterator[tuple[str, Any]]:
    """The place and value of each line of JSON Lines, or of each item of a JSON list."""
    for line, value in json_values(text):
        if is_list(value):
            yield from ((f"item {number}", item) for number, item in enumerate(value, start=1))
        else:
            yield f"line {line}", value


def is_list(value: object) -> TypeGuard[list[Any]]:
    return isinstance(value, list) and not isinstance(value, Pairs)


def fields_of(pairs: Pairs, where: str) -> dict[str, Any]:
    """An object as a row, with its keys spelled as column names."""
    fields = {}
    for key, value in pairs:
        name = column_name(key)
        if name in fields:
            raise InputError(f"{where} has the key {name!r:.50} twice. Keep one.")
        try:
            fields[name] = _plain(value)
        except RecursionError as error:
            raise InputError(f"{where} is nested too deeply. Mend it.") from error
    return fields


def _plain(value: object) -> object:
    if isinstance(value, Pairs):
        return {key: _plain(inner) for key, inner in value}
    if isinstance(value, list):
        return [_plain(inner) for inner in value]
    return value


def _after_whitespace(text: str, position: int) -> int:
    gap = _WHITESPACE.match(text, position)
    return gap.end() if gap else position
