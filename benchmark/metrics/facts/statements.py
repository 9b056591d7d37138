"""A text as statements, the units that are judged: its sentences, whatever their case and spacing.

The rules here are part of the score's version, which is why they are not those of `text.words`.
"""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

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


class Edit(NamedTuple):
    """A part of a statement, and the text that takes its place."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, order=True)
class Statement:
    original: str  # in its writer's words and case, for people to read
    edits: tuple[Edit, ...] = ()  # in order; each gives a character's usual name

    @cached_property
    def text(self) -> str:
        """What is judged."""
        text = self.original
        for start, end, new in reversed(self.edits):
            text = text[:start] + new + text[end:]
        return text

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Of the words of `text`."""
        return word_spans(self.text)

    @cached_property
    def original_spans(self) -> list[tuple[int, int]]:
        """What each word stands for in `original`."""
        spans = []
        for start, end in self.spans:
            for edit in self.edits:
                new_end = edit.start + len(edit.text)
                growth = new_end - edit.end
                start = start - growth if start >= new_end else min(start, edit.start)
                end = end if end <= edit.start else max(end - growth, edit.end)
            spans.append((start, end))
        return spans

    def is_edited(self, word: int) -> bool:
        return any(edit.start <= self.original_spans[word][0] < edit.end for edit in self.edits)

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


Statements = tuple[Statement, ...]


def statements(text: str) -> Statements:
    text = unicodedata.normalize("NFKC", text).encode(errors="replace").decode()  # tokenizers refuse a lone surrogate
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return tuple(part for sentence in _sentences(text) for part in _parts(sentence))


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
    return [Statement(part) for part in parts]
