"""Judging a caption's names by their words alone."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile, groupby

from ...formats.references import Reference
from ...text.words import TITLES
from ..characters.dictionary import is_used_as_name, name_like

Name = tuple[str, ...]
Splitter = Callable[[str], list[str]]

_BETWEEN_NAMES = re.compile(r"[,;:.!?()&/]")


@dataclass(frozen=True)
class Verdict:
    """On the names of one caption."""

    wanted: dict[Name, str]  # the reference's, each as it is written there
    recovered: dict[Name, Name]  # those of them that the caption has, each with its name there
    wrong: set[Name]


class _FilmNames:
    """The names in the references of one film."""

    def __init__(self, split: Splitter) -> None:
        self.split = split
        self._by_first_word: dict[str, set[Name]] = defaultdict(set)

    def add(self, names: Iterable[Name]) -> None:
        for name in names:
            self._by_first_word[name[0]].add(name)

    def mentions(self, text: str) -> list[list[Name]]:
        """For each word of the text, the names that start there."""
        words = tuple(self.split(text))
        return [
            [name for name in self._by_first_word.get(word, ()) if words[at : at + len(name)] == name]
            for at, word in enumerate(words)
        ]


class SetNames:
    """What a set's references say about names."""

    def __init__(self, references: Sequence[Reference], split: Splitter) -> None:
        self.split = split
        self._by_film: dict[str | None, _FilmNames] = defaultdict(partial(_FilmNames, split))
        for item in references:
            self._by_film[item.group].add(self._names_of(item))
        # The words that references use, and never as a character's name. A dictionary lacks some, such as "orc".
        used = {word for item in references for text in item.captions for word in self.split(text)}
        self._ordinary = used - {word for item in references for name in self._names_of(item) for word in name}

    def name_words(self, captions: Iterable[str]) -> set[str]:
        return name_like({word for caption in captions for word in self.split(caption)} - self._ordinary)

    def verdict(self, caption: str, item: Reference) -> Verdict:
        """A wrong name is one that the film's other references have, and this one has not."""
        film = self._by_film[item.group]
        wanted = self._names_of(item)
        mentions = film.mentions(caption)
        # A word that the reference has too is no mistake, even if elsewhere it is a name: Jeep, and a jeep.
        excused = {name for text in item.captions for found in film.mentions(text) for name in found}
        wrong = {name for name in _longest(mentions) - excused if not any(set(right) <= set(name) for right in wanted)}
        recovered = {name for found in mentions for name in found if name in wanted}
        return Verdict(wanted, {name: name for name in recovered}, wrong)

    def verdict_with_strangers(self, caption: str, item: Reference, name_words: Collection[str]) -> Verdict:
        """So is a name that none of the film's references has."""
        verdict = self.verdict(caption, item)
        of_references = {word for text in (*item.captions, *(item.names or ())) for word in self.split(text)}
        invented = {
            name
            for clause in _BETWEEN_NAMES.split(caption)
            for name in _strangers(clause, self._by_film[item.group], name_words)
            if of_references.isdisjoint(name)
        }
        return replace(verdict, wrong=verdict.wrong | invented)

    def name(self, text: str) -> Name:
        words = tuple(self.split(text))
        return tuple(dropwhile(TITLES.__contains__, words)) or words

    def _names_of(self, item: Reference) -> dict[Name, str]:
        return {name: text for text in item.names or () if (name := self.name(text))}


def _strangers(clause: str, film: _FilmNames, name_words: Collection[str]) -> Iterator[Name]:
    """The names that are not the film's. Two name words in a row are one person: a given name and a surname."""
    words = film.split(clause)
    of_film: set[int] = set()
    for at, found in enumerate(film.mentions(clause)):
        of_film.update(range(at, at + max(map(len, found), default=0)))

    def is_part_of_name(at: int) -> bool:
        return at in of_film or words[at] in name_words or is_used_as_name(words[at], words[at - 1] if at else None)

    for is_name, run in groupby(range(len(words)), is_part_of_name):
        places = list(run) if is_name else []
        unknown = [words[at] for at in places if at not in of_film]
        if len(places) == 2 and len(unknown) == 1:
            continue  # the rest of the name of someone who has been judged already
        yield from (tuple(unknown[start : start + 2]) for start in range(0, len(unknown), 2))


def _longest(mentions: Sequence[Sequence[Name]]) -> set[Name]:
    """The names mentioned, counting "Mara Voss" once and not also as "Mara" and "Voss"."""
    names = set()
    end = 0
    for at, found in enumerate(mentions):
        if found and at >= end:
            name = max(found, key=len)
            names.add(name)
            end = at + len(name)
    return names
