"""A row's cast, and its place in its film: what tells a metric who a name or a pronoun stands for."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache

from ..errors import InputError

# A dataset's columns, or a file's, that say where a row is.
PLACE_COLUMNS = ("start", "video_start", "video_id", "video_path")

_CREDIT = re.compile(r"(.*?) ?\([^()]*\)")


@lru_cache(1024)  # all rows of a film have the same one
def characters_in(context: str) -> tuple[str, ...]:
    """From lines of `Character (Actor)`. Any other text, such as the context of a film without a cast, gives none."""
    credits = [_CREDIT.fullmatch(line) for line in context.splitlines()]
    return tuple(credit[1] for credit in credits if credit and credit[1]) if all(credits) else ()


def place_in_film(row: Mapping[str, object], where: str) -> tuple[str | None, float | None]:
    """The video that the row's time counts in, or None for the whole film, and that time."""
    if row.get("start") not in (None, ""):
        return None, _seconds(row["start"], where)
    if row.get("video_start") not in (None, ""):
        video = row.get("video_id") or row.get("video_path")
        return str(video) if video else None, _seconds(row["video_start"], where)
    return None, None


def _seconds(value: object, where: str) -> float:
    try:
        seconds = float(str(value))
    except ValueError:
        seconds = math.nan
    if not math.isfinite(seconds):
        raise InputError(f"{where}: the start {value!r:.50} is not a number of seconds. Mend that item.")
    return seconds
