"""How well a statement is matched by the references of other items, which it does not describe."""

import hashlib
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ..base import Array
from .models import Models
from .statements import statements
from .words import Matcher, Text, joined, read

SAMPLE = 100  # so that time grows with the number of items, and not with its square
MIN_ITEMS = 20  # in a smaller set the missing ones count as no match, so that one similar item cannot set the level
MAX_CHANCE = 0.8
BELOW_CHANCE = 0.005  # what a match below the chance level is still worth, so that such captions keep their order


class OtherReferences:
    """A sample of the references, one for an item, which does not depend on the order of items or references."""

    def __init__(self, references: Iterable[Sequence[str]], models: Models, margin: float) -> None:
        self._margin = margin
        candidates = {min(texts, key=_hash) for texts in references if texts}
        sample = {text: parts for text in sorted(candidates, key=_hash)[:SAMPLE] if (parts := statements(text))}
        by_statements = read(sample.values(), models, keep=True)
        texts = [by_statements[parts] for parts in sample.values()]
        self._sample = list(sample)
        self._starts = np.cumsum([0, *(len(text.words) for text in texts)])[:-1]
        self._joined = joined(texts) if texts else None

    def chances(self, text: Text, own_references: Collection[str], matcher: Matcher) -> list[float]:
        """For each statement, the share of its words that must be matched before a match means anything."""
        if self._joined is None:
            return [0] * len(text.statements)
        is_other = [reference not in own_references for reference in self._sample]
        weights = np.where(matcher.is_name(text), 1e-9, text.weights)  # a name earns nothing, by chance or otherwise
        chances = []
        for words in text.slices:
            best = np.maximum.reduceat(matcher.similarities(text, self._joined, words), self._starts, axis=1)
            shares: Array = np.average(best[:, is_other], axis=0, weights=weights[words])
            chances.append(min(self._margin * float(shares.sum()) / max(len(shares), MIN_ITEMS), MAX_CHANCE))
        return chances


def above_chance(support: float, chance: float) -> float:
    """Support at the chance level becomes nearly 0, and full support stays full."""
    if support < chance:
        return BELOW_CHANCE * support
    return min(1, 1 - (1 - support) * (1 - BELOW_CHANCE * chance) / (1 - chance))


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()
