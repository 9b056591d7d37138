"""The 1- to 4-grams of a corpus as arrays, with each reference's counts beside its caption's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from .sorting import stable_order

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Counts:
    """One entry for each distinct n-gram of each sentence, sorted by n-gram and then by sentence."""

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
    starts: Integers  # for each n-gram, a place in `Ngrams.words` where it stands


@dataclass(frozen=True)
class Ngrams:
    caption_length: Integers
    reference_length: Integers
    item: Integers  # of each reference
    orders: list[Order]
    words: Integers  # of all sentences, as places in the vocabulary
    vocabulary: list[str]

    def spelled(self, n: int) -> list[tuple[str, ...]]:
        """The words of each n-gram of that length, by which it is known in another corpus."""
        words = [self.vocabulary[word] for word in self.words.tolist()]
        return [tuple(words[start : start + n]) for start in self.orders[n - 1].starts.tolist()]


def count_ngrams(captions: Sequence[str], references: Sequence[Sequence[str]]) -> Ngrams:
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    numbers: list[int] = []
    lengths = []
    for text in (*captions, *(text for texts in references for text in texts)):
        tokens = text.split()
        numbers += map(vocabulary.__getitem__, tokens)
        lengths.append(len(tokens))
    words = np.array(numbers, np.int64)
    length = np.array(lengths, np.int64)
    sentence = np.repeat(np.arange(len(length)), length)
    words_left = np.cumsum(length)[sentence] - np.arange(len(words))
    item = np.repeat(np.arange(len(captions)), [len(texts) for texts in references])

    orders = []
    starts = np.arange(len(words))
    gram_at = np.zeros(len(words), np.int64)  # the number of the n-gram that starts at each word
    for n in range(1, 5):
        starts = starts[words_left[starts] >= n]
        # An n-gram is a shorter one and a word. The sort is stable, so equal n-grams stay in the sentences' order.
        keys = gram_at[starts] * len(vocabulary) + words[starts + n - 1]
        by_gram = stable_order(keys)
        is_first = is_new(keys[by_gram])
        gram = np.cumsum(is_first) - 1
        places = starts[by_gram]
        gram_at[places] = gram
        orders.append(_order(sentence[places], gram, item, len(captions), places[is_first]))
    return Ngrams(length[: len(captions)], length[len(captions) :], item, orders, words, list(vocabulary))


def is_new(values: Integers) -> NDArray[np.bool_]:
    """Where a run of equal values starts. None is negative."""
    differs: NDArray[np.bool_] = np.diff(values, prepend=-1) != 0
    return differs


def _order(sentence: Integers, gram: Integers, item: Integers, items: int, starts: Integers) -> Order:
    """From every occurrence of an n-gram, in the order of `Counts`. The captions are the first sentences."""
    is_caption = sentence < items
    captions = _counts(sentence[is_caption], gram[is_caption])
    references = _counts(sentence[~is_caption] - items, gram[~is_caption])
    offered = captions.gram * items + captions.sentence
    wanted = references.gram * items + item[references.sentence]
    found = np.searchsorted(offered, wanted)
    shared = np.flatnonzero(np.append(offered, -1)[found] == wanted)
    return Order(captions, references, shared, found[shared], grams=int(gram.max(initial=0)) + 1, starts=starts)


def _counts(sentence: Integers, gram: Integers) -> Counts:
    firsts = np.flatnonzero(is_new(gram) | is_new(sentence))
    return Counts(sentence[firsts], gram[firsts], np.diff(firsts, append=len(gram)))
