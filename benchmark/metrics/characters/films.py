"""The casts and the pronouns of a whole set. A film is a group of items."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from ...formats.references import Reference
from ...text.words import TITLES, content_words
from ..corpus import Corpus
from .cast import Cast
from .dictionary import NAME_OR_WORD
from .pronouns import Person, Pronoun, resolve
from .words import by_case


class Films:
    """Each film is read when it is first asked about."""

    def __init__(self, references: Sequence[Reference]) -> None:
        self._references = references
        self._items: dict[object, list[Reference]] = defaultdict(list)
        for item in references:
            self._items[_film_of(item)].append(item)
        self._casts: dict[object, Cast] = {}
        self._listed: dict[object, set[str]] = {}
        self._pronouns: dict[tuple[str, str], list[Pronoun]] = {}  # by id and text

    def cast(self, item: Reference) -> Cast | None:
        film = _film_of(item)
        if item.cast and film not in self._casts:
            texts = [text for other in self._items[film] for text in other.captions]
            self._casts[film] = Cast(item.cast, texts, self._everyday_words)
            self._resolve_pronouns(self._items[film], self._casts[film])
        return self._casts.get(film)

    def listed_names(self, item: Reference) -> set[str]:
        """The words of the names that the film's references list, which is all that is known without a cast."""
        film = _film_of(item)
        if film not in self._listed:
            names = {name for other in self._items[film] for name in other.names or ()}
            self._listed[film] = {word for name in names for word in content_words(name)} - TITLES
        return self._listed[film]

    def pronouns(self, item: Reference, text: str) -> list[Pronoun]:
        """Those of one of the item's references that stand for a character of an earlier item."""
        return self._pronouns.get((item.id, text), []) if self.cast(item) else []

    @cached_property
    def _everyday_words(self) -> set[str]:
        lower, _ = by_case(text for item in self._references for text in item.captions)
        return {*lower, *NAME_OR_WORD, "will", "may"}

    def _resolve_pronouns(self, items: Sequence[Reference], cast: Cast) -> None:
        """An item without a time has no earlier ones."""
        in_mind: dict[str | None, list[Person]] = defaultdict(list)  # by video
        for item in sorted((item for item in items if item.start is not None), key=lambda item: (item.start, item.id)):
            earlier = in_mind[item.video]
            for text in sorted(item.captions):
                self._pronouns[item.id, text], in_mind[item.video] = resolve(text, cast, earlier)


def films_of(corpus: Corpus) -> Films:
    return corpus.once_for_whole_set(_films)


def _films(corpus: Corpus) -> Films:
    return Films(corpus.all_references)


def _film_of(item: Reference) -> object:
    return item.group, item.cast
