"""Finding the references that a text quotes, in whatever letter case and punctuation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from .words import STOP_WORDS, plain_words, sentence_spans

Words = tuple[str, ...]

_GRAM = 4  # words
_LONG = 6  # words in a row, which two texts seldom share by chance


class Quotations:
    """A text quotes one of `references` if it has four fifths of its 4-grams, and one of its own row's if it has half.

    Short phrases are shared by chance. So a reference of under six words counts only as a whole sentence, unless three
    of them are no stop words, and one of under four only as the whole text. A row's own reference counts as a whole
    sentence, or from four words on, but a part of it must have three words that are no stop words.
    """

    def __init__(self, references: Iterable[str]) -> None:
        self._references = {words for text in references if (words := tuple(plain_words(text)))}
        long = [_grams(words) for words in self._references if len(words) >= _LONG or _is_telling(words)]
        frequency = Counter(gram for grams in long for gram in grams)
        # A text that has four fifths of them has one of the rarest fifth, and few references share those.
        self._by_rare_gram = defaultdict[Words, list[set[Words]]](list)
        for grams in long:
            for gram in sorted(grams, key=frequency.__getitem__)[: len(grams) // 5 + 1]:
                self._by_rare_gram[gram].append(grams)
        self._read = lru_cache(1000)(self._read_text)  # rows often share their contexts

    def cut_from(self, text: str, own: Sequence[str]) -> str:
        """The text without the sentences that quote a reference."""
        read, quoting = self._read(text)
        for words in (tuple(plain_words(reference)) for reference in own):
            grams = _grams(words)
            found = grams & read.sentences_by_gram.keys()
            is_distinctive = found == grams or len({word for gram in found for word in gram} - STOP_WORDS) >= 3
            if found and 2 * len(found) >= len(grams) and is_distinctive:
                quoting = quoting | read.sentences_with(found)
            if words:
                quoting = quoting | read.sentences_by_words.get(words, set())
        for start, end in sorted((read.spans[number] for number in quoting), reverse=True):
            text = text[:start] + text[end:].lstrip(" ")
        return text.strip() if quoting else text

    def _read_text(self, text: str) -> tuple["_Text", set[int]]:
        read = _Text(text)
        quoting = set(range(len(read.spans))) if read.words in self._references else set()
        for words, numbers in read.sentences_by_words.items():
            if len(words) >= _GRAM and words in self._references:
                quoting |= numbers
        for grams in (grams for gram in read.sentences_by_gram for grams in self._by_rare_gram.get(gram, ())):
            found = grams & read.sentences_by_gram.keys()
            if 5 * len(found) >= 4 * len(grams):
                quoting |= read.sentences_with(found)
        return read, quoting


class _Text:
    def __init__(self, text: str) -> None:
        self.spans = sentence_spans(text)
        sentences = [tuple(plain_words(text[start:end])) for start, end in self.spans]
        self.words = tuple(word for words in sentences for word in words)
        self.sentences_by_words: dict[Words, set[int]] = {}
        for number, words in enumerate(sentences):
            self.sentences_by_words.setdefault(words, set()).add(number)
        numbers = [number for number, words in enumerate(sentences) for _ in words]
        self.sentences_by_gram: dict[Words, set[int]] = {}
        for start in range(len(self.words) - _GRAM + 1):
            gram = slice(start, start + _GRAM)
            self.sentences_by_gram.setdefault(self.words[gram], set()).update(numbers[gram])

    def sentences_with(self, grams: Iterable[Words]) -> set[int]:
        return {number for gram in grams for number in self.sentences_by_gram[gram]}


def _is_telling(words: Words) -> bool:
    return len(words) >= _GRAM and len(set(words) - STOP_WORDS) >= 3


def _grams(words: Words) -> set[Words]:
    return {words[start : start + _GRAM] for start in range(len(words) - _GRAM + 1)}
