"""The numbers that METEOR compares in place of a word and of its stem."""

from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer  # not .stemmer(), which prefers any PyStemmer installed

from ...errors import InputError

# Every suffix and irregular word of the stemmer ends in one of these. It also drops an apostrophe at the start.
_ENDINGS = ("'", "e", "i", "s", "y", "al", "ed", "er", "ic", "ll", "nt", "ful", "ing", "ion", "ism", "tor")


@lru_cache(maxsize=1 << 16)
def word_keys(word: str) -> tuple[int, int]:
    may_change = word.endswith(_ENDINGS) or word.startswith("'")
    stem = _stem(word) if may_change else word
    key = _java_hash(word)
    return key, key if stem == word else _java_hash(stem)


def check_stemmer() -> None:
    if _stem("added") != "ad":
        raise InputError("METEOR 1.5 needs the stems of Snowball 2. Run `pip install snowballstemmer==2.2.0`.")


def _stem(word: str) -> str:
    return str(EnglishStemmer().stemWord(word))  # a stemmer has state, so threads cannot share one


def _java_hash(word: str) -> int:
    """Two words may have the same hash, so "c." equals "al"."""
    key = 0
    for unit in memoryview(word.encode("utf-16", "surrogatepass")).cast("H")[1:]:
        key = (31 * key + unit) & 0xFFFFFFFF
    return key
