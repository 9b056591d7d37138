"""Character names: the share of the references' names that captions have, and F1, which also counts wrong ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile, groupby

import numpy as np

from ..formats.references import Reference
from ..text.tokenizer import tokenize
from ..text.words import TITLES, letter_runs, plain_words
from .base import Array, Corpus, Details, Finding, Metric, ratio
from .dictionary import is_used_as_name, name_like

Name = tuple[str, ...]
Splitter = Callable[[str], list[str]]

_BETWEEN_NAMES = re.compile(r"[,;:.!?()&/]")


@dataclass(frozen=True)
class _Verdict:
    """On the names of one caption."""

    wanted: dict[Name, str]  # the reference's, each as it is written there
    recovered: set[Name]
    wrong: set[Name]


class _Cast:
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


def _by_cast(corpus: Corpus) -> list[_Verdict]:
    """Version 1: a wrong name is one of the film's cast that the reference does not have."""
    casts = corpus.once_for_whole_set(_casts)
    verdicts = []
    for caption, item in zip(corpus.captions, corpus.references, strict=True):
        cast = casts[item.group]
        wanted = _names_of(item, cast.split)
        mentions = cast.mentions(caption)
        # A word that the reference has too is no mistake, even if elsewhere it is a name: Jeep, and a jeep.
        excused = {name for text in item.captions for found in cast.mentions(text) for name in found}
        wrong = {name for name in _longest(mentions) - excused if not any(set(right) <= set(name) for right in wanted)}
        recovered = {name for found in mentions for name in found if name in wanted}
        verdicts.append(_Verdict(wanted, recovered, wrong))
    return verdicts


def _by_cast_and_dictionary(corpus: Corpus) -> list[_Verdict]:
    """Version 2: so is a name that the film's cast does not have at all."""
    casts = corpus.once_for_whole_set(_casts)
    used = {word for caption in corpus.captions for word in letter_runs(caption)}
    name_words = name_like(used - corpus.once_for_whole_set(_ordinary_words))
    verdicts = []
    for caption, item, verdict in zip(corpus.captions, corpus.references, corpus.once(_by_cast), strict=True):
        of_references = {word for text in (*item.captions, *(item.names or ())) for word in letter_runs(text)}
        invented = {
            name
            for clause in _BETWEEN_NAMES.split(caption)
            for name in _strangers(clause, casts[item.group], name_words)
            if of_references.isdisjoint(name)
        }
        verdicts.append(replace(verdict, wrong=verdict.wrong | invented))
    return verdicts


def _strangers(clause: str, cast: _Cast, name_words: Collection[str]) -> Iterator[Name]:
    """The names that are not the cast's. Two name words in a row are one person: a given name and a surname."""
    words = cast.split(clause)
    of_cast: set[int] = set()
    for at, found in enumerate(cast.mentions(clause)):
        of_cast.update(range(at, at + max(map(len, found), default=0)))

    def is_part_of_name(at: int) -> bool:
        return at in of_cast or words[at] in name_words or is_used_as_name(words[at], words[at - 1] if at else None)

    for is_name, run in groupby(range(len(words)), is_part_of_name):
        places = list(run) if is_name else []
        unknown = [words[at] for at in places if at not in of_cast]
        if len(places) == 2 and len(unknown) == 1:
            continue  # the rest of a cast member's name, who has been judged already
        yield from (tuple(unknown[start : start + 2]) for start in range(0, len(unknown), 2))


def _casts(corpus: Corpus) -> dict[str | None, _Cast]:
    split = _splitter(corpus)
    casts: dict[str | None, _Cast] = defaultdict(partial(_Cast, split))
    for item in corpus.references:
        casts[item.group].add(_names_of(item, split))
    return casts


def _ordinary_words(corpus: Corpus) -> set[str]:
    """The words that references use, and never as a character's name. A dictionary lacks some, such as "orc"."""
    used = {word for item in corpus.references for text in item.captions for word in letter_runs(text)}
    return used - {word for item in corpus.references for name in _names_of(item, _splitter(corpus)) for word in name}


def _splitter(corpus: Corpus) -> Splitter:
    """A board that is pinned to the first tokenizer keeps its numbers."""
    return letter_runs if corpus.tokenize is tokenize else plain_words


def _names_of(item: Reference, split: Splitter) -> dict[Name, str]:
    return {name: text for text in item.names or () if (name := _name(text, split))}


def _name(text: str, split: Splitter) -> Name:
    words = tuple(split(text))
    return tuple(dropwhile(TITLES.__contains__, words)) or words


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


def _counts(judge: Callable[[Corpus], list[_Verdict]], corpus: Corpus) -> Array:
    counts = [(len(verdict.recovered), len(verdict.wanted), len(verdict.wrong)) for verdict in corpus.once(judge)]
    return np.array(counts, np.float64)


def _f1(sums: Array) -> Array:
    recovered, wanted, wrong = np.moveaxis(sums, -1, 0)
    return ratio(np.stack([2 * recovered, wanted + recovered + wrong], axis=-1))


def _findings(judge: Callable[[Corpus], list[_Verdict]], corpus: Corpus) -> list[list[Finding]]:
    return [
        [
            *(Finding("matched", text) for text in sorted(map(" ".join, verdict.recovered))),
            *(Finding("missed", text) for name, text in verdict.wanted.items() if name not in verdict.recovered),
            *(Finding("invented", text) for text in sorted(map(" ".join, verdict.wrong))),
        ]
        for verdict in corpus.once(judge)
    ]


_DETAILS = Details("names", partial(_findings, _by_cast_and_dictionary))
NAME_RECOVERY = Metric(
    "name_recovery",
    "Name recovery",
    "1",
    partial(_counts, _by_cast),
    ratio,
    about="The share of the references' character names that the captions have. Wrong names cost nothing.",
    counts_words=True,
    needs_names=True,
    scores_batches=True,
    details=_DETAILS,
)
NAME_F1 = Metric(
    "name_f1",
    "Name F1",
    "2",
    partial(_counts, _by_cast_and_dictionary),
    _f1,
    about="Whether the caption names the characters that the reference names, and no others.",
    english_only=True,  # by its dictionary
    needs_names=True,
    scores_batches=True,
    details=_DETAILS,
)
NAME_F1_1 = replace(
    NAME_F1, version="1", statistics=partial(_counts, _by_cast), details=Details("names", partial(_findings, _by_cast))
)
METRICS = (NAME_RECOVERY, NAME_F1, NAME_F1_1)
