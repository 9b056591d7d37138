"""Whether two arguments that are not simply names, such as "the Syrian army", can be one thing."""

from dataclasses import dataclass
from functools import lru_cache

from .base import Words
from .heads import head_end
from .tables import LONGEST_PLACE, place_named, thing_named

# Words that count or point, and so do not tell one thing from another.
_DETERMINERS = frozenset(
    """# a all an another any both dozen each eight few five four her his hundred its many more my nine one other our
    seven several six some ten that their these this those thousand three two your""".split()  # noqa: SIM905
)
_SINGULARS = {"men": "man", "women": "woman", "children": "child", "people": "person", "gunmen": "gunman"}


@dataclass(frozen=True)
class Phrase:
    head: str
    modifiers: frozenset[str]


@lru_cache(maxsize=1 << 16)
def phrase_of(words: Words) -> Phrase:
    if known := thing_named(words):
        return Phrase(known, frozenset())
    end = head_end(words)
    *before, head = _units(words[:end])
    modifiers = {_usual_form(unit) for unit in before if not _counts_or_points(unit)}
    # Of what follows the head, only a place tells things apart reliably: "the army of Syria".
    modifiers.update(filter(None, map(place_named, _units(words[end:]))))
    return Phrase(_usual_form(head), frozenset(modifiers))


def says_more(one: Phrase, other: Phrase) -> bool:
    """Whether `one` says all that `other` does: "Syrian army" and "army", but not "Syrian army" and "Turkish army"."""
    return one.head == other.head and one.modifiers >= other.modifiers


def _units(words: Words) -> list[Words]:
    """Single words, except that a known name such as "north korean" stays together."""
    units = []
    start = 0
    while start < len(words):
        ends = range(min(start + LONGEST_PLACE, len(words)), start + 1, -1)
        end = next((end for end in ends if thing_named(words[start:end])), start + 1)
        units.append(words[start:end])
        start = end
    return units


def _counts_or_points(unit: Words) -> bool:
    return len(unit) == 1 and (unit[0] in _DETERMINERS or unit[0].isdigit())


def _usual_form(unit: Words) -> str:
    if known := thing_named(unit):
        return known
    (word,) = unit
    if word.isdigit():
        return "#"
    if word.endswith("ies"):
        word = word.removesuffix("ies") + "y"
    elif word.endswith("s") and len(word) > 3:
        word = word.removesuffix("s")
    return _SINGULARS.get(word, word)
