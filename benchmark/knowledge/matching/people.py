"""Whether two names can be one person's."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ..subtypes import subtype_of
from .base import Fact, Words
from .heads import BEFORE_NAMES, SURNAMES_FIRST
from .spelling import ARABIC_ARTICLES
from .tables import genders, office_holders, usual_given_name, usual_spelling

GENDER_OF_TITLE = {
    **dict.fromkeys(("mr", "sir", "lord", "king", "prince", "monsieur", "uncle", "father"), "male"),
    **dict.fromkeys(("mrs", "ms", "miss", "lady", "dame", "queen", "princess", "madam", "madame", "mme"), "female"),
    "aunt": "female",
}
_TITLES = BEFORE_NAMES | {"first", "former", "dame", "justice", "brigadier", "commander", "commodore"}
# The subtypes of which a person has one at a time. A president may also be called a leader or a candidate.
_OFFICES = frozenset(("President", "Premier", "Minister", "Legislator", "Governor", "Mayor", "Judge"))
_REGNAL_NUMBER = re.compile(r"(?!xi$)x{0,2}(?:ix|iv|v?i{1,3}|v)")  # Xi is more often a name


@dataclass(frozen=True)
class Person:
    words: Words  # without titles
    number: str | None  # the "II" of Elizabeth II
    office: str | None
    stated_gender: str | None  # by a title

    @property
    def surname(self) -> str:
        return usual_spelling(self.words[-1])

    @property
    def given_names(self) -> Words:
        """The first name, or those that an office implies: "President Trump" is Donald."""
        if len(self.words) > 1:
            return self.words[:1]
        return office_holders().get((self.office or "", self.surname), ())

    @property
    def gender(self) -> str | None:
        if self.stated_gender:
            return self.stated_gender
        possible = {genders().get(name) for name in self.given_names}
        return possible.pop() if len(possible) == 1 else None

    @property
    def keys(self) -> list[str]:
        keys = [self.surname, "".join(self.words)]
        if self.words[0] in SURNAMES_FIRST:
            keys.append(self.words[0])
        return keys


@lru_cache(maxsize=1 << 16)
def person_of(fact: Fact) -> Person:
    last = len(fact.words) - 1
    start = next((at for at in range(last) if fact.words[at] not in _TITLES), last)
    titles = fact.words[:start]
    first, *rest = fact.words[start:]
    number = rest.pop() if rest and _REGNAL_NUMBER.fullmatch(rest[-1]) else None
    office = fact.office or subtype_of("PER", fact.words, range(start, start + 1))
    return Person(
        words=(first, *(word for word in rest if word not in ARABIC_ARTICLES)),  # Al Gore keeps his "Al"
        number=number,
        office=office if office in _OFFICES else None,
        stated_gender=next((GENDER_OF_TITLE[title] for title in titles if title in GENDER_OF_TITLE), fact.gender),
    )


def same_person(one: Person, other: Person) -> bool:
    if differ(one.number, other.number):
        return False
    if (one.stated_gender or other.stated_gender) and differ(one.gender, other.gender):
        return False
    short, full = sorted((one, other), key=lambda person: len(person.words))
    if len(short.words) > 1:
        return _is_fuller_name(short, full)
    if len(full.words) == 1:
        return short.surname == full.surname and not differ(short.office, full.office)
    return _is_surname(short, full)


def differ(one: str | None, other: str | None) -> bool:
    """Whether both are stated, and are not the same."""
    return one is not None and other is not None and one != other


def _is_surname(short: Person, full: Person) -> bool:
    word = short.words[0]
    if word == "".join(full.words) or (word == full.words[0] and word in SURNAMES_FIRST):
        return True
    if short.surname != full.surname:
        return False
    if not short.given_names or short.office == full.office:
        return True
    return any(_same_given_name(holder, given) for holder in short.given_names for given in full.words[:-1])


def _is_fuller_name(short: Person, full: Person) -> bool:
    """Whether `full` has the surname of `short` and, in order, its given names."""
    if "".join(short.words) == "".join(full.words):
        return True
    if short.surname != full.surname:
        return False
    rest = iter(full.words[:-1])
    return all(any(_same_given_name(word, other) for other in rest) for word in short.words[:-1])


def _same_given_name(one: str, other: str) -> bool:
    if len(one) == 1 or len(other) == 1:
        return one[0] == other[0]
    return usual_spelling(one) == usual_spelling(other) or usual_given_name(one) == usual_given_name(other)
