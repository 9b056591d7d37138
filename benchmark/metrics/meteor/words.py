"""Sentences as arrays of word numbers, with all that the matchers need to know of each word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np
from numpy.typing import NDArray
from snowballstemmer.english_stemmer import EnglishStemmer  # not .stemmer(), which prefers any PyStemmer installed

from ...errors import InputError
from .arrays import Hashes, Integers, find, offsets, spread, word_hashes
from .index import Index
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
    prefixes, numeric_prefixes = set(index.prefixes.tolist()), set(index.numeric_prefixes.tolist())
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
    if _stem("added") != "ad":
        raise InputError("METEOR 1.5 needs the stems of Snowball 2. Run `pip install snowballstemmer==2.2.0`.")
    key, stem_key = np.array([_keys(word) for word in words], np.int64).reshape(-1, 2).T
    hashes, function_words = word_hashes(words), set(index.function_words.tolist())
    form = find(index.forms, hashes)
    start = index.synset_starts[form].astype(np.int64)
    synset_count = np.where(form >= 0, index.synset_starts[form + 1] - start, 0)
    return Vocabulary(key, stem_key, hashes, np.array([w in function_words for w in words], bool), start, synset_count)


@lru_cache(maxsize=1 << 16)
def _keys(word: str) -> tuple[int, int]:
    stem = _stem(word)
    key = _java_hash(word)
    return key, key if stem == word else _java_hash(stem)


def _stem(word: str) -> str:
    return str(EnglishStemmer().stemWord(word))  # a stemmer has state, so threads cannot share one


def _java_hash(word: str) -> int:
    """METEOR compares these in place of words, so "c." equals "al"."""
    key = 0
    for unit in memoryview(word.encode("utf-16", "surrogatepass")).cast("H")[1:]:
        key = (31 * key + unit) & 0xFFFFFFFF
    return key
