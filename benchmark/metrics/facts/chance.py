"""How well a statement is matched by the references of other items, which it does not describe."""

import hashlib
from collections.abc import Sequence

import numpy as np

from ..base import Array
from .models import Models
from .words import Text, cosines, read, similarity

SAMPLE = 200  # so that time grows with the number of items, and not with its square
MIN_ITEMS = 20
QUANTILE = 0.9
MAX_CHANCE = 0.6


class OtherReferences:
    """A sample of the references, one for each item, which does not depend on the order of items or references."""

    def __init__(self, references: Sequence[Sequence[str]], models: Models) -> None:
        candidates = {min(texts, key=_hash) for texts in references if texts}
        self._texts = read(sorted(candidates, key=_hash)[:SAMPLE], models, keep=True)
        vectors = [text.vectors for text in self._texts.values()]
        self._vectors = np.concatenate(vectors, dtype=np.float32) if vectors else None
        self._starts = np.cumsum([0, *map(len, vectors)])[:-1]

    def chance(self, text: Text, words: slice, own_references: Sequence[str]) -> float:
        """The share of these words that one other reference in ten matches."""
        if self._vectors is None:
            return 0
        best = np.maximum.reduceat(cosines(text.vectors[words], self._vectors), self._starts, axis=1)
        shares: Array = np.average(similarity(best), axis=0, weights=text.weights[words])
        shares = shares[[other not in own_references for other in self._texts]]
        # In a very small set, one similar item must not decide the level.
        shares = np.pad(shares, (0, max(0, MIN_ITEMS - len(shares))))
        return min(float(np.quantile(shares, QUANTILE)), MAX_CHANCE)


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()
