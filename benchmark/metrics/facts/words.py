"""Matching the words of two texts by meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import snowballstemmer
from numpy.typing import NDArray

from ...text.words import STOP_WORDS
from ..base import Array
from .models import Floats, Models
from .statements import Statement, statements
from .vocabulary import vocabulary

UNRELATED, SAME = 0.2, 0.85  # the cosines at which two words match not at all, and in full
OTHER_NAME = 0.5  # for the model, "Niger" and "Nigeria", or "6" and "16", are as close as synonyms
HALF_WEIGHT_FREQUENCY = 2e-4  # a word this common weighs half as much as a rare one
STOP_WEIGHT = 0.2
_TIE_BREAK = 1e-3  # well above rounding errors, which differ between processors, and too small to change a real choice


@dataclass(frozen=True, eq=False)
class Text:
    """A caption or a reference that has at least one word."""

    statements: Sequence[Statement]
    vectors: Floats  # words x 384, each of length 1

    @cached_property
    def words(self) -> list[str]:
        return [word for statement in self.statements for word in statement.words]

    @cached_property
    def slices(self) -> list[slice]:
        """Where each statement's words are."""
        ends = np.cumsum([len(statement.spans) for statement in self.statements]).tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    @cached_property
    def weights(self) -> Array:
        """Each word's share of the text."""
        weights = np.array([_weight(word) for word in self.words], np.float64)
        return weights / float(weights.sum())

    @cached_property
    def is_name_or_number(self) -> NDArray[np.bool_]:
        return np.array([vocabulary().is_name_or_number(word) for word in self.words])

    @cached_property
    def stems(self) -> NDArray[np.int64]:
        """As hashes, which are quick to compare."""
        return np.array([hash(_stem(word)) for word in self.words])


@dataclass(frozen=True)
class Coverage:
    """How well each word of one text is matched in another."""

    text: Text
    other: Text
    similarities: Floats  # words x the other's words
    matched: Floats  # each word's similarity to its partner

    @property
    def share(self) -> float:
        return float(self.matched @ self.text.weights)


def read(texts: Iterable[str], models: Models, *, keep: bool) -> dict[str, Text]:
    """Those of the texts that have a word."""
    parsed = {text: parts for text in texts if (parts := statements(text))}
    vectors = iter(models.word_vectors([statement for parts in parsed.values() for statement in parts], keep=keep))
    return {text: Text(parts, np.concatenate([next(vectors) for _ in parts])) for text, parts in parsed.items()}


def word_similarities(text: Text, words: slice, other: Text) -> Floats:
    """Some words of a text x the other's words, from 0 to 1."""
    cosines = np.matmul(text.vectors[words], other.vectors.T, dtype=np.float32)
    similarities: Floats = np.clip((cosines - UNRELATED) / (SAME - UNRELATED), 0, 1)
    either_is_a_name = text.is_name_or_number[words, None] | other.is_name_or_number
    is_other_name = either_is_a_name & (text.stems[words, None] != other.stems)
    return np.where(is_other_name, similarities * OTHER_NAME, similarities)


def match(caption: Text, reference: Text) -> tuple[Coverage, Coverage]:
    """Of the caption by the reference, and of the reference by the caption."""
    from scipy.optimize import linear_sum_assignment

    similarities = word_similarities(caption, slice(None), reference)
    # A word of the reference supports one word of the caption, and of two that fit equally well, the earlier one.
    priorities = caption.weights * np.linspace(1, 1 - _TIE_BREAK, len(caption.words))
    rows, columns = linear_sum_assignment(similarities * priorities[:, None], maximize=True)
    supported = np.zeros(len(caption.words), np.float32)
    supported[rows] = similarities[rows, columns]
    return (
        Coverage(caption, reference, similarities, supported),
        Coverage(reference, caption, similarities.T, similarities.max(axis=0)),
    )


def _weight(word: str) -> float:
    weight = HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + vocabulary().frequency(word))
    return weight * STOP_WEIGHT if word in STOP_WORDS else weight


@lru_cache(1 << 16)
def _stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))
