"""Sentences as arrays of word numbers, with all that the matchers need to know of each word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from .arrays import Hashes, Integers, find, offsets, spread, word_hashes
from .index import Index
from .keys import check_stemmer, word_keys
from .normalising import normalise


@dataclass(frozen=True)
class Vocabulary:
    """By word number."""

    key: Integers  # equal for words that METEOR takes as the same
    stem_key: Integers
    hash: Hashes
    is_function: NDArray[np.bool_]
    synset_start: Integers  # in the index
    synset_count: Integers


@dataclass(frozen=True)
class Sentences:
    """Sentences laid end to end. A position is an index into `words`."""

    words: Integers
    start: Integers  # by sentence
    length: Integers
    sentence: Integers  # by position

    def select(self, numbers: Integers) -> "Sentences":
        length = self.length[numbers]
        sentence, positions = spread(self.start[numbers], length)
        return Sentences(self.words[positions], offsets(length)[:-1], length, sentence)


def read_sentences(texts: Sequence[str], index: Index) -> tuple[Sentences, Vocabulary]:
    prefixes = set(index.prefixes.tolist())
    numeric_prefixes = set(index.numeric_prefixes.tolist())
    numbers: dict[str, int] = defaultdict(count().__next__)
    words: list[int] = []
    lengths = []
    for text in texts:
        found = normalise(text, prefixes, numeric_prefixes)
        words += map(numbers.__getitem__, found)
        lengths.append(len(found))
    length = np.array(lengths, np.int64)
    sentences = Sentences(
        np.array(words, np.int64), offsets(length)[:-1], length, np.repeat(np.arange(len(texts)), length)
    )
    return sentences, _vocabulary(list(numbers), index)


def _vocabulary(words: list[str], index: Index) -> Vocabulary:
    check_stemmer()
    hashes = word_hashes(words)
    listed = find(index.common_words, hashes)
    keys = index.common_keys[listed].astype(np.int64)
    for number in np.flatnonzero(listed < 0).tolist():
        keys[number] = word_keys(words[number])
    key, stem_key = keys.T
    function_words = set(index.function_words.tolist())
    form = find(index.forms, hashes)
    start = index.synset_starts[form].astype(np.int64)
    synset_count = np.where(form >= 0, index.synset_starts[form + 1] - start, 0)
    return Vocabulary(key, stem_key, hashes, np.array([w in function_words for w in words], bool), start, synset_count)
