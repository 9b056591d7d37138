"""What each word of a statement is about, to say what kind of error an unsupported one is. No score depends on it."""

import re
from collections.abc import Container, Sequence
from typing import Literal

from ...knowledge.matching.tables import place_named
from ...text.words import STOP_WORDS
from ..characters.tables import PRONOUNS, person_nouns
from .statements import Statement
from .vocabulary import vocabulary

Kind = Literal["person", "action", "object", "place", "number"]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NUMBERS = _words(
    """one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty dozen dozens
    hundred hundreds thousand thousands million millions billion half twice several many first second third %"""
)
_PEOPLE = _words("they them people men women children ladies crowd audience team group couple family police")
_PLACES = _words(
    """airport aisle alley apartment area arena attic backyard balcony bar barn basement bathroom beach bedroom bridge
    building cabin cafe cave church city classroom cliff corridor country course court courtyard deck desert
    downstairs driveway elevator farm field floor forest garage garden grass ground gym gymnasium hall hallway harbor
    harbour highway hill home hospital hotel house indoors island jungle kitchen lake lane lawn library lobby market
    mountain ocean office outdoors park path pier pit platform playground pool porch prison restaurant ring rink river
    road roof rooftop room school sea shop shore sidewalk slope stadium stage station store street studio town track
    trail tunnel upstairs village warehouse water woods yard"""
)
_DETERMINERS = _words("a an the his her its their my your our this these those some another each every no other")
_BEFORE_VERB = _words(
    "he she it they we i you who that which is are was were be been being not to then while can could will would"
)
_BEFORE_CLAUSE = _words("and as but while when")
_BEFORE_PLACE = _words("in into inside outside near across through")
_PARTICIPLES = _words("seen shown thrown taken given held done driven drawn blown worn")
_INFLECTION = re.compile(r"(?<=\w\w)(?:ing|ed|es|s)$")
_MIN_VERB_SHARE = 0.03  # of a word's uses that are its form in -ing


def kinds_of(statement: Statement) -> list[Kind | None]:
    """None for a function word. An adjective has the kind of its noun."""
    words = [word.removesuffix("'s") for word in statement.words]
    kinds: list[Kind | None] = []
    for at in range(len(words)):
        kinds.append(_kind(statement.words[:at], kinds, words[at], is_character=statement.is_edited(at)))
    for at in reversed(range(len(words) - 1)):
        is_modifier = kinds[at] in ("object", "place") and words[at] == statement.words[at]
        has_noun = kinds[at + 1] in ("object", "place") or _is_among(words[at + 1], person_nouns())
        if is_modifier and has_noun:
            kinds[at] = kinds[at + 1]
    return kinds


def _kind(before: Sequence[str], kinds: Sequence[Kind | None], word: str, *, is_character: bool) -> Kind | None:
    if is_character or word in PRONOUNS or word in _PEOPLE or _is_among(word, person_nouns()):
        return "person"
    if word in _NUMBERS or word[0].isdigit():
        return "number"
    if word in STOP_WORDS:
        return None
    if _is_verb(before, kinds, word):
        return "action"
    if _is_among(word, _PLACES) or place_named((word,)):
        return "place"
    is_name = vocabulary().is_name(word) or not (before or vocabulary().frequency(word))
    if is_name and not (before and before[-1] in _DETERMINERS):
        return "place" if before and before[-1] in _BEFORE_PLACE else "person"
    return "object"


def _is_among(word: str, nouns: Container[str]) -> bool:
    return word in nouns or word.removesuffix("s") in nouns


def _is_verb(before: Sequence[str], kinds: Sequence[Kind | None], word: str) -> bool:
    """Or an adverb. Most verbs are nouns too, so the word before decides."""
    previous = before[-1] if before else ""
    if previous in _DETERMINERS or previous.endswith("'s") or (kinds and kinds[-1] == "number"):
        return False
    if word.endswith("ly") or previous.endswith("ly") or word in _PARTICIPLES:
        return True
    if kinds and kinds[-1] == "person" and previous not in PRONOUNS and word.endswith("s"):
        return True  # however rare
    if not _can_be_verb(word):
        return False
    if previous in _BEFORE_VERB or word.endswith(("ing", "ed")):
        return True
    if previous == "and":  # "rises and walks", but "cups and plates"
        verbs = [earlier for earlier, kind in zip(before, kinds, strict=True) if kind == "action"]
        return bool(verbs) and (word.endswith("s") or not verbs[-1].endswith("s"))
    if not before or kinds[-1] in (None, "action"):
        return False
    # A verb agrees with its subject, and a clause has one: "a dog runs" and "dogs run", but "runs past tennis balls".
    start = max((at for at, earlier in enumerate(before) if earlier in _BEFORE_CLAUSE), default=0)
    is_plural = previous.endswith("s") or previous in _PEOPLE
    return kinds[-1] == "person" or ("action" not in kinds[start:] and is_plural != word.endswith("s"))


def _can_be_verb(word: str) -> bool:
    stem = _INFLECTION.sub("", word)
    frequency = vocabulary().frequency
    gerunds = {f"{stem}ing", f"{stem.removesuffix('e')}ing", f"{stem}{stem[-1]}ing", f"{stem.removesuffix('i')}ying"}
    return sum(map(frequency, gerunds)) > _MIN_VERB_SHARE * (frequency(stem) + frequency(f"{stem}e"))
