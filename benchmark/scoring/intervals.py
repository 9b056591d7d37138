"""95% intervals: how far a score, or a difference of two, would move on other test items."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..formats.references import Reference
from ..metrics.base import Array, Metric
from ..output.display import counted
from .blocks import FEWEST_BLOCKS, MANY_BLOCKS, group_blocks, run_blocks
from .resampling import Resampling, jackknife_error
from .student_t import critical_value

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """A number that is a function of the items' summed statistics."""

    statistics: Array  # items x columns
    value: Callable[[Array], Array]
    bounds: Interval = (-math.inf, math.inf)


def score_estimate(metric: Metric, statistics: Array) -> Estimate:
    return Estimate(statistics, metric.scaled_score, metric.bounds)


def difference_estimate(metric: Metric, first: Array, second: Array) -> Estimate:
    """The second system's score less the first one's."""
    width = first.shape[1]

    def difference(sums: Array) -> Array:
        return metric.scaled_score(sums[..., width:]) - metric.scaled_score(sums[..., :width])

    return Estimate(np.hstack([first, second]), difference)


class IntervalMethod:
    """The bootstrap where there are many blocks, and Student's t on the jackknife's error where there are few."""

    def __init__(self, items: Sequence[Reference], resampling: Resampling | None = None) -> None:
        self._resampling = resampling or Resampling()
        self._groups = group_blocks(items)
        self._blocks = self._groups if self._groups.count >= FEWEST_BLOCKS else run_blocks(items)

    def intervals(self, estimates: Sequence[Estimate]) -> list[Interval | None]:
        if self._blocks.count < FEWEST_BLOCKS:
            return [None] * len(estimates)
        by_block = [self._blocks.sums(estimate.statistics) for estimate in estimates]
        if self._blocks.count < MANY_BLOCKS:
            return list(map(_t_interval, estimates, by_block))
        return list(map(_percentile_interval, estimates, self._resampling.bootstrap_sums(by_block)))

    def __str__(self) -> str:
        """What the intervals rest on, in whole sentences."""
        if self._blocks.count < FEWEST_BLOCKS:
            return f"No interval can be worked out from {counted(len(self._blocks.of_item), 'item')}."
        units = str(self._blocks)
        if self._blocks.kind == "run":
            units += " of neighbouring items"
        if self._blocks.count < MANY_BLOCKS:
            method = f"The intervals come from the spread between the {units} (the jackknife, with Student's t)."
        else:
            method = f"The intervals come from {self._resampling.resamples:,} bootstrap resamples of the {units}."
        if self._blocks.kind != "run":
            return method
        these = "that group" if self._groups.count == 1 else "those groups"
        return (
            f"{method} All items belong to {self._groups}, so the intervals show the variation within {these} only. "
            "On another group, such as another film, a score may be far outside its interval."
        )


def _percentile_interval(estimate: Estimate, resampled_sums: Array) -> Interval | None:
    values = estimate.value(resampled_sums)
    values = values[~np.isnan(values)]
    if not len(values):
        return None
    # np.quantile gives the same, but first imports the masked arrays, which takes longer than all else here.
    low, high = np.interp([0.025, 0.975], np.linspace(0, 1, len(values)), np.sort(values))
    return _rounded(low, high)


def _t_interval(estimate: Estimate, by_block: Array) -> Interval | None:
    centre = float(estimate.value(by_block.sum(axis=0)))
    margin = critical_value(0.05, len(by_block) - 1) * jackknife_error(estimate.value, by_block)
    if math.isnan(centre + margin):
        return None
    lowest, highest = estimate.bounds
    if not lowest <= round(centre, 10) <= highest:  # a user's metric may not have declared its true bounds
        return _rounded(centre - margin, centre + margin)
    return _rounded(max(lowest, centre - margin), min(highest, centre + margin))


def _rounded(low: float, high: float) -> Interval:
    return round(float(low), 10), round(float(high), 10)
