"""A row's cast, and its place in its film: what tells a metric who a name or a pronoun stands for."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ..errors import InputError
from ..text.clock import clock_seconds
from .cells import is_missing, list_in_cell

# A dataset's columns, or a file's, that say where a row is.
PLACE_COLUMNS = ("start", "video_start", "video_id", "video_path")

_CREDIT = re.compile(r"(.*?) ?\([^()]*\)")


@lru_cache(1024)  # all rows of a film have the same one
def characters_in(context: str) -> tuple[str, ...]:
    """From lines of `Character (Actor)`. Any other text, such as the context of a film without a cast, gives none."""
    credits = [_CREDIT.fullmatch(line) for line in context.splitlines()]
    return tuple(credit[1] for credit in credits if credit and credit[1]) if all(credits) else ()


def listed_cast(value: object, where: str) -> tuple[str, ...]:
    """From a list, or from a cell in which people part the characters with one of several signs."""
    if is_missing(value):
        return ()
    listed: Sequence[object] | None = list_in_cell(value, where)
    if listed is None:
        text = str(value)
        listed = text.split(next((sign for sign in ";|\n" if sign in text), ","))
    if not all(isinstance(credit, str) for credit in listed):
        raise InputError(
            f"{where}: cast must be a list of the characters' names. Mend that item, or rename the column."
        )
    return tuple(credit for text in map(str, listed) if (credit := " ".join(text.split())))


def place_in_film(row: Mapping[str, object], where: str) -> tuple[str | None, float | None]:
    """The video that the row's time counts in, or None for the whole film, and that time."""
    if not is_missing(row.get("start")):
        return None, _seconds(row["start"], where)
    if not is_missing(row.get("video_start")):
        video = row.get("video_id") or row.get("video_path")
        return str(video) if video else None, _seconds(row["video_start"], where)
    return None, None


def _seconds(value: object, where: str) -> float:
    text = str(value).strip()
    try:
        seconds = clock_seconds(text) if ":" in text else float(text.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not math.isfinite(seconds):
        raise InputError(f"{where}: the start {value!r:.50} is not a time. Give seconds, or a clock's 1:02:03.5.")
    return seconds
