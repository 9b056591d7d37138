"""Student's t distribution for a few degrees of freedom. SciPy has it, but is no part of the light install."""

import math
from functools import cache


def two_sided_p(t: float, degrees: int) -> float:
    """The chance of a value at least as far from 0 (Abramowitz and Stegun, 26.7.3 and 26.7.4)."""
    angle = math.atan(abs(t) / math.sqrt(degrees))
    cosine = math.cos(angle)
    is_odd = degrees % 2 == 1
    term = cosine if is_odd else 1.0
    series = 0.0
    for power in range(degrees % 2, degrees - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    within = math.sin(angle) * series
    if is_odd:
        within = 2 / math.pi * (angle + within)
    return min(1.0, max(0.0, 1 - within))


@cache
def critical_value(p: float, degrees: int) -> float:
    """The t whose two-sided p is `p`, by bisection."""
    low = 0.0
    high = 1e6
    for _ in range(70):
        middle = (low + high) / 2
        if two_sided_p(middle, degrees) > p:
            low = middle
        else:
            high = middle
    return high
