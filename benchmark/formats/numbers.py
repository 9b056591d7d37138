"""Numbers and times in a cell, as people and spreadsheets write them. The caller adds the place to an error."""

import math
import re

from ..errors import InputError
from ..text.clock import clock_seconds

_CLOCK = re.compile(r"(?:\d{1,4}:)?\d{1,4}:[0-5]?\d(?:[.,]\d{1,9})?")  # no time code, whose last field counts frames
_GROUPED_DIGITS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"-?\d*,\d+")


def shows_decimal_comma(value: object) -> bool:
    """True for `1,5`, and not for `1,500`, whose comma may part thousands."""
    spelled = str(value).strip()
    return bool(_DECIMAL_COMMA.fullmatch(spelled)) and not _GROUPED_DIGITS.fullmatch(spelled)


def number(value: object, *, decimal_comma: bool) -> float:
    """`decimal_comma` says that other numbers of the table show one."""
    spelled = str(value).strip().replace("\N{MINUS SIGN}", "-")
    if _DECIMAL_COMMA.fullmatch(spelled):
        if not decimal_comma and not shows_decimal_comma(spelled):
            raise InputError(f"the comma in {spelled} could part thousands or decimals. Write decimals with a point.")
        spelled = spelled.replace(",", ".")
    elif _GROUPED_DIGITS.fullmatch(spelled):
        spelled = spelled.replace(",", "")
    try:
        found = float(spelled)
    except ValueError:
        found = math.nan
    if not math.isfinite(found):
        raise InputError(f"{value!r:.40} is not a number. Write it like 83.5.")
    return found


def seconds(value: object, *, decimal_comma: bool) -> float:
    """From seconds, or from a clock's minutes:seconds or hours:minutes:seconds."""
    spelled = str(value).strip()
    if _CLOCK.fullmatch(spelled):
        return round(clock_seconds(spelled), 6)
    if not re.fullmatch(r"\d[\d.,]*(?:[eE][-+]?\d+)? ?s?|[.,]\d+", spelled):
        raise InputError(f"{spelled!r:.40} is not a time. Give seconds from the video's start, like 83.5 or 0:01:23.5.")
    return number(spelled.rstrip(" s"), decimal_comma=decimal_comma)
