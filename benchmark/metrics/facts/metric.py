"""The three metrics, which share their work."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..base import Array, Corpus, Details, Finding, Metric
from .chance import MIN_ITEMS
from .claims import Comparison, compare, harmonic_mean
from .downloads import fetch_models
from .models import Models
from .reasons import findings
from .verdicts import Verdict, judge, mean_support

_DECIMALS = 6


def fact_scores(captions: Sequence[str], references: Sequence[Sequence[str]], models: Models) -> Array:
    """Items x (score, precision, recall), from 0 to 1, on the device of `models`."""
    comparisons = compare(captions, references, models)
    precision = _supports(judge([item.caption for item in comparisons], models))
    recall = _supports(judge([item.reference for item in comparisons], models))
    return np.column_stack([_harmonic_means(precision, recall), precision, recall])


def _supports(verdicts: Sequence[Sequence[Verdict]]) -> Array:
    return np.round([mean_support(text) for text in verdicts], _DECIMALS)


def _harmonic_means(precision: Array, recall: Array) -> Array:
    return np.round(list(map(harmonic_mean, precision, recall)), _DECIMALS)


def _models(corpus: Corpus) -> Models:
    fetch_models()  # so that a missing one is reported before any work is done
    return Models()


def _comparisons(corpus: Corpus) -> list[Comparison]:
    references = [item.captions for item in corpus.references]
    return compare(corpus.captions, references, corpus.once_for_all_systems(_models))


def _caption_verdicts(corpus: Corpus) -> list[list[Verdict]]:
    return judge([item.caption for item in corpus.once(_comparisons)], corpus.once_for_all_systems(_models))


def _reference_verdicts(corpus: Corpus) -> list[list[Verdict]]:
    return judge([item.reference for item in corpus.once(_comparisons)], corpus.once_for_all_systems(_models))


def _precision(corpus: Corpus) -> Array:
    return _supports(corpus.once(_caption_verdicts))


def _recall(corpus: Corpus) -> Array:
    return _supports(corpus.once(_reference_verdicts))


def _score(corpus: Corpus) -> Array:
    return _harmonic_means(corpus.once(_precision), corpus.once(_recall))


def _findings(corpus: Corpus) -> list[list[Finding]]:
    return list(map(findings, corpus.once(_caption_verdicts), corpus.once(_reference_verdicts)))


_fact_metric = partial(
    Metric,
    version="1",
    packages=("torch", "tokenizers", "safetensors", "huggingface_hub", "scipy"),
    fetch_model=fetch_models,
    english_only=True,
    min_items=MIN_ITEMS,
    details=Details("facts", _findings, ("supported", "missed", "unsupported")),
)
FACT_SCORE = _fact_metric(
    "fact_score",
    "Fact score",
    statistics=_score,
    about="Whether the caption says what the reference says, in any words, and nothing else.",
)
FACT_PRECISION = _fact_metric(
    "fact_precision", "Fact precision", statistics=_precision, about="How much of the caption the reference supports."
)
FACT_RECALL = _fact_metric(
    "fact_recall", "Fact recall", statistics=_recall, about="How much of the reference the caption says."
)
