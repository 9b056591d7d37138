"""What version 2 knows about the world, from the text files beside this one."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files

from .base import Words
from .spelling import ARABIC_ARTICLES, name_words, respelled

LONGEST_PLACE = 6  # words
_MIN_SINGULAR = 4  # letters: "Poles" is a plural, and "ISS" is not


def place_named(words: Words) -> str | None:
    """The usual name of the place that the words, or their adjective, stand for."""
    return _look_up(_usual_names("places.txt", _joined), words)


def thing_named(words: Words) -> str | None:
    """The usual name of a known place or group."""
    return place_named(words) or _look_up(_usual_names("groups.txt", _joined), words)


def usual_spelling(word: str) -> str:
    """The same for all spellings of one word of a name. It is for comparing, not for showing."""
    spelling = respelled(word)
    usual = _usual_names("spellings.txt", _respelled).get(spelling)
    return respelled(usual.lower()) if usual else spelling


def usual_given_name(word: str) -> str:
    """As `usual_spelling`, and the same for "Bill" and "William"."""
    full_name = _usual_names("nicknames.txt", _joined).get(word, word)
    return usual_spelling(full_name.lower())


@cache
def genders() -> dict[str, str]:
    """Whether each common given name is "female" or "male"."""
    return {name: gender for gender, line in _lines("given_names.txt") for name in name_words(line)}


@cache
def office_holders() -> dict[tuple[str, str], Words]:
    """The given names of those who have held an office, by the office and the surname's usual spelling."""
    holders = {}
    for office, line in _lines("leaders.txt"):
        surname, *given_names = name_words(line)
        holders[office, usual_spelling(surname)] = tuple(given_names)
    return holders


def _look_up(table: dict[str, str], words: Words) -> str | None:
    key = _joined(words)
    if key not in table and len(key) > _MIN_SINGULAR:
        key = key.removesuffix("s")
    return table.get(key)


def _joined(words: Words) -> str:
    """Without spaces, so that "U.S." is "US" and "Viet Nam" is "Vietnam"."""
    return "".join(word for word in words if word not in ARABIC_ARTICLES)


def _respelled(words: Words) -> str:
    return respelled(_joined(words))


@cache
def _usual_names(file_name: str, key: Callable[[Words], str]) -> dict[str, str]:
    """The first name of each line, by the key of every name on that line."""
    table = {}
    for _, line in _lines(file_name):
        names = line.split(", ")
        for name in names:
            table[key(name_words(name))] = names[0]
    return table


def _lines(file_name: str) -> Iterator[tuple[str, str]]:
    """Each line of a file, after the heading ("= ...") that it stands under."""
    heading = ""
    for line in files(__package__).joinpath(file_name).read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            heading = line.removeprefix("= ")
        elif line and not line.startswith("#"):
            yield heading, line
