"""The axes of the pages' plots."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

_MOST_STEPS = 6


@dataclass(frozen=True)
class Axis:
    ticks: list[float]  # round values, evenly spaced

    def percent(self, value: float) -> float:
        """How far along the axis a value lies."""
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)


def axis_for(values: Iterable[float]) -> Axis:
    """An axis that reaches 0 and all of the values."""
    reached = [0.0, *values]
    low = min(reached)
    high = max(reached)
    if low == high:
        high = 1.0
    least_step = (high - low) / _MOST_STEPS
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power >= least_step)
    return Axis([number * step for number in range(math.floor(low / step), math.ceil(high / step) + 1)])
