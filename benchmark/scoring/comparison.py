"""`compare`: each system against a baseline, metric by metric."""

import logging
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..files import StrPath
from ..formats.options import Columns
from ..formats.predictions import PredictionSource, load_predictions
from ..formats.references import References, ReferenceSource, load_references
from ..knowledge.schema import Extractor
from ..metrics.registry import MetricChoice
from ..output.display import counted, figure, paragraph, span, text_table
from .intervals import Interval, IntervalMethod, difference_estimate
from .resampling import RESAMPLES, Resampling
from .results import Scores, titles_of
from .scorer import Scorer
from .significance import choose_test

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Difference:
    """One metric of a system beside the baseline's. None where there is nothing to count, or no test is possible."""

    baseline: float | None
    score: float | None
    difference: float | None
    interval: Interval | None  # 95%, of the difference
    p_value: float | None
    is_at_floor: bool = False  # the test cannot give a lower p-value, so the true one may be far lower

    @property
    def p_text(self) -> str:
        if self.p_value is None:
            return "-"
        if self.is_at_floor:
            rounded_up = math.ceil(round(self.p_value * 10_000, 6)) / 10_000
            return f"< {rounded_up:.4f}".rstrip("0")
        return f"{max(self.p_value, 0.0001):.4f}"


@dataclass(frozen=True)
class Comparison:
    baseline: str
    system: str
    metrics: dict[str, Difference]
    n: int  # the ids that both have
    resampling: str  # how the p-values and intervals were found, or why there are none
    signature: str
    titles: dict[str, str]  # of the metrics

    def __str__(self) -> str:
        header = ("Metric", "Baseline", "System", "Difference", "95% interval", "p")
        rows = [
            (self.titles[key], *map(figure, (row.baseline, row.score, row.difference)), span(row.interval), row.p_text)
            for key, row in self.metrics.items()
        ]
        return (
            f"{self.system} against {self.baseline}, on the {counted(self.n, 'id')} that both have\n\n"
            f"{text_table(header, rows)}\n\n{paragraph(self.resampling)}\nSignature: {self.signature}"
        )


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
) -> list[Comparison]:
    """Test each later system against the first, on the ids that both have. The other arguments are `score`'s.

    Each p-value stands alone. To rank many systems with 5% held across all pairs, use `build_leaderboard`.
    """
    if isinstance(predictions, str | os.PathLike) or len(predictions) < 2:
        raise InputError("Give at least two sets of predictions: the baseline, then the systems to compare with it.")
    resampling = Resampling(resamples, seed)
    whole = load_references(references, dataset, config, split, columns=columns)
    names = [_name(source, place) for place, source in enumerate(predictions)]
    baseline, *systems = (load_predictions(source, whole, ids_from, columns=columns) for source in predictions)

    comparisons = []
    scorer = None
    for name, captions in zip(names[1:], systems, strict=True):
        shared = _shared_items(whole, baseline.keys() & captions.keys(), f"{names[0]} and {name}")
        # Systems usually have the same ids, and then the baseline is scored only once.
        if scorer is None or scorer.references.items != shared.items:
            scorer = Scorer(shared, metrics, normalise, extractor, subset_of=whole)
            baseline_scores = _score(scorer, baseline)
        differences, method = _differences(baseline_scores, _score(scorer, captions), resampling)
        comparisons.append(
            Comparison(
                baseline=names[0],
                system=name,
                metrics=differences,
                n=len(shared.items),
                resampling=method,
                signature=scorer.signature,
                titles=titles_of(scorer.metrics),
            )
        )
    return comparisons


def _name(source: PredictionSource, place: int) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else f"system {place}"


def _score(scorer: Scorer, captions: Mapping[str, str]) -> Scores:
    return scorer.score([captions[item.id] for item in scorer.references.items])


def _shared_items(references: References, ids: set[str], both: str) -> References:
    if not ids:
        raise InputError(f"{both} have no id in common. Compare predictions for the same items.")
    if len(ids) < len(references.items):
        total = len(references.items)
        log.warning("%s have only %d of the %d ids in common, and are scored on those.", both, len(ids), total)
    return replace(references, items=tuple(item for item in references.items if item.id in ids))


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
            difference=None if before is None or after is None else round(after - before, 10),
            interval=interval,
            p_value=p_value,
            is_at_floor=p_value is not None and p_value <= test.floor,
        )
    return differences, method
