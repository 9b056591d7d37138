"""The metric bert_score."""

from collections import defaultdict

import numpy as np

from ...output.display import counted
from ..base import Array, Corpus, Metric
from .model import ROBERTA
from .similarity import PACKAGES, f_scores

_BASELINE = 0.83122575  # the F of unrelated sentences, as the package has it for this model and layer
_EMPTY = -_BASELINE / (1 - _BASELINE)


def _statistics(corpus: Corpus) -> Array:
    """The rescaled F with the best reference, 1, and whether the caption is empty."""
    items = list(zip(corpus.captions, corpus.references, strict=True))
    references: dict[str, set[str]] = defaultdict(set)
    for caption, item in items:
        references[caption].update(item.captions)
    scores = f_scores(corpus, references)
    best = np.array([max(scores[caption, text] for text in item.captions) for caption, item in items])
    is_empty = [not caption.strip() for caption in corpus.captions]
    return np.column_stack([(np.minimum(best, 1) - _BASELINE) / (1 - _BASELINE), np.ones(len(best)), is_empty])


def _notes(sums: Array) -> list[str]:
    if not sums[2]:
        return []
    empty = counted(round(sums[2]), "empty caption")
    return [f"BERTScore includes {empty} at {100 * _EMPTY:.1f} each, as the package bert-score does."]


BERT_SCORE = Metric(
    "bert_score",
    "BERTScore",
    "1",
    _statistics,
    about="How closely the caption's words and the reference's match in meaning. Unrelated sentences get about 0.",
    bounds=(-np.inf, 100),
    packages=PACKAGES,
    fetch_model=ROBERTA.folder,
    english_only=True,
    scores_batches=True,
    notes=_notes,
)
