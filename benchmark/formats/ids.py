"""Ids that pandas or a spreadsheet has respelled, which still match, and those that it has destroyed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Set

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
    key = unicodedata.normalize("NFC", key).lstrip("'=")  # a spreadsheet's marks of a text and of a formula
    if _GROUPED_DIGITS.fullmatch(key):
        key = key.replace(",", "")
    number = _WHOLE_NUMBER.fullmatch(key) if len(key) < 40 else None
    return number[1] if number else key


def refuse_shifted_ids(ids: Collection[str], known: Set[str], label: str, source: str) -> None:
    """Where one file counts from 0 and the other from 1, all ids but one match, and all of them wrongly."""
    first = 0 if "0" in known else 1
    if known != {str(number) for number in range(first, first + len(known))}:
        return
    beyond, lost = (len(known), 0) if first == 0 else (0, len(known))
    if [key for key in ids if key not in known] == [str(beyond)] and str(lost) not in ids:
        raise InputError(
            f"{label} seems to count its rows from {1 - first}, and {source} from {first}, so each caption would meet "
            f"its neighbour's references. Give both the same ids, such as {first_few(sorted(known, key=int))}."
        )
