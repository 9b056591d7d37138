"""Which metrics to score with: those asked for, or those of the defaults that this installation can run."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..errors import InputError
from ..formats.references import References
from ..install import FULL_INSTALL, HEAVY_PACKAGES, is_installed
from ..knowledge.extraction import DEFAULT_EXTRACTOR, BuiltIn, find_extractor
from ..knowledge.schema import Extractor
from ..metrics.base import Metric
from ..metrics.registry import MetricChoice, built_in_metric, default_versions, find_metrics
from ..tasks.base import TEXT_METRICS

log = logging.getLogger(__name__)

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
) -> Selection:
    """A metric that was asked for and cannot run is an error. A default one is left out, with a warning.

    Where the scores are to rank systems, the first metric is never left out, and its model is fetched at once.
    """
    if asked is None:
        return _defaults(references, extractor, ranks=ranks)
    if isinstance(asked, dict) and all(isinstance(metric, Metric) for metric in asked.values()):
        metrics = asked
    else:
        metrics = find_metrics(list(asked) if isinstance(asked, dict) else asked)
    chosen = _extractor_for(metrics.values(), extractor)
    for place, (key, metric) in enumerate(metrics.items()):
        obstacle = _missing_data(metric, references) or _missing_packages(metric, chosen)
        if ranks and place == 0:
            obstacle = obstacle or _missing_model(metric, chosen, {})
        if obstacle:
            raise InputError(f"{key} cannot be scored. {obstacle}")
    return Selection(metrics, chosen)


def _defaults(references: References, extractor: Extractor | str | None, *, ranks: bool) -> Selection:
    if references.task is None:
        usable = [
            metric for metric in default_versions() if not (metric.needs_model or _missing_data(metric, references))
        ]
        return Selection(find_metrics(usable), find_extractor(extractor))

    declared = {name: built_in_metric(name) for name in references.task.metrics}
    chosen = _extractor_for(filter(None, declared.values()), extractor)
    left_out = {}
    fetched: dict[object, str | None] = {}  # metrics that share a model try its download once
    for name, metric in declared.items():
        if metric is None:
            left_out[name] = "The task lists it, but it is not part of this ctxcap. Give it as --metrics module:name."
        elif obstacle := (
            _missing_data(metric, references)
            or _missing_packages(metric, chosen)
            or _missing_model(metric, chosen, fetched)
        ):
            left_out[name] = obstacle
    kept = [name for name in declared if name not in left_out] or TEXT_METRICS
    ranking = references.task.metrics[0]
    if ranks and ranking in left_out:
        raise InputError(
            f"Systems of {references.task.name} are ranked by {ranking}, which cannot be scored here. "
            f"{left_out[ranking]} To rank by another metric, name it first, as in --metrics {','.join(kept)}."
        )
    for reason in dict.fromkeys(left_out.values()):
        log.warning("Left out %s. %s", ", ".join(name for name in left_out if left_out[name] == reason), reason)
    return Selection(find_metrics(kept), chosen, left_out)


def _extractor_for(metrics: Iterable[Metric], asked: Extractor | str | None) -> Extractor:
    """Old versions of metrics, with no newer one beside them, get the extractor that they were released with."""
    declared = {metric.extractor for metric in metrics if metric.needs_extractor}
    if asked is None and len(declared) == 1:
        return find_extractor(declared.pop())
    if asked is None and len(declared) > 1:
        log.warning(
            "All metrics use the extractor %s here. For the released numbers of version 1, score it alone.",
            DEFAULT_EXTRACTOR,
        )
    return find_extractor(asked)


def _missing_data(metric: Metric, references: References) -> str | None:
    if metric.needs_names and any(item.names is None for item in references.items):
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
        advice = FULL_INSTALL if HEAVY_PACKAGES.keys() >= set(missing) else "Install what is missing with pip."
        return f"It needs {', '.join(missing)}, which this installation lacks. {advice}"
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
