"""Scoring one system's captions."""

import logging
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from urllib.parse import quote

import numpy as np

from ..errors import InputError, first_few
from ..files import StrPath, value_hash
from ..formats.options import Columns, Wrapping, wrapping_choice
from ..formats.predictions import PredictionSource, describe, in_order, load_predictions
from ..formats.references import Reference, References, ReferenceSource, load_references
from ..knowledge.extraction import extract_with
from ..knowledge.schema import Extractor, Knowledge
from ..metrics.base import Array, Corpus, Metric, with_count
from ..metrics.registry import MetricChoice
from ..text.languages import unspaced
from ..text.normalisation import NORMALISATIONS
from ..text.tokenizer import TOKENIZERS, tokenizer_for
from ..text.wrapping import VERSION as CLEANER_VERSION
from .breakdown import items_by_value
from .results import Scores
from .selection import select_metrics

log = logging.getLogger(__name__)

_MANUAL = "manual"  # stands for the extractor's version where people did its work


def score(
    predictions: PredictionSource,
    references: ReferenceSource | None = None,
    *,
    dataset: StrPath | None = None,
    config: str | None = None,
    split: str = "test",
    metrics: MetricChoice | None = None,
    normalise: str | None = None,
    allow_missing: bool = False,
    ids_from: StrPath | None = None,
    extractor: Extractor | str | None = None,
    subset: bool = False,
    by: str | None = None,
    columns: Columns | None = None,
    clean: bool = False,
    as_is: bool = False,
) -> Scores:
    """Score predictions against `references`, or against a split of a `dataset` folder.

    Predictions are a file, a mapping from id to caption, or captions in the references' order. References are a
    file, a mapping or a sequence, with one caption or a list of them for each item. `metrics` and `normalise`
    ("none" or "news") default to the task's; references have all metrics that need no model, and no normalisation.
    Each metric is a name, name@version, module:name or a `Metric`. `extractor` replaces the built-in one.

    Predictions must have every id, unless `allow_missing` scores the others as empty or `subset` leaves them out.
    `by` names a column to break the scores down by, and `columns` those to read from the files. A file that has a
    column of references beside its captions may be given alone.

    Captions with a model's wrapping, such as its reasoning, are refused, unless `clean` takes that off or `as_is`
    scores them as they stand.
    """
    check_missing_rule(subset=subset, allow_missing=allow_missing)
    wrapping = wrapping_choice(clean=clean, as_is=as_is)
    whole = load_references(references, dataset, config, split, columns=columns, predictions=predictions)
    captions = load_predictions(predictions, whole, ids_from, columns=columns, wrapping=wrapping)
    scored = replace(whole, items=tuple(item for item in whole.items if item.id in captions)) if subset else whole
    if by is not None:
        items_by_value(scored, by)  # a wrong column is refused before the slow part
    ordered = in_order(captions, scored, describe(predictions), allow_missing=allow_missing)
    scorer = SetScorer(scored, metrics, normalise, extractor, subset_of=whole, wrapping=wrapping)
    return replace(scorer.score(ordered), by_column=by).with_record_of(predictions)


def check_missing_rule(*, subset: bool, allow_missing: bool) -> None:
    if subset and allow_missing:
        raise InputError("--subset leaves missing ids out, and --allow-missing scores them as empty. Give only one.")


class SetScorer:
    """References and metrics, for scoring any number of systems alike."""

    def __init__(
        self,
        references: References,
        metrics: MetricChoice | dict[str, Metric] | None,
        normalise: str | None,
        extractor: Extractor | str | None = None,
        *,
        subset_of: References | None = None,
        ranks: bool = False,
        in_batches: bool = False,
        wrapping: Wrapping = "refuse",
    ) -> None:
        """A dict of metrics fixes their keys. `subset_of` is the set that these were chosen from.

        With `ranks`, for scores that put systems in order, it is an error if the first metric cannot be loaded.
        `in_batches` refuses a metric that gives a caption no value of its own. `wrapping` is only recorded.
        """
        normalise = normalise or (references.task.normalisation if references.task else "none")
        if normalise not in NORMALISATIONS:
            raise InputError(f"There is no normalisation {normalise!r}. Choose from: {', '.join(NORMALISATIONS)}.")
        selection = select_metrics(references, metrics, extractor, ranks=ranks, in_batches=in_batches)
        if references.lacks_spaces and any(metric.counts_words for metric in selection.metrics.values()):
            raise InputError(unspaced(references.source))
        if normalise != "none" and not references.is_english:
            raise InputError(f"The normalisation {normalise} knows only English. Give --normalise none.")
        self.references = references
        self.normalisation = NORMALISATIONS[normalise]
        self.metrics = selection.metrics
        self.left_out = selection.left_out
        self._whole = subset_of or references
        self._tokenizer = references.pinned_tokenizer or tokenizer_for(self._whole.texts)
        self._wrapping = wrapping
        self._extractor_version = selection.extractor.version
        self._extract: Callable[[Sequence[str]], list[Knowledge]] = partial(extract_with, selection.extractor)
        self._reference_cache: dict[object, object] = {}
        _warn_of_few_items(self.metrics.values(), len(references.items), len(self._whole.items))

    def use_annotations(self, look_up: Callable[[Sequence[str]], list[Knowledge]]) -> None:
        """Take people's entities and events in place of an extractor's."""
        self._extractor_version = _MANUAL
        self._extract = look_up

    @cached_property
    def signature(self) -> str:
        """All that the scores depend on. Boards compare it exactly, so the order of its parts must never change."""
        metrics = sorted(self.metrics.values(), key=lambda metric: (metric.name, metric.version))
        parts = [f"refs:{self.references.hash}"]
        if len(self.references.items) < len(self._whole.items):
            parts.append(f"subset:{len(self.references.items)}-of-{len(self._whole.items)}")
            if any(metric.reads_all_references for metric in metrics):
                parts.append(f"whole:{self._whole.hash}")
        if any(metric.reads_cast for metric in metrics) and self._whole.cast_hash:
            parts.append(f"cast:{self._whole.cast_hash}")
        if self._reads_contexts:
            parts.append(f"contexts:{self._contexts_hash}")
        if self._wrapping != "refuse":
            parts.append(f"wrapping:clean-{CLEANER_VERSION}" if self._wrapping == "clean" else "wrapping:as-is")
        parts += [f"norm:{self.normalisation.version}", f"tok:{self._tokenizer}"]
        if any(metric.needs_extractor for metric in metrics):
            parts.append(f"extractor:{self._extractor_version}")
        settings: dict[str, str] = {}
        for metric in metrics:
            settings.update(metric.settings(self.references.items) if metric.settings else {})
        parts += [f"{name}:{quote(value, safe='/:@+')}" for name, value in settings.items()]
        parts += [f"{metric.name}:{metric.version}" for metric in metrics]
        return "|".join(parts)

    @property
    def _reads_contexts(self) -> bool:
        return any(metric.needs_contexts for metric in self.metrics.values())

    @cached_property
    def _contexts_hash(self) -> str:
        pairs = zip(self.references.items, self.references.contexts, strict=True)
        return value_hash(sorted([item.id, value_hash(contexts)] for item, contexts in pairs))

    def corpus(self, captions: Sequence[str]) -> Corpus:
        return Corpus(
            captions=captions,
            references=self._composed(self.references.items),
            normalise=self.normalisation.apply,
            tokenize=TOKENIZERS[self._tokenizer],
            extract=self._extract,
            contexts=self.references.contexts if self._reads_contexts else (),
            whole_set=self._composed(self._whole.items),
            reference_cache=self._reference_cache,
        )

    def _composed(self, items: Sequence[Reference]) -> Sequence[Reference]:
        """Captions get their accents composed as they are loaded. References keep theirs, for their hash."""
        if self._tokenizer == "ptb-1":
            return items
        compose = partial(unicodedata.normalize, "NFC")
        return [replace(item, captions=tuple(map(compose, item.captions))) for item in items]

    def score(self, captions: Sequence[str]) -> Scores:
        corpus = self.corpus(captions)
        statistics = {key: statistics_of(metric, corpus) for key, metric in self.metrics.items()}
        return Scores(
            scores={key: metric.score_of(statistics[key]) for key, metric in self.metrics.items()},
            n=len(captions),
            signature=self.signature,
            metrics=self.metrics,
            statistics=statistics,
            references=self.references,
            corpus=corpus,
            left_out=self.left_out,
            total=len(self._whole.items),
            is_manual=self._extractor_version == _MANUAL,
        ).with_leaks(self.references.leaks)


def statistics_of(metric: Metric, corpus: Corpus) -> Array:
    """Items x columns. The metric may be a user's, so what it gives is checked."""
    given = corpus.once(metric.statistics)
    advice = "Its `statistics` must give one finite number, or one row of them, for each item."
    try:
        statistics = np.asarray(given, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The metric {metric.name} gave {given!r:.60}, which is not an array. {advice}") from error
    if statistics.ndim not in (1, 2) or len(statistics) != len(corpus.captions):
        raise InputError(
            f"The metric {metric.name} gave an array of shape {statistics.shape} for {len(corpus.captions):,} items. "
            f"{advice}"
        )
    if statistics.ndim == 1:
        statistics = with_count(statistics)
    is_finite = np.isfinite(statistics).all(axis=1)
    if unusable := [corpus.references[int(row)].id for row in np.flatnonzero(~is_finite)]:
        raise InputError(f"The metric {metric.name} gave no finite number for {first_few(unusable)}. {advice}")
    return statistics


def _warn_of_few_items(metrics: Iterable[Metric], items: int, all_items: int) -> None:
    titles_by_minimum = defaultdict(list)
    for metric in metrics:
        if (all_items if metric.reads_all_references else items) < metric.min_items:
            titles_by_minimum[metric.min_items].append(metric.title)
    for minimum, titles in titles_by_minimum.items():
        log.warning(
            "%s %s little on fewer than %d items, and this set has %d: each item is judged by the others. "
            "To score a few items of a larger set, use ctxcap.Scorer.",
            ", ".join(titles),
            "means" if len(titles) == 1 else "mean",
            minimum,
            items,
        )
