"""Scoring one system's captions."""

import logging
import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from ..errors import InputError, first_few
from ..files import StrPath
from ..formats.predictions import PredictionSource, describe, in_order, load_predictions
from ..formats.references import References, ReferenceSource, load_references
from ..knowledge.extraction import extract_with, find_extractor
from ..knowledge.schema import Extractor, Knowledge
from ..metrics import METRICS
from ..metrics.base import Array, Corpus, Metric
from ..metrics.cider import CIDER, FEW_ITEMS
from ..metrics.knowledge import agreements, precision_and_recall
from ..output.display import figure, span, text_table
from ..text import tokenizer
from ..text.normalisation import NORMALISATIONS
from .bootstrap import RESAMPLES, Blocks, choose_blocks, interval, resampled_sums

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scores:
    """Scores on the papers' scale, x 100. A metric of names or events is None where there are none to count."""

    scores: dict[str, float | None]
    n: int
    signature: str  # equal signatures mean comparable numbers
    _statistics: dict[str, Array] = field(repr=False, compare=False)
    _corpus: Corpus = field(repr=False, compare=False)

    def __getitem__(self, metric: str) -> float | None:
        return self.scores[metric]

    def __str__(self) -> str:
        rows = [(METRICS[name].title, figure(value), span(self.intervals[name])) for name, value in self.scores.items()]
        table = text_table(("Metric", "Score", "95% interval"), rows)
        shares = "".join(
            f"{METRICS[name].title}: precision {figure(share['precision'])}, recall {figure(share['recall'])}.\n"
            for name, share in self.precision_recall.items()
        )
        return f"{table}\n\n{shares}{self.n:,} items. Intervals: {self.resampling}.\nSignature: {self.signature}"

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float] | None]:
        """Each score's 95% bootstrap interval, worked out on first use."""
        sums = resampled_sums(list(self._statistics.values()), self._blocks, RESAMPLES, seed=0)
        return {name: interval(METRICS[name].score(s), self._blocks) for name, s in zip(self.scores, sums, strict=True)}

    @property
    def resampling(self) -> str:
        """What the intervals rest on."""
        return f"{RESAMPLES:,} resamples of {self._blocks.description}"

    @cached_property
    def _blocks(self) -> Blocks:
        return choose_blocks(self._corpus.references)

    @cached_property
    def per_item(self) -> dict[str, dict[str, float | None]]:
        """Each item's scores, by id."""
        values = {name: METRICS[name].score(statistics).tolist() for name, statistics in self._statistics.items()}
        return {
            item.id: {name: percent(values[name][number]) for name in values}
            for number, item in enumerate(self._corpus.references)
        }

    @property
    def precision_recall(self) -> dict[str, dict[str, float | None]]:
        """Of entity and event F1."""
        return {
            name: dict(zip(("precision", "recall"), map(percent, precision_and_recall(rows.sum(axis=0))), strict=True))
            for name, rows in self._statistics.items()
            if METRICS[name].needs_extractor
        }

    @cached_property
    def facts(self) -> dict[str, dict[str, dict[str, list[object]]]]:
        """By id, the `entities` (texts) and `events` (type, role, text) that were matched, missed and invented."""
        facts: dict[str, dict[str, dict[str, list[object]]]] = {item.id: {} for item in self._corpus.references}
        for name, kind in (("entity_f1", "entities"), ("event_f1", "events")):
            if name in self.scores:
                for item, result in zip(facts.values(), agreements(name, self._corpus), strict=True):
                    item[kind] = {
                        outcome: [[*fact.label, fact.text] if fact.label else fact.text for fact in found]
                        for outcome, found in vars(result).items()
                    }
        return facts


def score(
    predictions: PredictionSource,
    references: ReferenceSource | None = None,
    *,
    dataset: StrPath | None = None,
    config: str | None = None,
    split: str = "test",
    metrics: Sequence[str] | None = None,
    normalise: str | None = None,
    allow_missing: bool = False,
    ids_from: StrPath | None = None,
    extractor: Extractor | str | None = None,
) -> Scores:
    """Score predictions against `references`, or against a split of a `dataset` folder.

    Predictions are a file, a mapping from id to caption, or captions in the references' order. References are a
    file, a mapping or a sequence, with one caption or a list of them for each item. `metrics` and `normalise`
    ("none" or "news") default to the task's; references have all metrics that need no model, and no normalisation.
    `extractor` replaces the built-in one for entity and event F1.
    """
    scorer = Scorer(load_references(references, dataset, config, split), metrics, normalise, extractor)
    captions = load_predictions(predictions, scorer.references, ids_from)
    return scorer.score(in_order(captions, scorer.references, describe(predictions), allow_missing=allow_missing))


class Scorer:
    """References and metrics, for scoring any number of systems alike."""

    def __init__(
        self,
        references: References,
        metrics: Sequence[str] | None,
        normalise: str | None,
        extractor: Extractor | str | None = None,
    ) -> None:
        normalise = normalise or (references.task.normalisation if references.task else "none")
        if normalise not in NORMALISATIONS:
            raise InputError(f"There is no normalisation {normalise!r}. Choose from: {', '.join(NORMALISATIONS)}.")
        self.references = references
        self.normalisation = NORMALISATIONS[normalise]
        self.metrics = _choose_metrics(references, metrics)
        chosen = find_extractor(extractor)
        self._extractor_version = chosen.version
        self._extract: Callable[[Sequence[str]], list[Knowledge]] = partial(extract_with, chosen)
        if CIDER in self.metrics and len(references.items) < FEW_ITEMS:
            log.warning(
                "CIDEr is meaningless on %d item(s): it weighs words by their rarity among the references.",
                len(references.items),
            )

    def use_annotations(self, look_up: Callable[[Sequence[str]], list[Knowledge]]) -> None:
        """Take people's entities and events in place of an extractor's."""
        self._extractor_version, self._extract = "manual", look_up

    @property
    def signature(self) -> str:
        parts = {"refs": self.references.hash, "norm": self.normalisation.version, "tok": tokenizer.VERSION}
        if any(metric.needs_extractor for metric in self.metrics):
            parts["extractor"] = self._extractor_version
        versions = {metric.name: metric.version for metric in sorted(self.metrics, key=lambda metric: metric.name)}
        return "|".join(f"{key}:{value}" for key, value in (parts | versions).items())

    def score(self, captions: Sequence[str]) -> Scores:
        if self.normalisation.version == "none":
            _warn_of_loose_accents(captions, self.references)
        corpus = Corpus(captions, self.references.items, self.normalisation.apply, self._extract)
        computed = {compute: compute(corpus) for compute in dict.fromkeys(m.statistics for m in self.metrics)}
        statistics = {metric.name: computed[metric.statistics] for metric in self.metrics}
        scores = {m.name: percent(float(m.score(statistics[m.name].sum(axis=0)))) for m in self.metrics}
        return Scores(scores, len(captions), self.signature, statistics, corpus)


def percent(share: float) -> float | None:
    # Rounded, so that the order of a sum cannot show in the last digits.
    return None if math.isnan(share) else round(100 * share, 10)


def _warn_of_loose_accents(captions: Sequence[str], references: References) -> None:
    """Composing them would give other numbers than pycocoevalcap's."""
    if loose := [
        item.id
        for caption, item in zip(captions, references.items, strict=True)
        if not all(unicodedata.is_normalized("NFC", text) for text in (caption, *item.captions))
    ]:
        log.warning(
            "Accents are stored apart from their letters in %s, and such a word does not match its composed spelling. "
            "Save predictions and references in Unicode's NFC form.",
            first_few(loose),
        )


def _choose_metrics(references: References, names: Sequence[str] | None) -> list[Metric]:
    has_names = all(item.names is not None for item in references.items)
    if names is None:
        usable = [m.name for m in METRICS.values() if not m.needs_extractor and (has_names or not m.needs_names)]
        names = references.task.metrics if references.task else usable
    elif isinstance(names, str):
        names = names.split(",")
    names = list(dict.fromkeys(name.strip().lower().replace("-", "_") for name in names if name.strip()))
    if (unknown := [name for name in names if name not in METRICS]) or not names:
        raise InputError(f"There is no metric {', '.join(unknown)!r}. Choose from: {', '.join(METRICS)}.")
    if not has_names and (needy := [name for name in names if METRICS[name].needs_names]):
        raise InputError(
            f"{needy[0]} needs each item's character names, and {references.source} has none. "
            'Score against an LSMDC-Context config, or give every reference a list of "names".'
        )
    return [METRICS[name] for name in names]
