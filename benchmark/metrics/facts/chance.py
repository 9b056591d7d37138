"""How well a statement is matched by the references of other items, which it does not describe."""

import hashlib
from collections.abc import Collection, Sequence

import numpy as np

from .models import Models
from .words import Text, read, word_similarities

SAMPLE = 100  # so that time grows with the number of items, and not with its square
MIN_ITEMS = 20  # in a smaller set the missing ones count as no match, so that one similar item cannot set the level
MARGIN = 2  # a luckier than average match is still luck
MAX_CHANCE = 0.8


class OtherReferences:
    """A sample of the references, one for an item, which does not depend on the order of items or references."""

    def __init__(self, references: Sequence[Sequence[str]], models: Models) -> None:
        candidates = {min(texts, key=_hash) for texts in references if texts}
        self._texts = read(sorted(candidates, key=_hash)[:SAMPLE], models, keep=True)
        statements = [statement for text in self._texts.values() for statement in text.statements]
        vectors = [text.vectors for text in self._texts.values()]
        self._starts = np.cumsum([0, *map(len, vectors)])[:-1]
        self._joined = Text(statements, np.concatenate(vectors, dtype=np.float32)) if vectors else None

    def chances(self, text: Text, own_references: Collection[str]) -> list[float]:
        """For each statement, the share of its words that must be matched before a match means anything."""
        if self._joined is None:
            return [0] * len(text.statements)
        is_other = [reference not in own_references for reference in self._texts]
        chances = []
        for words in text.slices:
            best = np.maximum.reduceat(word_similarities(text, words, self._joined), self._starts, axis=1)
            shares = np.average(best[:, is_other], axis=0, weights=text.weights[words])
            chances.append(min(MARGIN * float(shares.sum()) / max(len(shares), MIN_ITEMS), MAX_CHANCE))
        return chances


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()
