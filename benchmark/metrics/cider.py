"""CIDEr-D as pycocoevalcap computes it, with n-gram weights from the references being scored."""

from collections.abc import Sequence

import numpy as np

from ..errors import InputError
from ..formats.references import Reference
from .base import Array, Corpus, Metric, ratio, with_count
from .ngrams import Ngrams, is_new

_SIGMA = 6.0


def _statistics(corpus: Corpus) -> Array:
    ngrams = corpus.ngrams
    items = len(corpus.captions)
    similarity = np.zeros(len(ngrams.item))  # to each reference, summed over orders
    for n, order in enumerate(ngrams.orders, start=1):
        hypothesis = order.captions
        reference = order.references
        rarity = _rarity(ngrams, n) if corpus.batch_of is None else _rarity_in_whole_set(corpus, n)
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


def _rarity(ngrams: Ngrams, n: int) -> Array:
    """Each n-gram's inverse document frequency."""
    items = len(ngrams.caption_length)
    order = ngrams.orders[n - 1]
    first_in_item = is_new(order.references.gram * items + ngrams.item[order.references.sentence])
    frequency = np.bincount(order.references.gram[first_in_item], minlength=order.grams)
    rarity: Array = np.log(items) - np.log(np.maximum(frequency, 1))
    return rarity


def _rarity_in_whole_set(batch: Corpus, n: int) -> Array:
    known, unseen = batch.once_for_whole_set(_rarities)
    return np.array([known.get(gram, unseen) for gram in batch.ngrams.spelled(n)])


def _rarities(corpus: Corpus) -> tuple[dict[tuple[str, ...], float], float]:
    """By an n-gram's words, and for one that no reference has."""
    known: dict[tuple[str, ...], float] = {}
    for n in range(1, len(corpus.ngrams.orders) + 1):
        known.update(zip(corpus.ngrams.spelled(n), _rarity(corpus.ngrams, n).tolist(), strict=False))
    return known, float(np.log(len(corpus.references)))


def _refuse_one_clip(items: Sequence[Reference]) -> dict[str, str]:
    if len(items) > 1 and all(item.captions == items[0].captions for item in items):
        raise InputError(
            "All items have the same references, so no word is rare and every caption would get 0. For several "
            "captions of one clip, use ctxcap.Scorer, which takes the weights from the whole set."
        )
    return {}


CIDER = Metric(
    "cider",
    "CIDEr",
    "coco-1",
    _statistics,
    ratio,
    counts_words=True,
    about="Runs of one to four words shared with the references, where rare ones count for more.",
    bounds=(0, 1000),
    settings=_refuse_one_clip,
    scores_batches=True,
    min_items=30,  # below this, the weights say little about what is rare
)
