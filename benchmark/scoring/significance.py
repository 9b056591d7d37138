"""Whether systems differ by more than the choice of test items would explain."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import ClassVar

import numpy as np

from ..formats.references import Reference
from ..metrics.base import Array, Metric
from .blocks import FEWEST_BLOCKS, MANY_BLOCKS, Blocks, group_blocks
from .intervals import difference_estimate
from .resampling import Resampling, jackknife_error
from .student_t import two_sided_p

SIGNIFICANCE_LEVEL = 0.05

_LARGE_GROUP = 5  # items, on average: the scores of such groups are near enough to normal for a t-test
_FEWEST_TO_SWAP = 6  # five blocks can be swapped in 32 ways, and so cannot give a two-sided p below 2/32
_ROUNDING = 1e-9  # a difference below this comes from the order of a sum

Pair = tuple[str, str]


@dataclass(frozen=True)
class PairedTest(ABC):
    """A two-sided test of pairs of systems on the same items. `str` says in a sentence what it does."""

    correction: ClassVar[str] = ""  # the name of its adjustment for many pairs

    blocks: Blocks

    @abstractmethod
    def p_values(self, metric: Metric, statistics: Mapping[str, Array], pairs: Sequence[Pair]) -> list[float | None]:
        """A p-value for each pair of the systems in `statistics`, or None where none can be given.

        They are adjusted for the number of pairs: the chance that any pair of equal systems gets p < 0.05 is 5%.
        """

    @property
    def is_possible(self) -> bool:
        return True

    @property
    def floor(self) -> float:
        """The lowest p-value that it tells apart from 0."""
        return 0.0001


def choose_test(items: Sequence[Reference], resampling: Resampling | None = None) -> PairedTest:
    blocks = group_blocks(items)
    has_large_groups = len(items) >= _LARGE_GROUP * blocks.count
    if has_large_groups and FEWEST_BLOCKS <= blocks.count < MANY_BLOCKS:
        return _TTest(blocks)
    if blocks.count >= _FEWEST_TO_SWAP:
        return _RandomisationTest(blocks, resampling or Resampling())
    return _NoTest(blocks)


@dataclass(frozen=True)
class _RandomisationTest(PairedTest):
    """If two systems are equal, swapping their captions for a block at random changes nothing in the long run."""

    correction = "the max-T method"

    resampling: Resampling

    def __str__(self) -> str:
        return (
            f"The test swaps the two systems' captions at random in each of the {self.blocks}, "
            f"{self.resampling.resamples:,} times over (approximate randomisation, two-sided)."
        )

    @property
    def floor(self) -> float:
        return 1 / (self.resampling.resamples + 1)

    def p_values(self, metric: Metric, statistics: Mapping[str, Array], pairs: Sequence[Pair]) -> list[float | None]:
        if not pairs:
            return []
        by_block = [self.blocks.sums(array) for array in statistics.values()]
        # Row 0 has every sign positive, which swaps nothing: it is what was observed.
        signed = {
            system: np.vstack([sums.sum(axis=0), resampled])
            for system, sums, resampled in zip(statistics, by_block, self.resampling.signed_sums(by_block), strict=True)
        }

        def t_values(pair: Pair) -> Array:
            return _standardised(_swapped_differences(metric, signed[pair[0]], signed[pair[1]]))

        adjusted = _step_down_max_t(pairs, t_values)
        return [adjusted.get(pair) for pair in pairs]


def _swapped_differences(metric: Metric, one: Array, other: Array) -> Array:
    """The size of two systems' difference under each swap, from their signed sums. Row 0 holds their plain sums."""
    middle = (one[0] + other[0]) / 2
    half_gap = (one - other) / 2
    # Rounded, so that a sum which should be 0 is not left as a crumb for a ratio to divide by.
    first, second = (np.round(sums, 9) for sums in (middle + half_gap, middle - half_gap))
    sizes = np.abs(metric.scaled_score(first) - metric.scaled_score(second))
    return np.where(sizes < _ROUNDING, 0, sizes)


def _standardised(sizes: Array) -> Array:
    """In units of their own spread, so that pairs of similar systems and of unlike ones can be held together."""
    spread = np.sqrt(np.mean(np.nan_to_num(sizes) ** 2))
    return sizes / spread if spread > 0 else sizes


def _step_down_max_t(pairs: Sequence[Pair], t_values: Callable[[Pair], Array]) -> dict[Pair, float]:
    """Westfall and Young's adjusted p-values, for the pairs that have a score. The first t is the observed one.

    Each pair's values are worked out twice, since keeping them would take memory by the square of the systems.
    """
    observed = {pair: float(t_values(pair)[0]) for pair in pairs}
    ascending = sorted((pair for pair in pairs if not math.isnan(observed[pair])), key=observed.__getitem__)
    # Each pair is held against the largest t among itself and the pairs that differ less clearly.
    p_values = []
    largest: Array = np.zeros(1)
    for pair in ascending:
        largest = np.fmax(largest, t_values(pair))
        p_values.append(float(np.mean(largest >= observed[pair] * (1 - _ROUNDING))))
    # No pair gets a lower p-value than one that differs more clearly.
    return dict(zip(reversed(ascending), accumulate(reversed(p_values), max), strict=True))


@dataclass(frozen=True)
class _TTest(PairedTest):
    """For a few large groups, such as five films, which are too few to swap."""

    correction = "Holm's method"

    def __str__(self) -> str:
        return (
            f"The test asks whether a difference holds from group to group, across the {self.blocks} "
            "(a paired t-test on the jackknife's error, two-sided)."
        )

    def p_values(self, metric: Metric, statistics: Mapping[str, Array], pairs: Sequence[Pair]) -> list[float | None]:
        by_block = {system: self.blocks.sums(array) for system, array in statistics.items()}
        adjusted = _holm([self._p_value(metric, by_block[one], by_block[other]) for one, other in pairs])
        return [None if p is None else max(p, self.floor) for p in adjusted]

    def _p_value(self, metric: Metric, one: Array, other: Array) -> float | None:
        estimate = difference_estimate(metric, one, other)
        difference = float(estimate.value(estimate.statistics.sum(axis=0)))
        error = jackknife_error(estimate.value, estimate.statistics)
        if math.isnan(difference + error):
            return None
        if abs(difference) < _ROUNDING:
            return 1.0
        return two_sided_p(difference / max(error, _ROUNDING), self.blocks.count - 1)


def _holm(p_values: Sequence[float | None]) -> list[float | None]:
    ascending = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    largest = 0.0
    for done, (p, place) in enumerate(ascending):
        largest = max(largest, p * (len(ascending) - done))
        adjusted[place] = min(1.0, largest)
    return adjusted


@dataclass(frozen=True)
class _NoTest(PairedTest):
    def __str__(self) -> str:
        if self.blocks.kind == "item":
            return f"No test is possible on only {self.blocks}, so no difference can be called significant."
        return (
            f"No test is possible, because the items come from only {self.blocks} (a group is a film, a story or the "
            "like) and a difference may not hold on other groups. No difference can be called significant."
        )

    @property
    def is_possible(self) -> bool:
        return False

    def p_values(self, metric: Metric, statistics: Mapping[str, Array], pairs: Sequence[Pair]) -> list[float | None]:
        return [None] * len(pairs)
