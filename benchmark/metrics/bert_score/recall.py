"""Recall@k/N: whether a caption is nearer to its own reference than to those of the clips around it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ...errors import InputError
from ...formats.references import Reference
from ..base import Array, Corpus, Metric
from ..films import films, order_hash
from .model import ROBERTA
from .similarity import PACKAGES, f_scores

MAX_WINDOW = 100

_NAME = re.compile(r"recall_([1-9]\d{0,2})_of_([1-9]\d{0,2})", re.ASCII)


@dataclass
class _Windows:
    """Those that one item is in."""

    weight: float = 0  # of each, so that every film counts once
    windows: list[list[Reference]] = field(default_factory=list)


@dataclass(frozen=True)
class _Recall:
    k: int
    n: int

    def statistics(self, corpus: Corpus) -> Array:
        """The weighted number of windows in which the caption is right, and of those that it is in."""
        layout = corpus.once_for_whole_set(self._layout)
        references: dict[str, set[str]] = defaultdict(set)
        for caption, item in zip(corpus.captions, corpus.references, strict=True):
            for window in layout[item.id].windows:
                references[caption].update(text for other in window for text in other.captions)
        scores = f_scores(corpus, references)

        rows = []
        for caption, item in zip(corpus.captions, corpus.references, strict=True):
            found = layout[item.id]
            right = 0.0
            for window in found.windows:
                by_id = {other.id: max(scores[caption, text] for text in other.captions) for other in window}
                right += _chance_in_first(self.k, by_id[item.id], list(by_id.values()))
            rows.append((found.weight * right, found.weight * len(found.windows)))
        return np.array(rows)

    def settings(self, items: Sequence[Reference]) -> dict[str, str]:
        if (longest := max(map(len, films(items)))) < self.n:
            raise InputError(
                f"It needs {self.n} items of one film, or group, and the longest here has {longest}. "
                "Score whole films, or ask for a smaller window."
            )
        return {"order": order_hash(items)}

    def _layout(self, corpus: Corpus) -> dict[str, _Windows]:
        items = corpus.references
        layout = {item.id: _Windows() for item in items}
        for film in films(items):
            starts = range(0, len(film) - self.n + 1, self.n // 2)
            for start in starts:
                window = [items[place] for place in film[start : start + self.n]]
                for item in window:
                    layout[item.id].weight = 1 / (len(starts) * self.n)
                    layout[item.id].windows.append(window)
        return layout


def _chance_in_first(k: int, own: float, scores: Sequence[float]) -> float:
    """That `own`, which is one of the scores, is among the k highest if ties fall at random."""
    above = sum(score > own for score in scores)
    return min(max(k - above, 0) / scores.count(own), 1)


@cache
def recall_metric(name: str) -> Metric | None:
    """The metric that a name such as recall_1_of_5 stands for."""
    if not (numbers := _NAME.fullmatch(name)):
        return None
    k, n = map(int, numbers.groups())
    if not k < n <= MAX_WINDOW:
        return None
    recall = _Recall(k, n)
    nearest = "the nearest" if k == 1 else f"among the {k} nearest"
    return Metric(
        name,
        f"Recall@{k}/{n}",
        "1",
        recall.statistics,
        about=f"How often a caption's own reference is {nearest} to it, of {n} in a row. Chance is {k / n:.0%}.",
        packages=PACKAGES,
        fetch_model=ROBERTA.folder,
        settings=recall.settings,
        english_only=True,
        scores_batches=True,
    )
