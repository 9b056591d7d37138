"""How well a statement is matched by the references of other items, which it does not describe."""

import hashlib
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ..base import Array
from .models import Models
from .statements import statements
from .words import RECALL_WEIGHT_POWER, Matcher, Text, joined, read

SAMPLE = 100  # so that time grows with the number of items, and not with its square
MIN_ITEMS = 20  # in a smaller set the missing ones count as no match, so that one similar item cannot set the level
LUCKY_QUANTILE = 0.9  # a match that a caption has with one in ten of the other references is luck
MARGIN = 2  # version 1 takes a multiple of the mean match instead
MAX_CHANCE = 0.8
BELOW_CHANCE = 0.005  # what a match below the chance level is still worth, so that such captions keep their order


class OtherReferences:
    """A sample of the references, one for an item, which does not depend on the order of items or references."""

    def __init__(self, references: Iterable[Sequence[str]], models: Models) -> None:
        candidates = {min(texts, key=_hash) for texts in references if texts}
        sample = {text: parts for text in sorted(candidates, key=_hash)[:SAMPLE] if (parts := statements(text))}
        by_statements = read(sample.values(), models, keep=True)
        texts = [by_statements[parts] for parts in sample.values()]
        self._sample = list(sample)
        self._starts = np.cumsum([0, *(len(text.words) for text in texts)])[:-1]
        self._joined = joined(texts) if texts else None

    def lucky_match(self, caption: Text, own_references: Collection[str], matcher: Matcher) -> float:
        """The match that a caption must exceed before it means anything.

        A short, general caption is contained in many references, and a long one contains many, so both ways count.
        """
        if self._joined is None:
            return 0
        is_name = matcher.is_name(caption)  # a name earns nothing, by chance or otherwise
        weights = np.where(is_name, 1e-9, caption.weights)
        precisions = np.zeros(len(self._sample))
        recalled = np.zeros(len(self._joined.words))
        for words in caption.slices:
            similarities = matcher.similarities(caption, self._joined, words)
            precisions += weights[words] @ np.maximum.reduceat(similarities, self._starts, axis=1) / weights.sum()
            recalled = np.maximum(recalled, similarities[~is_name[words]].max(axis=0, initial=0))
        sizes = self._joined.weights**RECALL_WEIGHT_POWER
        recalls = np.add.reduceat(sizes * recalled, self._starts) / np.add.reduceat(sizes, self._starts)
        matches = np.maximum(precisions, recalls)[self._is_other(own_references)]
        matches = np.pad(matches, (0, max(0, MIN_ITEMS - len(matches))))
        return min(float(np.quantile(matches, LUCKY_QUANTILE)), MAX_CHANCE)

    def chances(self, text: Text, own_references: Collection[str], matcher: Matcher) -> list[float]:
        """For each statement, the share of its words that version 1 wants matched before a match means anything."""
        if self._joined is None:
            return [0] * len(text.statements)
        is_other = self._is_other(own_references)
        chances = []
        for words in text.slices:
            best = np.maximum.reduceat(matcher.similarities(text, self._joined, words), self._starts, axis=1)
            shares: Array = np.average(best[:, is_other], axis=0, weights=text.weights[words])
            chances.append(min(MARGIN * float(shares.sum()) / max(len(shares), MIN_ITEMS), MAX_CHANCE))
        return chances

    def _is_other(self, own_references: Collection[str]) -> list[bool]:
        return [reference not in own_references for reference in self._sample]


def above_chance(support: float, chance: float) -> float:
    """Support at the chance level becomes nearly 0, and full support stays full."""
    if support < chance:
        return BELOW_CHANCE * support
    return min(1, 1 - (1 - support) * (1 - BELOW_CHANCE * chance) / (1 - chance))


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()
