"""Character names: the share of the references' names that captions have, and F1, which also counts wrong ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile

import numpy as np

from ..text.words import TITLES, plain_words
from .base import OUTCOMES, Array, Corpus, Details, Finding, Metric, ratio

Name = tuple[str, ...]


class _Cast:
    """The names in the references of one film."""

    def __init__(self) -> None:
        self._by_first_word: dict[str, set[Name]] = defaultdict(set)

    def add(self, names: Iterable[Name]) -> None:
        for name in names:
            self._by_first_word[name[0]].add(name)

    def mentions(self, text: str) -> list[list[Name]]:
        """For each word of the text, the names that start there."""
        words = tuple(plain_words(text))
        return [
            [name for name in self._by_first_word.get(word, ()) if words[at : at + len(name)] == name]
            for at, word in enumerate(words)
        ]


def name_outcomes(corpus: Corpus) -> list[dict[str, list[str]]]:
    """For each item, the names that were matched, missed and invented."""
    outcomes = []
    for item, (recovered, _, wrong) in zip(corpus.references, _judged(corpus), strict=True):
        spelled = {name: text for text in item.names or () if (name := _name(text))}
        matched, invented = (sorted(map(" ".join, names)) for names in (recovered, wrong))
        missed = [text for name, text in spelled.items() if name not in recovered]
        outcomes.append({"matched": matched, "missed": missed, "invented": invented})
    return outcomes


def _counts(corpus: Corpus) -> Array:
    return np.array([list(map(len, names)) for names in _judged(corpus)], np.float64)


def _judged(corpus: Corpus) -> Iterator[tuple[set[Name], set[Name], set[Name]]]:
    """For each item: names recovered, names in the reference, and wrong names."""
    wanted = [{name for name in map(_name, item.names or ()) if name} for item in corpus.references]
    casts: dict[str | None, _Cast] = defaultdict(_Cast)
    for item, names in zip(corpus.references, wanted, strict=True):
        casts[item.group].add(names)
    for caption, item, names in zip(corpus.captions, corpus.references, wanted, strict=True):
        mentions = casts[item.group].mentions(caption)
        # A word that the reference has too is no mistake, even if elsewhere it is a name: Jeep, and a jeep.
        excused = {name for text in item.captions for found in casts[item.group].mentions(text) for name in found}
        wrong = {name for name in _longest(mentions) - excused if not any(set(right) <= set(name) for right in names)}
        yield names.intersection(name for found in mentions for name in found), names, wrong


def _name(text: str) -> Name:
    words = tuple(plain_words(text))
    return tuple(dropwhile(TITLES.__contains__, words)) or words


def _longest(mentions: Sequence[Sequence[Name]]) -> set[Name]:
    """The names mentioned, counting "Mara Voss" once and not also as "Mara" and "Voss"."""
    names, free = set(), 0
    for at, found in enumerate(mentions):
        if found and at >= free:
            names.add(name := max(found, key=len))
            free = at + len(name)
    return names


def _f1(sums: Array) -> Array:
    recovered, wanted, wrong = np.moveaxis(sums, -1, 0)
    return ratio(np.stack([2 * recovered, wanted + recovered + wrong], axis=-1))


def _findings(corpus: Corpus) -> list[list[Finding]]:
    return [
        [Finding(outcome, text) for outcome in OUTCOMES for text in item[outcome]] for item in name_outcomes(corpus)
    ]


_DETAILS = Details("names", _findings)
NAME_RECOVERY = Metric(
    "name_recovery",
    "Name recovery",
    "1",
    _counts,
    ratio,
    about="The share of the references' character names that the captions have. Wrong names cost nothing.",
    needs_names=True,
    details=_DETAILS,
)
NAME_F1 = Metric(
    "name_f1",
    "Name F1",
    "1",
    _counts,
    _f1,
    about="Whether the caption names the characters that the reference names, and no others.",
    needs_names=True,
    details=_DETAILS,
)
METRICS = (NAME_RECOVERY, NAME_F1)
