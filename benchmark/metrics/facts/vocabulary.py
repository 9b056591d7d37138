"""How common each word is, and its usual letter case. Both come from a word list, so a writer's case changes nothing.

The list is the entailment model's tokenizer, which holds the log frequency of each of its 128,000 pieces.
"""

import json
import math
import re
from collections import defaultdict
from functools import cache

from .downloads import ENTAILMENT

_LETTERS = re.compile(r"(?<![\w'])[^\W\d_]+")
# After an article, "us" and "who" cannot be the pronouns that they usually are.
_ACRONYM_AFTER_ARTICLE = re.compile(r"(?<=\bthe )(?:us|un|who)\b(?!-)")


class Vocabulary:
    def __init__(self, pieces: list[tuple[str, float]]) -> None:
        self._spellings: dict[str, str] = {}
        self._frequencies: dict[str, float] = defaultdict(float)
        for piece, log_frequency in sorted(pieces, key=lambda entry: entry[1]):  # the commonest spelling comes last
            if piece.startswith("▁"):  # it begins a word
                word = piece[1:].lower()
                self._spellings[word] = piece[1:]
                self._frequencies[word] += math.exp(log_frequency)

    def frequency(self, word: str) -> float:
        """The word's share of running text."""
        return self._frequencies.get(word, 0)

    def is_name_or_number(self, word: str) -> bool:
        """A word too rare for the list counts as a name."""
        return not self._spellings.get(word.removesuffix("'s"), "").islower()

    def is_name(self, word: str) -> bool:
        return self._spellings.get(word, "").istitle()

    def in_usual_case(self, text: str) -> str:
        text = _LETTERS.sub(lambda word: self._spellings.get(word[0], word[0]), text.lower())
        text = _ACRONYM_AFTER_ARTICLE.sub(lambda word: word[0].upper(), text)
        return text[:1].upper() + text[1:]


@cache
def vocabulary() -> Vocabulary:
    tokenizer = json.loads(ENTAILMENT.file("tokenizer.json").read_bytes())
    return Vocabulary(tokenizer["model"]["vocab"])
