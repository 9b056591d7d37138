"""Words to ids and back. A context's words that are outside the vocabulary get ids past its end."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..settings import Settings
from .examples import Example
from .text import words_of

SPECIAL = ("<pad>", "<unk>", "<s>", "</s>")
PAD, UNKNOWN, START, END = range(len(SPECIAL))


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {word: number for number, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self._ids

    def lacking(self, words: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word for word in words if word not in self._ids))

    def ids(self, words: Iterable[str], extension: Sequence[str] = ()) -> list[int]:
        extra = {word: len(self) + number for number, word in enumerate(extension)}
        return [self._ids.get(word) or extra.get(word, UNKNOWN) for word in words]

    def spell(self, ids: Iterable[int], extension: Sequence[str] = ()) -> list[str]:
        return [self.words[number] if number < len(self) else extension[number - len(self)] for number in ids]


def build_vocabulary(
    training: Sequence[Example], summaries: Sequence[Example], settings: Settings, normalisation: str
) -> Vocabulary:
    """The training captions' words first, then the commonest of the rest.

    For a pointer, a word counts once a row. So a story's own names stay outside, and the model learns to copy what it
    does not know. A model that cannot copy needs those words too, and counts a word once for each reference.
    """

    def words_in(texts: Iterable[str]) -> set[str]:
        return {word for text in texts for word in words_of(text, normalisation)}

    in_captions: Counter[str] = Counter()
    elsewhere: Counter[str] = Counter()
    names: set[str] = set()
    if settings.pointer:
        for example in training:
            in_captions.update(words_in(example.captions))
            names |= words_in(example.names)  # a film's characters recur in hundreds of its clips, and in no other film
        for example in (*training, *summaries):
            elsewhere.update(words_in([*example.captions, *example.cropped_contexts(settings)]))
    else:
        for example in training:
            for caption in example.captions:
                in_captions.update(words_in([caption]))
    common = (
        word
        for counts in (in_captions, elsewhere)
        for word, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        if count >= settings.min_count and word not in names
    )
    return Vocabulary([*SPECIAL, *list(dict.fromkeys(common))[: settings.vocabulary]])
