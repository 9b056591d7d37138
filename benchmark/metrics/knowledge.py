"""Entity F1 and event F1 (Whitehead 4.2), micro-averaged. Their versions differ in what counts as a match."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..knowledge.matching import BY_HEAD, BY_THING, EXACT, Agreement, Fact, Matching
from ..knowledge.schema import Knowledge
from .base import OUTCOMES, Array, Corpus, Details, Finding, Metric, ratio


@dataclass(frozen=True)
class _Comparison:
    """One kind of fact, under one version's matching."""

    matching: Matching
    facts_of: Callable[[Knowledge, str], list[Fact]]

    def statistics(self, corpus: Corpus) -> Array:
        return np.array([_counts(agreement) for agreement in corpus.once(self._agreements)], np.float64)

    def findings(self, corpus: Corpus) -> list[list[Finding]]:
        return [
            [Finding(outcome, fact.text, fact.label) for outcome in OUTCOMES for fact in getattr(agreement, outcome)]
            for agreement in corpus.once(self._agreements)
        ]

    def _agreements(self, corpus: Corpus) -> list[Agreement]:
        """Each caption's agreement with the reference that it agrees with best."""
        of_captions, _ = corpus.knowledge
        of_references = corpus.once_for_all_systems(self._reference_facts)
        best = []
        for caption, knowledge, references in zip(corpus.captions, of_captions, of_references, strict=True):
            found = self.facts_of(knowledge, caption)
            best.append(max((self.matching.agreement(found, wanted) for wanted in references), key=_closeness))
        return best

    def _reference_facts(self, corpus: Corpus) -> list[list[list[Fact]]]:
        _, of_references = corpus.knowledge
        return [
            [self.facts_of(knowledge, text) for knowledge, text in zip(extracted, item.captions, strict=True)]
            for extracted, item in zip(of_references, corpus.references, strict=True)
        ]


def _closeness(agreement: Agreement) -> tuple[float, int, int]:
    """By F1; among equals, the reference with more matches, and then the one that asks for less."""
    matched, found, wanted = _counts(agreement)
    return matched / (found + wanted) if matched else 0, matched, -wanted


def _counts(agreement: Agreement) -> tuple[int, int, int]:
    matched = len(agreement.matched)
    return matched, matched + len(agreement.invented), matched + len(agreement.missed)


def _f1(sums: Array) -> Array:
    return ratio(np.stack([2 * sums[..., 0], sums[..., 1] + sums[..., 2]], axis=-1))


def _precision_and_recall(sums: Array) -> tuple[float, float]:
    return float(ratio(sums[[0, 1]])), float(ratio(sums[[0, 2]]))


def _entity_f1(version: str, matching: Matching, extractor: str | None = None) -> Metric:
    names = _Comparison(matching, matching.names_of)
    return Metric(
        "entity_f1",
        "Entity F1",
        version,
        names.statistics,
        _f1,
        about="Whether the caption names the people, places and organisations that the reference names, and no others.",
        needs_extractor=True,
        english_only=True,
        extractor=extractor,
        scores_batches=True,
        details=Details("entities", names.findings),
        precision_and_recall=_precision_and_recall,
    )


def _event_f1(version: str, matching: Matching, extractor: str | None = None) -> Metric:
    triples = _Comparison(matching, matching.triples_of)
    return Metric(
        "event_f1",
        "Event F1",
        version,
        triples.statistics,
        _f1,
        about="Whether the caption reports the reference's events, with the same participants in the same roles.",
        needs_extractor=True,
        english_only=True,
        extractor=extractor,
        scores_batches=True,
        details=Details("events", triples.findings),
        precision_and_recall=_precision_and_recall,
    )


METRICS = (
    _entity_f1("2", BY_THING),
    _event_f1("2", BY_THING),
    _entity_f1("exact", EXACT),
    _event_f1("exact", EXACT),
    _entity_f1("1", BY_HEAD, extractor="bert-ace-1"),
    _event_f1("1", BY_HEAD, extractor="bert-ace-1"),
)
