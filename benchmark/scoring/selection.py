"""Which metrics to score with: those asked for, or those of the defaults that this installation can run."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import cast

from ..errors import InputError
from ..formats.references import References
from ..install import how_to_install, is_installed
from ..knowledge.extraction import BuiltIn, extract_with, find_extractor
from ..knowledge.schema import Extractor
from ..metrics.base import Corpus, Metric
from ..metrics.registry import MetricChoice, built_in_metric, default_versions, find_metrics, is_built_in
from ..tasks.base import TEXT_METRICS
from ..text.languages import unspaced

log = logging.getLogger(__name__)

OWN_EXTRACTOR = "extractor@1"  # in a signature: that of old versions, beside the default one

_ANY_LANGUAGE = ("cider", "rouge_l", "bleu_4")
_EXTRACTOR_PACKAGES = ("torch", "tokenizers", "safetensors", "huggingface_hub")


@dataclass(frozen=True)
class Selection:
    metrics: dict[str, Metric]  # by the key that each one's score has
    extractor: Extractor
    left_out: dict[str, str] = field(default_factory=dict)  # why, for each default metric that cannot run


def select_metrics(
    references: References,
    asked: MetricChoice | dict[str, Metric] | None,
    extractor: Extractor | str | None,
    *,
    ranks: bool = False,
    in_batches: bool = False,
) -> Selection:
    """A metric that was asked for and cannot run is an error. A default one is left out, with a warning.

    Where the scores are to rank systems, the first metric is never left out, and its model is fetched at once.
    """
    if asked is None:
        return _defaults(references, extractor, ranks=ranks, in_batches=in_batches)
    is_keyed = isinstance(asked, dict) and all(isinstance(metric, Metric) for metric in asked.values())
    metrics = cast(dict[str, Metric], asked) if is_keyed else find_metrics(cast(MetricChoice, asked), references.task)
    chosen = _extractor_for(metrics.values(), extractor)
    obstacles = {}
    for place, (key, metric) in enumerate(metrics.items()):
        obstacle = _obstacle(metric, references, chosen, in_batches)
        if ranks and place == 0:
            obstacle = obstacle or _missing_model(metric, chosen, {})
        if obstacle:
            obstacles[key] = f"{key} cannot be scored. {obstacle}"
    if obstacles:
        others = [key for key in metrics if key not in obstacles and is_built_in(metrics[key])]
        advice = [f"For the other metrics alone, give --metrics {','.join(others)}."] if others and not is_keyed else []
        raise InputError("\n".join([*obstacles.values(), *advice]))
    if extractor is None:
        metrics = {key: _with_own_extractor(metric, chosen) for key, metric in metrics.items()}
    return Selection(metrics, chosen)


def _defaults(references: References, extractor: Extractor | str | None, *, ranks: bool, in_batches: bool) -> Selection:
    if references.task is None:
        usable = (metric for metric in default_versions() if not metric.needs_model)
        wanted = tuple(metric.name for metric in usable if not _missing_data(metric, references))
    else:
        wanted = references.task.metrics
    declared = {name: built_in_metric(name) for name in wanted}
    chosen = _extractor_for(filter(None, declared.values()), extractor)
    left_out = {}
    fetched: dict[object, str | None] = {}  # metrics that share a model try its download once
    for name, metric in declared.items():
        if metric is None:
            left_out[name] = "The task lists it, but it is not part of this ctxcap. Give it as --metrics module:name."
        elif obstacle := _obstacle(metric, references, chosen, in_batches) or _missing_model(metric, chosen, fetched):
            left_out[name] = obstacle
    fallback = TEXT_METRICS if references.is_english else _ANY_LANGUAGE
    kept = [name for name in declared if name not in left_out] or fallback
    ranking = wanted[0]
    if ranks and references.task and ranking in left_out:
        raise InputError(
            f"Systems of {references.task.name} are ranked by {ranking}, which cannot be scored here. "
            f"{left_out[ranking]} To rank by another metric, name it first, as in --metrics {','.join(kept)}."
        )
    for reason in dict.fromkeys(left_out.values()):
        log.warning("Left out %s. %s", ", ".join(name for name in left_out if left_out[name] == reason), reason)
    return Selection(find_metrics(kept), chosen, left_out)


def _extractor_for(metrics: Iterable[Metric], asked: Extractor | str | None) -> Extractor:
    """The default one, unless all of the metrics were released with another."""
    declared = {metric.extractor for metric in metrics if metric.needs_extractor}
    if asked is None and len(declared) == 1:
        return find_extractor(declared.pop())
    return find_extractor(asked)


def _with_own_extractor(metric: Metric, chosen: Extractor) -> Metric:
    """So that an old version gives its released numbers beside a newer one, too."""
    if metric.extractor in (None, chosen.version):
        return metric
    own = find_extractor(metric.extractor)
    details = metric.details

    def corpus_of(corpus: Corpus) -> Corpus:
        return replace(corpus, extract=partial(extract_with, own))

    return replace(
        metric,
        statistics=lambda corpus: metric.statistics(corpus.once(corpus_of)),
        details=details and replace(details, find=lambda corpus: details.find(corpus.once(corpus_of))),
        settings=lambda items: {OWN_EXTRACTOR: own.version},
    )


def _obstacle(metric: Metric, references: References, extractor: Extractor, in_batches: bool) -> str | None:
    """Why the metric cannot run, and the next step."""
    if in_batches and metric.reads_other_captions:
        return "A caption's value depends on the system's other captions, so it is no reward. Use ctxcap.score for it."
    if metric.english_only and not references.is_english:
        return _only_english(references)
    if lack := _missing_data(metric, references) or _missing_packages(metric, extractor):
        return lack
    try:
        if metric.settings:
            metric.settings(references.items)
    except InputError as error:
        return str(error)
    return None


def _only_english(references: References) -> str:
    others = [each.name for each in default_versions() if not (each.english_only or _missing_data(each, references))]
    reason = f"It knows only English, and the text of {references.source} is not. These do apply: {', '.join(others)}."
    return f"{reason} {unspaced(references.source)}" if references.lacks_spaces else reason


def _missing_data(metric: Metric, references: References) -> str | None:
    if metric.needs_names and any(
        item.names is None and not (metric.reads_cast and item.cast) for item in references.items
    ):
        return (
            f"It needs each item's character names, and there are none in {references.source}. "
            'Score against a dataset that has names, or give every reference a list of "names".'
        )
    if metric.needs_contexts and not references.has_contexts:
        return (
            f"It reads each item's contexts, and there are none in {references.source}. "
            'Score against a dataset that has contexts, or give every reference a list of "contexts".'
        )
    return None


def _missing_packages(metric: Metric, extractor: Extractor) -> str | None:
    packages = metric.packages
    if metric.needs_extractor and isinstance(extractor, BuiltIn):
        packages += _EXTRACTOR_PACKAGES
    if missing := [name for name in packages if not is_installed(name)]:
        return f"It needs {', '.join(missing)}, which this installation lacks. {how_to_install(missing)}"
    return None


def _missing_model(metric: Metric, extractor: Extractor, fetched: dict[object, str | None]) -> str | None:
    fetch = metric.fetch_model
    if fetch is None and metric.needs_extractor:
        fetch = getattr(extractor, "fetch_model", None)
    if fetch is None:
        return None
    if fetch not in fetched:
        try:
            fetch()
            fetched[fetch] = None
        except InputError as error:
            fetched[fetch] = str(error)
    return fetched[fetch]
