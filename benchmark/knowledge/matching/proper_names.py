"""Whether two names can be those of one place, organisation or other thing that is no person."""

from dataclasses import dataclass
from functools import lru_cache

from .base import Words
from .people import differ
from .spelling import ARABIC_ARTICLES
from .tables import LONGEST_PLACE, place_named, thing_named, usual_spelling

# Last words that say what kind of thing it is, and that writers add or leave out at will.
_KINDS = frozenset(
    """ag co company corp corporation fc inc llc ltd plc party
    county district governorate oblast prefecture province region""".split()  # noqa: SIM905
)
# "Ministry of Defence" is the "Defence Ministry". With other words, the order matters: Washington has two universities.
_INSTITUTIONS = frozenset("army department embassy government ministry navy parliament".split())  # noqa: SIM905
_NOT_IN_ACRONYMS = frozenset("and de for in of on to".split())  # noqa: SIM905
_ACRONYM_LETTERS = range(2, 8)


@dataclass(frozen=True)
class ProperName:
    place: str | None  # whose it is: the "US" of "US Congress"
    spellings: frozenset[str]  # of the rest; two names that share one are the same
    acronym: str | None  # the name itself, if it could be an acronym
    initials: frozenset[str]  # the acronyms that it could have

    @property
    def keys(self) -> list[str]:
        keys = sorted(self.spellings | self.initials)
        return [*keys, self.acronym] if self.acronym else keys


@lru_cache(maxsize=1 << 16)
def proper_name_of(written: Words) -> ProperName:
    written = tuple(word for word in written if word not in ARABIC_ARTICLES) or written
    words = written
    place = None
    if not thing_named(words):
        words = _in_usual_order(_without_kind(words))
    if not thing_named(words):
        place, words = _without_place(words)
    initials = _initials(written) | _initials(words) | _initials(_without_place(written)[1])
    if known := thing_named(words):
        return ProperName(place=place, spellings=frozenset([known]), acronym=None, initials=initials)
    joined = "".join(words)
    is_one_word = len(words) == 1 or len(joined) == len(words)  # "FBI" or "F.B.I."
    return ProperName(
        place=place,
        spellings=frozenset([joined, " ".join(map(usual_spelling, words))]),
        acronym=joined if is_one_word and len(joined) in _ACRONYM_LETTERS else None,
        initials=initials,
    )


def same_proper_name(one: ProperName, other: ProperName) -> bool:
    if differ(one.place, other.place):
        return False
    if one.spellings & other.spellings:
        return True
    return one.acronym in other.initials or other.acronym in one.initials


def _without_kind(words: Words) -> Words:
    while len(words) > 1 and words[-1] in _KINDS:
        words = words[:-1]
    return words


def _in_usual_order(words: Words) -> Words:
    for at in range(len(words) - 2):
        if words[at] in _INSTITUTIONS and words[at + 1] == "of":
            return (*words[:at], *words[at + 2 :], words[at])
    return words


def _without_place(words: Words) -> tuple[str | None, Words]:
    """The place that a longer name starts with, if any, and the rest of the name."""
    for end in range(min(LONGEST_PLACE, len(words) - 1), 0, -1):
        if place := place_named(words[:end]):
            return place, words[end:]
    return None, words


def _initials(words: Words) -> frozenset[str]:
    if all(len(word) == 1 for word in words) or len(words) == 1:
        return frozenset()
    content = [word for word in words if word not in _NOT_IN_ACRONYMS]
    forms = [
        "".join(word[0] for word in words),
        "".join(word[0] for word in words if word != "and"),
        "".join(word[0] for word in content),
        "".join(word if len(word) == 2 else word[0] for word in content),  # US Geological Survey
    ]
    if len(words) == 2 and words[1] in _INSTITUTIONS:
        forms.append(f"{words[1][0]}o{words[0][0]}")  # the Justice Department is the DoJ
    return frozenset(forms)
