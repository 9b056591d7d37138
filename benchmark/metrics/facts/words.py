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
from .statements import Statement, Statements
from .vocabulary import vocabulary

UNRELATED, SAME = 0.2, 0.85  # the cosines at which two words match not at all, and in full
OTHER_NAME = 0.5  # for the model, "Niger" and "Nigeria", or "6" and "16", are as close as synonyms
HALF_WEIGHT_FREQUENCY = 2e-4  # a word this common weighs half as much as a rare one
STOP_WEIGHT = 0.2
RECALL_WEIGHT_POWER = 0.5  # a rare word weighs less in recall, since the common ones around it are facts too
# The model takes these for a little of everything.
VAGUE_WORDS = frozenset(
    """something anything everything whatever somewhere anywhere somehow sometime thing things stuff
    do does doing did happens happen happening occurs""".split()  # noqa: SIM905
)
_RIGHT_NAME = 1e-4  # of its weight, so that a statement of nothing but right names is still supported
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

    @cached_property
    def is_vague(self) -> NDArray[np.bool_]:
        return np.array([word in VAGUE_WORDS for word in self.words])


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


@dataclass(frozen=True)
class Matcher:
    names: frozenset[str] = frozenset()  # the words that are characters' names
    knows_vague_words: bool = False  # so that they match only themselves

    def is_name(self, text: Text) -> NDArray[np.bool_]:
        return np.array([word.removesuffix("'s") in self.names for word in text.words])

    def similarities(self, text: Text, other: Text, words: slice = slice(None)) -> Floats:
        """Some words of a text x the other's words, from 0 to 1."""
        cosines = np.matmul(text.vectors[words], other.vectors.T, dtype=np.float32)
        similarities: Floats = np.clip((cosines - UNRELATED) / (SAME - UNRELATED), 0, 1)
        differ = text.stems[words, None] != other.stems
        similarities[differ & (text.is_name_or_number[words, None] | other.is_name_or_number)] *= OTHER_NAME
        if self.knows_vague_words:
            similarities[differ & (text.is_vague[words, None] | other.is_vague)] = 0
        if self.names:
            is_name = self.is_name(text)[words]
            similarities[is_name] = np.where(differ[is_name], similarities[is_name], 1)
        return similarities

    def match(self, caption: Text, reference: Text) -> tuple[Coverage, Coverage]:
        """Of the caption by the reference, and of the reference by the caption."""
        from scipy.optimize import linear_sum_assignment

        similarities = self.similarities(caption, reference)
        # A word of the reference supports one word of the caption, and of two that fit equally well, the earlier one.
        priorities = caption.weights * np.linspace(1, 1 - _TIE_BREAK, len(caption.words))
        rows, columns = linear_sum_assignment(similarities * priorities[:, None], maximize=True)
        supported = np.zeros(len(caption.words), np.float32)
        supported[rows] = similarities[rows, columns]
        return (
            Coverage(caption, reference, similarities, supported),
            Coverage(reference, caption, similarities.T, similarities.max(axis=0)),
        )

    def without_names(self, text: Text, matched: Floats, weight_power: float) -> tuple[Array, Floats]:
        """The words' weights and matches, ... x words, such that a right name earns nothing and a wrong one costs.

        A name is easy to guess from the cast, and says nothing until something is said of its bearer.
        """
        is_name = self.is_name(text)
        is_right = matched == 1
        weights = text.weights**weight_power * np.where(is_name, np.maximum(1 - matched, _RIGHT_NAME), 1)
        return weights, np.where(is_name & ~is_right, 0, matched)


def read(texts: Iterable[Statements], models: Models, *, keep: bool) -> dict[Statements, Text]:
    """Each of the texts must have a word."""
    distinct = list(dict.fromkeys(texts))
    vectors = iter(models.word_vectors([statement for text in distinct for statement in text], keep=keep))
    return {text: Text(text, np.concatenate([next(vectors) for _ in text], dtype=np.float32)) for text in distinct}


def joined(texts: Sequence[Text]) -> Text:
    statements = [statement for text in texts for statement in text.statements]
    return Text(statements, np.concatenate([text.vectors for text in texts]))


def _weight(word: str) -> float:
    weight = HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + vocabulary().frequency(word))
    return weight * STOP_WEIGHT if word in STOP_WORDS else weight


@lru_cache(1 << 16)
def _stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))
