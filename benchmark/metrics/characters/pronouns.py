"""Who a reference's "he" or "she" is: the latest person who fits, and of one sentence's people the first.

So simple a rule suits audio description, which is written to be understood at one hearing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .cast import Cast, Character, Mention
from .tables import EITHER, PRONOUNS, person_nouns
from .words import Word, is_possessive, words_of

_REMEMBERED = 6  # people


@dataclass(frozen=True)
class Pronoun:
    """One that stands for a character whom its own text does not name."""

    character: Character
    word: str
    is_possessive: bool


class Person(NamedTuple):
    """Someone whom a pronoun can point back to."""

    character: Character | None  # None for "a waiter"
    gender: str

    def can_be(self, gender: str) -> bool:
        return self.gender in (gender, EITHER)


def resolve(text: str, cast: Cast, earlier: Sequence[Person]) -> tuple[list[Pronoun], list[Person]]:
    """The text's first pronoun of each gender, where it points back, and then the people in mind after the text.

    `earlier` are those in mind before it, the likeliest first.
    """
    words = words_of(text)
    mentions = cast.mentions(text)
    present = {mention.character for mention in mentions}
    people: list[Person] = []
    pronouns = []
    seen_genders = set()
    for at, word in enumerate(words):
        gender = PRONOUNS.get(word.text)
        if person := _person_at(word, mentions):
            people.append(person)
        elif gender and gender not in seen_genders:
            seen_genders.add(gender)
            if _points_back(words, at, people):
                candidates = (one.character for one in earlier if one.can_be(gender) and one.character not in present)
                referent = next(candidates, None)
                people.append(Person(referent, gender))
                if referent:
                    present.add(referent)
                    pronouns.append(Pronoun(referent, word.text, is_possessive(words, at)))
    absent = [one for one in earlier if one.character not in present]
    return pronouns, list(dict.fromkeys([*people, *absent]))[:_REMEMBERED]


def _points_back(words: Sequence[Word], at: int, people: Sequence[Person]) -> bool:
    """Whether the pronoun is someone other than the `people` who stand before it in its text."""
    word = words[at].text
    if word.endswith("self"):
        return False
    if is_possessive(words, at):
        if at > 0 and not people:
            return False  # in "Tam lifts his hat" it is the subject's, even if the cast does not have Tam
    elif word in ("him", "her"):
        return True  # an object is never the subject
    return not any(person.can_be(PRONOUNS[word]) for person in people)


def _person_at(word: Word, mentions: Sequence[Mention]) -> Person | None:
    for mention in mentions:
        if mention.start <= word.start < mention.end:
            return Person(mention.character, mention.character.gender)
    gender = person_nouns().get(word.text)
    return Person(None, gender) if gender else None
