"""Name recovery and name F1, in all their versions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ...text.tokenizer import tokenize
from ...text.words import letter_runs, plain_words
from ..base import Array, Corpus, Details, Finding, Metric, ratio
from ..characters.films import films_of
from .by_cast import verdict_by_cast
from .by_words import SetNames, Splitter, Verdict


def _splitter(corpus: Corpus) -> Splitter:
    """A board that is pinned to the first tokenizer keeps its numbers."""
    return letter_runs if corpus.tokenize is tokenize else plain_words


def _scored_names(corpus: Corpus) -> SetNames:
    return SetNames(corpus.references, _splitter(corpus))


def _all_names(corpus: Corpus) -> SetNames:
    return SetNames(corpus.all_references, _splitter(corpus))


def _by_references(corpus: Corpus) -> list[Verdict]:
    return list(map(corpus.once_for_whole_set(_scored_names).verdict, corpus.captions, corpus.references))


def _by_dictionary(corpus: Corpus) -> list[Verdict]:
    names = corpus.once_for_whole_set(_scored_names)
    judge = partial(names.verdict_with_strangers, name_words=names.name_words(corpus.captions))
    return list(map(judge, corpus.captions, corpus.references))


def _by_cast(corpus: Corpus) -> list[Verdict]:
    names = corpus.once_for_whole_set(_all_names)
    judge = partial(verdict_by_cast, films=films_of(corpus), names=names, name_words=names.name_words(corpus.captions))
    return list(map(judge, corpus.captions, corpus.references))


def _counts(judge: Callable[[Corpus], list[Verdict]], corpus: Corpus) -> Array:
    counts = [(len(verdict.recovered), len(verdict.wanted), len(verdict.wrong)) for verdict in corpus.once(judge)]
    return np.array(counts, np.float64)


def _f1(sums: Array) -> Array:
    recovered, wanted, wrong = np.moveaxis(sums, -1, 0)
    return ratio(np.stack([2 * recovered, wanted + recovered + wrong], axis=-1))


def _findings(judge: Callable[[Corpus], list[Verdict]], corpus: Corpus) -> list[list[Finding]]:
    return [
        [
            *(Finding("matched", text) for text in sorted(map(" ".join, verdict.recovered.values()))),
            *(Finding("missed", text) for name, text in verdict.wanted.items() if name not in verdict.recovered),
            *(Finding("invented", text) for text in sorted(map(" ".join, verdict.wrong))),
        ]
        for verdict in corpus.once(judge)
    ]


_BY_REFERENCES, _BY_DICTIONARY, _BY_CAST = (
    Details("names", partial(_findings, judge)) for judge in (_by_references, _by_dictionary, _by_cast)
)
NAME_RECOVERY = Metric(
    "name_recovery",
    "Name recovery",
    "2",
    partial(_counts, _by_cast),
    ratio,
    about="The share of the references' characters that the captions name. Wrong names cost nothing.",
    counts_words=True,
    needs_names=True,
    reads_cast=True,
    reads_all_references=True,
    scores_batches=True,
    details=_BY_CAST,
)
NAME_F1 = replace(
    NAME_RECOVERY,
    name="name_f1",
    title="Name F1",
    version="3",
    score=_f1,
    about="Whether the caption names the characters that the reference names, and no others.",
    english_only=True,  # by its dictionary
)


def _without_cast(metric: Metric, version: str, judge: Callable[[Corpus], list[Verdict]], details: Details) -> Metric:
    statistics = partial(_counts, judge)
    return replace(
        metric, version=version, statistics=statistics, details=details, reads_cast=False, reads_all_references=False
    )


METRICS = (
    NAME_RECOVERY,
    NAME_F1,
    _without_cast(NAME_RECOVERY, "1", _by_references, _BY_DICTIONARY),
    _without_cast(NAME_F1, "2", _by_dictionary, _BY_DICTIONARY),
    _without_cast(NAME_F1, "1", _by_references, _BY_REFERENCES),
)
