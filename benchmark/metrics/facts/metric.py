"""The three metrics, which share their work."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..base import Array, Corpus, Details, Finding, Metric
from ..characters.films import films_of
from .chance import MIN_ITEMS, OtherReferences
from .claims import Comparison, compare, harmonic_mean
from .downloads import fetch_models
from .items import item_with_characters, plain_item
from .models import Models
from .reasons import findings
from .verdicts import Verdict, judge_captions, judge_references, precision, recall
from .versions import VERSION_1, VERSION_2, Version

_DECIMALS = 6


def fact_scores(
    captions: Sequence[str], references: Sequence[Sequence[str]], models: Models, version: Version = VERSION_2
) -> Array:
    """Items x (score, precision, recall), from 0 to 1, on the device of `models`, and without a cast."""
    items = [plain_item(caption, texts) for caption, texts in zip(captions, references, strict=True)]
    comparisons = compare(items, OtherReferences(references, models), version, models)
    verdicts = judge_captions(comparisons, version, models)
    precisions = _precisions(verdicts)
    recalls = _recalls(comparisons, judge_references(comparisons, verdicts, version, models), version)
    return np.column_stack([_harmonic_means(precisions, recalls), precisions, recalls])


def _precisions(verdicts: Sequence[Sequence[Verdict]]) -> Array:
    return np.round(list(map(precision, verdicts)), _DECIMALS)


def _recalls(comparisons: Sequence[Comparison], verdicts: Sequence[list[list[Verdict]]], version: Version) -> Array:
    pairs = zip(comparisons, verdicts, strict=True)
    return np.round([recall(texts, item.agreement, version) for item, texts in pairs], _DECIMALS)


def _harmonic_means(precisions: Array, recalls: Array) -> Array:
    return np.round(list(map(harmonic_mean, precisions, recalls)), _DECIMALS)


def _models(corpus: Corpus) -> Models:
    return corpus.once_for_whole_set(_new_models)


def _new_models(corpus: Corpus) -> Models:
    fetch_models()  # so that a missing one is reported before any work is done
    return Models()


@dataclass(frozen=True)
class _Steps:
    """One version's work on a corpus. Each step is done once, however many of the metrics need it."""

    version: Version

    def precision(self, corpus: Corpus) -> Array:
        return _precisions(corpus.once(self._caption_verdicts))

    def recall(self, corpus: Corpus) -> Array:
        return _recalls(corpus.once(self._comparisons), corpus.once(self._reference_verdicts), self.version)

    def score(self, corpus: Corpus) -> Array:
        return _harmonic_means(corpus.once(self.precision), corpus.once(self.recall))

    def findings(self, corpus: Corpus) -> list[list[Finding]]:
        pairs = zip(corpus.once(self._caption_verdicts), corpus.once(self._reference_verdicts), strict=True)
        return [findings(caption, closest, self.version) for caption, (closest, *_) in pairs]

    def _other_references(self, corpus: Corpus) -> OtherReferences:
        references = corpus.all_references if self.version.pools_references else corpus.references
        return OtherReferences([item.captions for item in references], _models(corpus))

    def _comparisons(self, corpus: Corpus) -> list[Comparison]:
        pairs = zip(corpus.captions, corpus.references, strict=True)
        if self.version.knows_characters:
            items = [item_with_characters(caption, reference, films_of(corpus)) for caption, reference in pairs]
        else:
            items = [plain_item(caption, reference.captions) for caption, reference in pairs]
        return compare(items, corpus.once_for_whole_set(self._other_references), self.version, _models(corpus))

    def _caption_verdicts(self, corpus: Corpus) -> list[list[Verdict]]:
        return judge_captions(corpus.once(self._comparisons), self.version, _models(corpus))

    def _reference_verdicts(self, corpus: Corpus) -> list[list[list[Verdict]]]:
        comparisons = corpus.once(self._comparisons)
        return judge_references(comparisons, corpus.once(self._caption_verdicts), self.version, _models(corpus))


def _metrics(version: Version) -> tuple[Metric, ...]:
    steps = _Steps(version)
    metric = partial(
        Metric,
        version=version.name,
        packages=("torch", "tokenizers", "safetensors", "huggingface_hub", "scipy"),
        fetch_model=fetch_models,
        english_only=True,
        reads_cast=version.knows_characters,
        reads_all_references=version.pools_references,
        scores_batches=True,
        min_items=MIN_ITEMS,
        details=Details("facts", steps.findings, ("supported", "missed", "unsupported")),
    )
    return (
        metric(
            "fact_score",
            "Fact score",
            statistics=steps.score,
            about="Whether the caption says what the references say, in any words, and nothing else.",
        ),
        metric(
            "fact_precision",
            "Fact precision",
            statistics=steps.precision,
            about="How much of the caption the references support.",
        ),
        metric(
            "fact_recall", "Fact recall", statistics=steps.recall, about="How much of the references the caption says."
        ),
    )


METRICS = (*_metrics(VERSION_2), *_metrics(VERSION_1))
