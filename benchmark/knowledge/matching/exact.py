"""The paper's matching (Whitehead 4.2): a name or a triple is right only if the reference has that very one."""

from ..words import words_of
from .base import Fact, Matching, Words


class ExactMatching(Matching):
    """Case, accents, punctuation and spacing still make no difference, since many systems do not write them."""

    def words(self, text: str) -> Words:
        return tuple(word.text for word in words_of(text) if word.text[0].isalnum() or word.text == "#")

    def same(self, one: Fact, other: Fact) -> bool:
        return one.words == other.words

    def keys(self, fact: Fact) -> list[str]:
        return [" ".join(fact.words)]
