"""Days, however they are spelled."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime

from dateutil import parser

from ...benchmark.errors import InputError


def has_no_value(value: object) -> bool:
    return str(value).strip().lower() in ("", "na", "n/a", "nan", "none", "null")


def read_day(value: object) -> date | None:
    """None where there is no date. The day is the one written, whatever time zone follows it."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    if has_no_value(value):
        return None
    text = str(value).strip().removesuffix(".0")
    if re.fullmatch(r"\d{9,10}|\d{12,13}", text) and not re.fullmatch(r"(19|20)\d{10}", text):
        return datetime.fromtimestamp(int(text) / (1000 if len(text) > 10 else 1), UTC).date()
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    # Every reading must agree: a missing part would be filled differently, and 01/02 turned round.
    readings = ((datetime(2000, 1, 1), False), (datetime(2004, 3, 3), not re.match(r"\d{4}", text)))
    try:
        first, second = (parser.parse(text[:100], default=d, dayfirst=f, ignoretz=True).date() for d, f in readings)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{text!r:.50} is not a date. Write it as YYYY-MM-DD.") from error
    if first != second:
        raise InputError(f"the date {text!r:.50} is ambiguous or incomplete. Write it as YYYY-MM-DD.")
    return first
