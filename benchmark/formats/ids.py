"""Ids that pandas or a spreadsheet has respelled, which still match, and those that it has destroyed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Set

from ..errors import InputError, first_few
from .cells import SPREADSHEET_ERROR, as_id

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DESTROYED = (
    (SPREADSHEET_ERROR, "a spreadsheet's error, which it shows for an id that begins with - or ="),
    (re.compile(r"\d[.,]\d{1,5}[Ee]\+\d+|\dE\+\d+"), "a long number that a spreadsheet has rounded"),
    (re.compile(rf"\d\d?-{_MONTH}|{_MONTH}-\d\d"), "a date, which a spreadsheet makes of an id such as 3-1"),
    (re.compile("nan|NaN|<NA>"), "pandas' word for a missing value"),
)
_ANY_DESTROYED = re.compile("|".join(pattern.pattern for pattern, _ in _DESTROYED))
_WHOLE_NUMBER = re.compile(r"0*(\d+?)(?:[.,]00?)?")
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:,\d{3})+")
_COUNTED = re.compile(r"(\D*)(\d{1,9})(?:\.0)?")  # such as 7 or video007
# What a spreadsheet takes for a date, a time, a formula or a number, and so writes in another way.
_FRAGILE = re.compile(rf"\d+(?:[-/:.]\d+)+|\d+[Ee]\d+|\d{{16,}}|[-+=].+|(?i:{_MONTH}[a-z]*-?\d\d?)")
_EXACT_FLOATS = 2**53


def intact_id(value: object, where: str) -> str:
    """Refuses an id that no longer tells its clip from others."""
    key = as_id(value, where)
    cause = None
    if isinstance(value, float) and abs(value) > _EXACT_FLOATS:
        cause = "a long number that was rounded when it became a float"
    elif _ANY_DESTROYED.fullmatch(key):
        cause = next(cause for pattern, cause in _DESTROYED if pattern.fullmatch(key))
    if cause:
        raise InputError(f"{where} has the id {key!r}, {cause}. Write the file again, with its ids kept as text.")
    return key


def respellings(ids: Iterable[str], known: Set[str]) -> dict[str, str]:
    """For each id that is one of `known` in another spelling, such as 41.0 for 41 or 7 for 007, that one."""
    unknown = [key for key in ids if key not in known]
    if not unknown:
        return {}
    counts = Counter(map(_bare, known))
    by_bare = {bare: key for key in known if counts[bare := _bare(key)] == 1}
    return {key: by_bare[bare] for key in unknown if (bare := _bare(key)) in by_bare}


def _bare(key: str) -> str:
    key = unicodedata.normalize("NFC", key).lstrip("'=").strip('"')  # a spreadsheet's marks of a text and a formula
    if _GROUPED_DIGITS.fullmatch(key):
        key = key.replace(",", "")
    number = _WHOLE_NUMBER.fullmatch(key) if len(key) < 40 else None
    return number[1] if number else key.lower()


def refuse_changed_ids(ids: Set[str], known: Set[str], label: str, source: str) -> None:
    """For a file that has unknown ids in place of known ones. Leaving both out would give a wrong number."""
    extra, missing = sorted(ids - known), sorted(known - ids)
    if _is_shifted(extra, missing, known):
        raise InputError(
            f"{label} has {first_few(extra)} and lacks {first_few(missing[:2])}, so it seems to count from another "
            f"number than {source}, and each caption would meet its neighbour's references. Give both the same ids."
        )
    if len(extra) == len(fragile := list(filter(_FRAGILE.fullmatch, missing))):
        raise InputError(
            f"{label} has {first_few(extra)} and lacks {first_few(fragile)}, which a spreadsheet takes for a date, a "
            "number or a formula, and changes. Write the file again, with its ids kept as text. Take out any rows "
            "that are of other items."
        )


def _is_shifted(extra: list[str], missing: list[str], known: Set[str]) -> bool:
    """Whether they count from 0, 1 or 2, as a spreadsheet's rows do, and the known ones from another of those."""
    counted = {key: (found[1], int(found[2])) for key in (*known, *extra) if (found := _COUNTED.fullmatch(key))}
    if len(counted) < len(known) + len(extra) or len({name for name, _ in counted.values()}) > 1 or len(extra) > 2:
        return False
    ours, beyond, lost = (sorted(counted[key][1] for key in keys) for keys in (known, extra, missing))
    if ours[0] > 2 or ours != list(range(ours[0], ours[0] + len(ours))):
        return False
    shift = len(extra)
    is_later = beyond[-1] == ours[-1] + shift and lost[:shift] == ours[:shift]
    return is_later or (beyond[0] == ours[0] - shift and lost[-shift:] == ours[-shift:])
