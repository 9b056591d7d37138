"""A text's words as names are looked for among them. Many systems write no capitals, so a caption's are not read."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...text.words import STOP_WORDS, TITLES, fold

_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])"  # with accents, and the vowel signs of Indic scripts
_NAME = rf"(?:[^\W\d_]\.){{2,}}|{_LETTER}+(?:['’](?!(?:s|ll)\b){_LETTER}{{2,}})?"  # T.J. and O'Neil are one word each
_WORD = re.compile(rf"({_NAME})( ?['’`]s\b|(?<=s)['’](?= ))?", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?:\n\"“]")


class Word(NamedTuple):
    text: str  # folded, without periods or the possessive
    start: int
    end: int  # before the possessive
    is_possessive: bool
    is_joined: bool  # to the word before it, as the words of one name are


@lru_cache(1 << 14)  # the cast, the pronouns and the statements each read a film's texts
def words_of(text: str) -> tuple[Word, ...]:
    words: list[Word] = []
    for match in _WORD.finditer(text):
        is_joined = False
        if words and not words[-1].is_possessive:
            gap = text[words[-1].end : match.start()].strip(" '\"‘’“”")
            is_abbreviation = words[-1].text in TITLES or len(words[-1].text) == 1
            is_joined = gap in ("", "-") or (gap == "." and is_abbreviation)
        folded = fold(match[1]).replace(".", "").replace("’", "'")
        words.append(Word(folded, *match.span(1), is_possessive=bool(match[2]), is_joined=is_joined))
    return tuple(words)


def is_possessive(words: Sequence[Word], at: int) -> bool:
    """Of a pronoun: "his", or "her" before a noun."""
    has_noun = at + 1 < len(words) and words[at + 1].is_joined and words[at + 1].text not in STOP_WORDS - {"back"}
    return words[at].text == "his" or (words[at].text == "her" and has_noun)


def has_case(text: str) -> bool:
    return not (text.islower() or text.isupper())


def by_case(texts: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    """How often the texts write each word in lower case, and how often with a capital within a sentence."""
    lower: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    for text in filter(has_case, texts):
        previous_end = None
        for word in words_of(text):
            if text[word.start].islower():
                lower[word.text] += 1
            elif word.is_joined or not (previous_end is None or _SENTENCE_END.search(text, previous_end, word.start)):
                capitalised[word.text] += 1
            previous_end = word.end
    return lower, capitalised
