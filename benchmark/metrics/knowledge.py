"""Entity F1 and event F1 (Whitehead 4.2), micro-averaged."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..knowledge.matching import Agreement, Fact, agreement, names_of, triples_of
from ..knowledge.schema import Knowledge
from .base import OUTCOMES, Array, Corpus, Details, Finding, Metric, ratio

Facts = Callable[[Knowledge], list[Fact]]
_FACTS: dict[str, Facts] = {"entity_f1": names_of, "event_f1": triples_of}


def agreements(metric: str, corpus: Corpus) -> list[Agreement]:
    """Each caption's agreement with the reference that it agrees with best."""
    facts, best = _FACTS[metric], []
    for caption, references in zip(*corpus.knowledge, strict=True):
        found = facts(caption)
        best.append(max((agreement(found, facts(reference)) for reference in references), key=_merit))
    return best


def precision_and_recall(sums: Array) -> tuple[float, float]:
    return float(ratio(sums[[0, 1]])), float(ratio(sums[[0, 2]]))


def _merit(result: Agreement) -> tuple[float, int, int]:
    matched, found, wanted = _counts(result)
    return matched / (found + wanted) if matched else 0, matched, -wanted


def _counts(result: Agreement) -> tuple[int, int, int]:
    matched = len(result.matched)
    return matched, matched + len(result.invented), matched + len(result.missed)


def _statistics(metric: str, corpus: Corpus) -> Array:
    return np.array([_counts(result) for result in agreements(metric, corpus)], np.float64)


def _f1(sums: Array) -> Array:
    return ratio(np.stack([2 * sums[..., 0], sums[..., 1] + sums[..., 2]], axis=-1))


def _findings(metric: str, corpus: Corpus) -> list[list[Finding]]:
    return [
        [Finding(outcome, fact.text, fact.label) for outcome in OUTCOMES for fact in getattr(result, outcome)]
        for result in agreements(metric, corpus)
    ]


ENTITY_F1 = Metric(
    "entity_f1",
    "Entity F1",
    "1",
    partial(_statistics, "entity_f1"),
    _f1,
    about="Whether the caption names the people, places and organisations that the reference names, and no others.",
    needs_extractor=True,
    extractor="bert-ace-1",
    details=Details("entities", partial(_findings, "entity_f1")),
    precision_and_recall=precision_and_recall,
)
EVENT_F1 = Metric(
    "event_f1",
    "Event F1",
    "1",
    partial(_statistics, "event_f1"),
    _f1,
    about="Whether the caption reports the reference's events, with the same participants in the same roles.",
    needs_extractor=True,
    extractor="bert-ace-1",
    details=Details("events", partial(_findings, "event_f1")),
    precision_and_recall=precision_and_recall,
)
METRICS = (ENTITY_F1, EVENT_F1)
