"""The 1- to 4-grams of a corpus as arrays, with each reference's counts beside its caption's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Counts:
    """One entry for each distinct n-gram of each sentence."""

    sentence: Integers
    gram: Integers
    count: Integers


@dataclass(frozen=True)
class Order:
    captions: Counts
    references: Counts
    shared: Integers  # the entries of `references` that the item's caption has too
    shared_with: Integers  # and those entries of `captions`
    grams: int


@dataclass(frozen=True)
class Ngrams:
    caption_length: Integers
    reference_length: Integers
    item: Integers  # of each reference
    orders: list[Order]


def count_ngrams(captions: Sequence[str], references: Sequence[Sequence[str]]) -> Ngrams:
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    numbers = []
    lengths = []
    for text in (*captions, *(text for texts in references for text in texts)):
        tokens = text.split()
        numbers += [vocabulary[token] for token in tokens]
        lengths.append(len(tokens))
    words = np.array(numbers, np.int64)
    length = np.array(lengths, np.int64)
    sentence = np.repeat(np.arange(len(length)), length)
    words_left = np.cumsum(length)[sentence] - np.arange(len(words))
    item = np.repeat(np.arange(len(captions)), [len(texts) for texts in references])

    orders = []
    starts = np.arange(len(words))
    gram = np.zeros(len(words), np.int64)
    for n in range(1, 5):
        fits = words_left[starts] >= n
        starts = starts[fits]
        distinct, gram = np.unique(gram[fits] * len(vocabulary) + words[starts + n - 1], return_inverse=True)
        orders.append(_order(sentence[starts], gram, max(1, len(distinct)), item, len(captions)))
    return Ngrams(length[: len(captions)], length[len(captions) :], item, orders)


def _order(sentence: Integers, gram: Integers, grams: int, item: Integers, items: int) -> Order:
    keys, counts = np.unique(sentence * grams + gram, return_counts=True)
    cut = int(np.searchsorted(keys, items * grams))
    captions = Counts(keys[:cut] // grams, keys[:cut] % grams, counts[:cut])
    references = Counts(keys[cut:] // grams - items, keys[cut:] % grams, counts[cut:])
    wanted = item[references.sentence] * grams + references.gram
    found = np.searchsorted(keys[:cut], wanted)
    shared = np.flatnonzero(np.append(keys[:cut], -1)[found] == wanted)
    return Order(captions, references, shared, found[shared], grams)
