"""`compare`: each system against a baseline, metric by metric."""

import logging
import os
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from ..errors import InputError
from ..files import StrPath
from ..formats.options import Columns, wrapping_choice
from ..formats.predictions import PredictionSource, in_order, load_predictions
from ..formats.references import References, ReferenceSource, load_references
from ..knowledge.schema import Extractor
from ..metrics.registry import MetricChoice
from .breakdown import items_by_value
from .differences import Comparison, Comparisons, Difference, gain
from .intervals import Interval, IntervalMethod, difference_estimate
from .resampling import RESAMPLES, Resampling
from .results import Scores, titles_of
from .scorer import SetScorer, check_missing_rule
from .significance import choose_test

log = logging.getLogger(__name__)


def compare(
    predictions: Sequence[PredictionSource],
    references: ReferenceSource | None = None,
    *,
    dataset: StrPath | None = None,
    config: str | None = None,
    split: str = "test",
    metrics: MetricChoice | None = None,
    normalise: str | None = None,
    ids_from: StrPath | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    extractor: Extractor | str | None = None,
    columns: Columns | None = None,
    allow_missing: bool = False,
    subset: bool = False,
    by: str | None = None,
    clean: bool = False,
    as_is: bool = False,
) -> Comparisons:
    """Test each later system against the first, on the ids that both have. The other arguments are `score`'s.

    With `subset`, all systems are scored on the ids that all of them have, and with `allow_missing` on every id.
    Each p-value stands alone. To rank many systems with 5% held across all pairs, use `build_leaderboard`.
    """
    if isinstance(predictions, str | os.PathLike) or len(predictions) < 2:
        raise InputError("Give at least two sets of predictions: the baseline, then the systems to compare with it.")
    check_missing_rule(subset=subset, allow_missing=allow_missing)
    resampling = Resampling(resamples, seed)
    wrapping = wrapping_choice(clean=clean, as_is=as_is)
    whole = load_references(references, dataset, config, split, columns=columns, predictions=predictions[0])
    names = [_name(source, place) for place, source in enumerate(predictions)]
    if by is not None:
        items_by_value(whole, by)  # a wrong column is refused before the slow part
    captions = [load_predictions(source, whole, ids_from, columns=columns, wrapping=wrapping) for source in predictions]
    ids = _ids_to_score(names, captions, whole, subset=subset, allow_missing=allow_missing)

    def scored(place: int, scorer: SetScorer) -> Scores:
        ordered = in_order(captions[place], scorer.references, names[place], allow_missing=allow_missing)
        return replace(scorer.score(ordered), by_column=by).with_record_of(predictions[place])

    comparisons = Comparisons()
    scorer = None
    for place, shared in enumerate(ids, start=1):
        items = tuple(item for item in whole.items if item.id in shared)
        # Systems usually have the same ids, and then the baseline is scored only once.
        if scorer is None or scorer.references.items != items:
            part = replace(whole, items=items)
            scorer = SetScorer(part, metrics, normalise, extractor, subset_of=whole, ranks=True, wrapping=wrapping)
            baseline = scored(0, scorer)
        system = scored(place, scorer)
        differences, method = _differences(baseline, system, resampling)
        comparisons.append(
            Comparison(
                baseline=names[0],
                system=names[place],
                metrics=differences,
                n=len(items),
                resampling=method,
                signature=system.with_leaks(baseline.leaks).signature,
                titles=titles_of(scorer.metrics),
                scores=(baseline, system),
            )
        )
    return comparisons


def _name(source: PredictionSource, place: int) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else f"system {place}"


def _ids_to_score(
    names: Sequence[str], captions: Sequence[Mapping[str, str]], whole: References, *, subset: bool, allow_missing: bool
) -> list[Set[str]]:
    """For each system after the first."""
    if allow_missing:
        return [{item.id for item in whole.items}] * (len(names) - 1)
    if subset:
        return [_shared_ids(names, captions, whole)] * (len(names) - 1)
    later = zip(names[1:], captions[1:], strict=True)
    return [_shared_ids([names[0], name], [captions[0], system], whole) for name, system in later]


def _shared_ids(names: Sequence[str], captions: Sequence[Mapping[str, str]], whole: References) -> Set[str]:
    shared = set(captions[0]).intersection(*captions[1:])
    systems = " and ".join(names)
    if not shared:
        raise InputError(f"{systems} have no id in common. Compare predictions for the same items.")
    if len(shared) < len(whole.items):
        total = len(whole.items)
        log.warning("%s have only %d of the %d ids in common, and are scored on those.", systems, len(shared), total)
    return shared


def _differences(baseline: Scores, system: Scores, resampling: Resampling) -> tuple[dict[str, Difference], str]:
    """By metric, and the sentences that say how they were tested."""
    items = baseline.references.items
    test = choose_test(items, resampling)
    method = str(test)
    intervals: list[Interval | None] = [None] * len(baseline.metrics)
    # Without a test, an interval that leaves out 0 would be read as one.
    if test.is_possible:
        interval_method = IntervalMethod(items, resampling)
        method += f" {interval_method}"
        intervals = interval_method.intervals(
            [
                difference_estimate(metric, baseline.statistics[key], system.statistics[key])
                for key, metric in baseline.metrics.items()
            ]
        )

    differences = {}
    for (key, metric), interval in zip(baseline.metrics.items(), intervals, strict=True):
        statistics = {"baseline": baseline.statistics[key], "system": system.statistics[key]}
        [p_value] = test.p_values(metric, statistics, [("baseline", "system")])
        before = baseline[key]
        after = system[key]
        differences[key] = Difference(
            baseline=before,
            score=after,
            difference=gain(before, after),
            interval=interval,
            p_value=p_value,
            is_at_floor=p_value is not None and p_value <= test.floor,
        )
    return differences, method
