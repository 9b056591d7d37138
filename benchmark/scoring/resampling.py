"""Sums of the blocks' statistics under seeded random weights, and with each block left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..metrics.base import Array

RESAMPLES = 1000
_MIN_RESAMPLES = 100
_MAX_RESAMPLES = 100_000
_DRAWS_AT_ONCE = 12_000  # few enough that BLAS multiplies them on one thread; several would spin on a busy machine


@dataclass(frozen=True)
class Resampling:
    """One seed draws the same resamples for every system, which is what pairs them."""

    resamples: int = RESAMPLES
    seed: int = 0

    def __post_init__(self) -> None:
        if not _MIN_RESAMPLES <= self.resamples <= _MAX_RESAMPLES or self.seed < 0:
            raise InputError(f"Give {_MIN_RESAMPLES} to {_MAX_RESAMPLES:,} resamples, and a seed that is not negative.")

    def bootstrap_sums(self, by_block: Sequence[Array]) -> list[Array]:
        """For each array of blocks x columns, the sums of as many blocks drawn with replacement."""
        return self._weighted_sums(by_block, _times_drawn)

    def signed_sums(self, by_block: Sequence[Array]) -> list[Array]:
        """For each array of blocks x columns, its sums when every block gets a random sign."""
        return self._weighted_sums(by_block, _signs)

    def _weighted_sums(self, by_block: Sequence[Array], weigh: Callable[[NDArray[np.uint64]], Array]) -> list[Array]:
        """Each result is resamples x columns."""
        # NumPy keeps a bit generator's raw stream the same in every version, but not what Generator makes of it.
        bits = np.random.PCG64(self.seed)
        blocks = len(by_block[0])
        at_once = max(1, _DRAWS_AT_ONCE // blocks)
        sums = [np.empty((self.resamples, array.shape[1])) for array in by_block]
        for start in range(0, self.resamples, at_once):
            rows = min(at_once, self.resamples - start)
            weights = weigh(bits.random_raw((rows, blocks)))
            for array, result in zip(by_block, sums, strict=True):
                result[start : start + rows] = weights @ array
        return sums


def jackknife_error(value: Callable[[Array], Array], by_block: Array) -> float:
    """The standard error of a function of the sums, from how far it moves when each block in turn is left out."""
    without_each = value(by_block.sum(axis=0) - by_block)
    return float(np.sqrt((len(by_block) - 1) * np.var(without_each)))


def _times_drawn(random: NDArray[np.uint64]) -> Array:
    rows, blocks = random.shape
    drawn = (random >> np.uint64(32)).astype(np.int64) * blocks >> 32
    cells = drawn + blocks * np.arange(rows)[:, None]
    return np.bincount(cells.ravel(), minlength=rows * blocks).reshape(rows, blocks).astype(np.float64)


def _signs(random: NDArray[np.uint64]) -> Array:
    return np.where(random >> np.uint64(63), 1.0, -1.0)
