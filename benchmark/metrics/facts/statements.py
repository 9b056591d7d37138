"""A text as statements, the units that are judged: its sentences, whatever their case and spacing.

The rules here are part of the score's version, which is why they are not those of `text.words`.
"""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ...text.words import fold

MAX_WORDS = 60  # a longer sentence is cut into equal parts, so that the models see all of it

# Many systems write tokenized text, which must score as the same text typed by a person does.
_RESPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"-l[rsc]b-", "("),
        (r"-r[rsc]b-", ")"),
        (r"[‘’`]", "'"),
        (r"''|[\"“”]", " "),
        (r"\s+", " "),
        (r" (?=[.,;:!?%)](?!\d)|n't\b|'(?:s|m|d|re|ve|ll)\b)", ""),
        (r"(?<=[($£€]) ", ""),
    )
]
_WORD = re.compile(r"\d+(?:[.,]\d+)+|(?:[^\W\d_]\.){2,}|[^\W_]+(?:'[^\W_]+)?|%")
_SENTENCE_END = re.compile(r"[.!?][')]* ")
_ABBREVIATIONS = frozenset(
    """capt co col corp dr gen gov inc jr lt ltd mr mrs ms mt prof rep rev sen sgt sr st vs
    jan feb aug sept oct nov dec""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Statement:
    text: str  # in its writer's case, for people to read
    spans: tuple[tuple[int, int], ...]  # of its words

    @property
    def sentence(self) -> str:
        """With one full stop at its end, whatever its writer put there."""
        return self.text.rstrip(" .,;:!?") + "."

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Without case, accents or the periods of an abbreviation."""
        words = (fold(self.text[start:end]) for start, end in self.spans)
        return tuple(word.replace(".", "") if word.endswith(".") else word for word in words)

    @property
    def trigrams(self) -> set[tuple[str, ...]]:
        return {self.words[start : start + 3] for start in range(len(self.words) - 2)}


def statements(text: str) -> list[Statement]:
    text = unicodedata.normalize("NFKC", text).encode(errors="replace").decode()  # tokenizers refuse a lone surrogate
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return [part for sentence in _sentences(text) for part in _parts(sentence)]


def word_spans(text: str) -> list[tuple[int, int]]:
    return [word.span() for word in _WORD.finditer(text)]


def _sentences(text: str) -> list[str]:
    starts = [0]
    for word in _WORD.finditer(text):
        end = _SENTENCE_END.match(text, word.end())
        is_initial = len(word[0]) == 1 and word[0].isalpha()
        if end and not (end[0] == ". " and (is_initial or word[0].lower() in _ABBREVIATIONS)):
            starts.append(end.end())
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def _parts(sentence: str) -> list[Statement]:
    starts = [word.start() for word in _WORD.finditer(sentence)]
    if not starts:
        return []
    size = math.ceil(len(starts) / math.ceil(len(starts) / MAX_WORDS))
    parts = (sentence[start:end].strip() for start, end in pairwise([0, *starts[size::size], len(sentence)]))
    return [Statement(part, tuple(word_spans(part))) for part in parts]
