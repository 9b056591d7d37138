"""What is known of English names and nouns for people, from the text files beside this one."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from ...knowledge.matching.spelling import respelled
from ...knowledge.matching.tables import genders
from ...text.words import TITLES

MALE, FEMALE, EITHER = "male", "female", "either"
PRONOUNS = {
    **dict.fromkeys(("he", "him", "his", "himself"), MALE),
    **dict.fromkeys(("she", "her", "hers", "herself"), FEMALE),
}

# Each title that has two spellings, and the one that stands for both.
_TITLE_SPELLINGS = {
    "captain": "capt",
    "colonel": "col",
    "corporal": "cpl",
    "detective": "det",
    "doctor": "dr",
    "general": "gen",
    "lieutenant": "lt",
    "madam": "mme",
    "madame": "mme",
    "mister": "mr",
    "private": "pvt",
    "professor": "prof",
    "reverend": "rev",
    "sergeant": "sgt",
}


def titles_in(words: Iterable[str]) -> frozenset[str]:
    """In one spelling, so that Doctor Hale is Dr. Hale."""
    return frozenset(_TITLE_SPELLINGS.get(word, word) for word in words) & TITLES


@cache
def person_nouns() -> dict[str, str]:
    """The gender that each one states."""
    nouns: dict[str, str] = {}
    gender = EITHER
    for line in _lines("people.txt"):
        if line.startswith("= "):
            gender = line.removeprefix("= ")
        else:
            nouns |= dict.fromkeys(line.split(), gender)
    return nouns


def is_given_name(word: str) -> bool:
    return word in genders() or word in _full_forms()


def name_keys(word: str) -> set[str]:
    """Two forms of one name share a key: "Bob" and "Robert", or "Siena" and "Sienna"."""
    return _full_forms().get(word) or {word if word in genders() else respelled(word)}


@cache
def _full_forms() -> dict[str, set[str]]:
    forms = defaultdict(set)
    for names in map(str.split, _lines("nicknames.txt")):
        for name in names:
            forms[name].add(names[0])
    return dict(forms)


def _lines(file_name: str) -> list[str]:
    lines = files(__package__).joinpath(file_name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
