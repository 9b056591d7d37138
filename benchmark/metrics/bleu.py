"""BLEU-4 as pycocoevalcap computes it, with its small constants in place of smoothing."""

import numpy as np

from .base import Array, Corpus, Metric

_TINY = 1e-15
_SMALL = 1e-9


def _statistics(corpus: Corpus) -> Array:
    """Clipped matches of each order, n-grams of each order, and the length of the closest reference."""
    ngrams = corpus.ngrams
    items = len(corpus.captions)
    matches = []
    for order in ngrams.orders:
        most = np.zeros(len(order.captions.count), np.int64)
        np.maximum.at(most, order.shared_with, order.references.count[order.shared])
        matches.append(np.bincount(order.captions.sentence, np.minimum(order.captions.count, most), items))
    totals = [np.maximum(ngrams.caption_length - n, 0) for n in range(4)]
    distance = np.abs(ngrams.reference_length - ngrams.caption_length[ngrams.item])
    by_closeness = np.lexsort((ngrams.reference_length, distance, ngrams.item))
    closest = by_closeness[np.searchsorted(ngrams.item, np.arange(items))]
    return np.column_stack([*matches, *totals, ngrams.reference_length[closest]]).astype(np.float64)


def _score(sums: Array) -> Array:
    precision = np.prod((sums[..., :4] + _TINY) / (sums[..., 4:8] + _SMALL), axis=-1) ** 0.25
    length_ratio = (sums[..., 4] + _TINY) / (sums[..., 8] + _SMALL)
    return np.where(sums[..., 4] > 0, precision * np.exp(np.minimum(0, 1 - 1 / length_ratio)), 0)


BLEU_4 = Metric(
    "bleu_4",
    "BLEU-4",
    "coco-1",
    _statistics,
    _score,
    counts_words=True,
    about=(
        "The share of the caption's runs of one to four words that a reference has, with a penalty for short captions."
    ),
    scores_batches=True,
)
