"""Version 2: two names or arguments match when they can stand for the same thing."""

from dataclasses import replace
from typing import Any

from ..schema import Knowledge
from .base import Fact, Matching, Words
from .people import GENDER_OF_TITLE, person_of, same_person
from .phrases import phrase_of, says_more
from .proper_names import proper_name_of, same_proper_name
from .spelling import name_words
from .tables import thing_named


class ThingMatching(Matching):
    def words(self, text: str) -> Words:
        return name_words(text)

    def mentions(self, knowledge: Knowledge, text: str) -> list[Fact]:
        """Each person comes with the office and the title that tell them from their relatives."""
        facts = super().mentions(knowledge, text)
        if not any(fact.type == "PER" for fact in facts):
            return facts
        words = name_words(text)
        position = 0
        for number, (fact, entity) in enumerate(zip(facts, knowledge["entities"], strict=True)):
            start = _find(fact.words, words, position)
            if start is not None:
                position = start + len(fact.words)
            if fact.type == "PER":
                gender = GENDER_OF_TITLE.get(words[start - 1]) if start else None
                facts[number] = replace(fact, office=entity.get("subtype"), gender=gender)
        return facts

    def same(self, one: Fact, other: Fact) -> bool:
        if one.type == "PER" or other.type == "PER":
            return _same_with_person(one, other)
        if one.type and other.type:
            return _same_name(one, other)
        if not _is_name(one) and not _is_name(other):
            phrases = phrase_of(one.words), phrase_of(other.words)
            return says_more(*phrases) or says_more(*reversed(phrases))
        # "Eastern Aleppo" is Aleppo, but a house is not the White House.
        return _same_name(one, other) or _describes(one, other) or _describes(other, one)

    def keys(self, fact: Fact) -> list[str]:
        return [*person_of(fact).keys, *proper_name_of(fact.words).keys, phrase_of(fact.words).head]

    def precedence(self, fact: Fact) -> tuple[Any, ...]:
        person = person_of(fact)
        length = len(person.words if fact.type == "PER" else fact.words)
        stated = (person.office or "~", person.stated_gender or "~")  # what is stated sorts before what is not
        return fact.type is None, -length, stated, fact.words, fact.type != "PER", fact.type or ""


def _same_with_person(one: Fact, other: Fact) -> bool:
    """At least one of the two is tagged as a person. The tagger may have missed that the other is one too."""
    if {one.type, other.type} <= {"PER", None}:
        return same_person(person_of(one), person_of(other))
    person, thing = (one, other) if one.type == "PER" else (other, one)
    if _same_name(person, thing):
        return True
    # Washington, the city, is not George Washington; nor is Mr Bank the World Bank.
    could_be_surname = thing.type != "LOC" and len(person_of(thing).words) <= len(person_of(person).words)
    return could_be_surname and same_person(person_of(person), person_of(thing))


def _same_name(one: Fact, other: Fact) -> bool:
    return same_proper_name(proper_name_of(one.words), proper_name_of(other.words))


def _is_name(fact: Fact) -> bool:
    return fact.type is not None or thing_named(fact.words) is not None


def _describes(fact: Fact, name: Fact) -> bool:
    return not _is_name(fact) and says_more(phrase_of(fact.words), phrase_of(name.words))


def _find(wanted: Words, words: Words, start: int) -> int | None:
    """Where the words next occur. Extractors give names in the order of the text."""
    return next((at for at in range(start, len(words)) if words[at : at + len(wanted)] == wanted), None)
