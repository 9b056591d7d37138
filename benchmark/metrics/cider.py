"""CIDEr-D as pycocoevalcap computes it, with n-gram weights from the references being scored."""

import numpy as np

from .base import Array, Corpus, Metric, ratio, with_count
from .ngrams import is_new

_SIGMA = 6.0


def _statistics(corpus: Corpus) -> Array:
    ngrams = corpus.ngrams
    items = len(corpus.captions)
    similarity = np.zeros(len(ngrams.item))  # to each reference, summed over orders
    for order in ngrams.orders:
        hypothesis = order.captions
        reference = order.references
        first_in_item = is_new(reference.gram * items + ngrams.item[reference.sentence])
        frequency = np.bincount(reference.gram[first_in_item], minlength=order.grams)
        rarity = np.log(items) - np.log(np.maximum(frequency, 1))
        hypothesis_weight = hypothesis.count * rarity[hypothesis.gram]
        reference_weight = reference.count * rarity[reference.gram]
        clipped = np.minimum(hypothesis_weight[order.shared_with], reference_weight[order.shared])
        product = np.bincount(
            reference.sentence[order.shared], clipped * reference_weight[order.shared], len(similarity)
        )
        hypothesis_norm = np.sqrt(np.bincount(hypothesis.sentence, hypothesis_weight**2, items))
        norms = hypothesis_norm[ngrams.item] * np.sqrt(
            np.bincount(reference.sentence, reference_weight**2, len(similarity))
        )
        similarity += product / np.where(norms > 0, norms, 1)
    # The reference tool measures length in bigrams.
    gap = np.maximum(ngrams.caption_length - 1, 0)[ngrams.item] - np.maximum(ngrams.reference_length - 1, 0)
    similarity *= np.exp(-(gap**2) / (2 * _SIGMA**2))
    return with_count(10 * np.bincount(ngrams.item, similarity) / np.bincount(ngrams.item) / len(ngrams.orders))


CIDER = Metric(
    "cider",
    "CIDEr",
    "coco-1",
    _statistics,
    ratio,
    about="Runs of one to four words shared with the references, where rare ones count for more.",
    bounds=(0, 1000),
    min_items=30,  # below this, the weights say little about what is rare
)
