"""Matching the words of two texts by meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...text.words import STOP_WORDS
from ..base import Array
from .models import Models
from .statements import Floats, Statement, statements

UNRELATED, SAME = 0.2, 0.85  # the cosines at which two words match not at all, and in full
STOP_WEIGHT = 0.05


@dataclass(frozen=True, eq=False)
class Text:
    """A caption or a reference that has at least one word."""

    statements: Sequence[Statement]
    vectors: Floats  # words x 384, of length 1

    @cached_property
    def words(self) -> list[str]:
        return [word for statement in self.statements for word in statement.words]

    @cached_property
    def weights(self) -> Array:
        """Each word's share of the text."""
        weights = np.array([STOP_WEIGHT if word in STOP_WORDS else 1.0 for word in self.words])
        return weights / weights.sum()

    @cached_property
    def slices(self) -> list[slice]:
        """Where each statement's words are."""
        ends = np.cumsum([len(statement.spans) for statement in self.statements]).tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def cosines(vectors: Floats, others: Floats) -> Floats:
    return np.matmul(vectors, others.T, dtype=np.float32)


def similarity(cosine: Floats) -> Array:
    return np.clip((cosine.astype(np.float64) - UNRELATED) / (SAME - UNRELATED), 0, 1)


@dataclass(frozen=True)
class Coverage:
    """How well each word of one text is matched in another."""

    text: Text
    other: Text
    similarities: Array  # words x the other's words
    matched: Array  # each word's similarity to its partner, where no two words have the same partner
    partners: NDArray[np.intp]  # their places in the other text; 0 for a word without one

    @property
    def share(self) -> float:
        return float(self.matched @ self.text.weights)


def match(caption: Text, reference: Text) -> tuple[Coverage, Coverage]:
    """Of the caption by the reference, and of the reference by the caption."""
    from scipy.optimize import linear_sum_assignment

    cosine = cosines(caption.vectors, reference.vectors)
    similarities = similarity(cosine)
    gains = np.maximum(cosine - UNRELATED, 0) * np.sqrt(np.outer(caption.weights, reference.weights))
    rows, columns = linear_sum_assignment(gains, maximize=True)
    return (
        _coverage(caption, reference, similarities, pairs=(rows, columns)),
        _coverage(reference, caption, similarities.T, pairs=(columns, rows)),
    )


def _coverage(
    text: Text, other: Text, similarities: Array, pairs: tuple[NDArray[np.intp], NDArray[np.intp]]
) -> Coverage:
    matched = np.zeros(len(text.words))
    matched[pairs[0]] = similarities[pairs]
    partners = np.zeros(len(text.words), np.intp)
    partners[pairs[0]] = pairs[1]
    return Coverage(text, other, similarities, matched, partners)


def premise(coverage: Coverage, words: slice) -> list[Statement]:
    """The statement of the other text that best covers these words, with a second one if that adds enough."""
    weights = coverage.text.weights[words] / coverage.text.weights[words].sum()
    starts = [part.start for part in coverage.other.slices]
    best = np.maximum.reduceat(coverage.similarities[words], starts, axis=1)  # words x statements
    first = int(np.argmax(weights @ best))
    gains = weights @ np.maximum(best - best[:, [first]], 0)
    chosen = sorted([first, int(np.argmax(gains))]) if gains.max() > 0.1 else [first]
    return [coverage.other.statements[index] for index in chosen]


def read(texts: Iterable[str], models: Models, *, keep: bool) -> dict[str, Text]:
    """Those of the texts that have a word."""
    parsed = {text: statements(text) for text in texts}
    vectors = iter(models.word_vectors([statement for parts in parsed.values() for statement in parts], keep=keep))
    return {
        text: Text(parts, np.concatenate([next(vectors) for _ in parts])) for text, parts in parsed.items() if parts
    }
