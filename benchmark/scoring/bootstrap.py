"""The bootstrap: the scores of other test sets that could have been drawn, from each item's statistics."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..formats.references import Reference
from ..metrics.base import Array

RESAMPLES = 1000
_MAX_RESAMPLES = 100_000
_ENOUGH_GROUPS = 30  # with fewer, the bootstrap's intervals are clearly too narrow
_DRAWS_AT_ONCE = 1_000_000  # bounds memory


@dataclass(frozen=True)
class Blocks:
    """Items that are drawn together, because they are not independent."""

    of_item: NDArray[np.int64]
    count: int
    description: str


def choose_blocks(items: Sequence[Reference]) -> Blocks:
    """Whole groups or, where there are too few, runs of neighbours within each. Blocks go by id, not by order."""
    groups: dict[tuple[bool, str], list[int]] = defaultdict(list)
    for number, item in enumerate(items):
        groups[item.group is None, item.id if item.group is None else item.group].append(number)
    blocks = [groups[key] for key in sorted(groups)]
    if len(groups) == len(items):
        description = f"{len(items):,} items"
    elif len(groups) >= _ENOUGH_GROUPS:
        description = f"{len(groups):,} groups"
    else:
        run = max(1, min(math.isqrt(len(items)), len(items) // _ENOUGH_GROUPS))
        blocks = [group[start : start + run] for group in blocks for start in range(0, len(group), run)]
        description = (
            f"{len(blocks):,} runs of up to {run} neighbouring item(s), since {len(groups)} group(s) are too few; "
            "this shows the variation within those groups, not between groups"
        )
    of_item = np.empty(len(items), np.int64)
    of_item[[number for block in blocks for number in block]] = np.repeat(range(len(blocks)), list(map(len, blocks)))
    return Blocks(of_item, len(blocks), description)


def resampled_sums(statistics: Sequence[Array], blocks: Blocks, resamples: int, seed: int) -> list[Array]:
    """For each array of items x columns, its sums over the same resamples: resamples x columns."""
    if not 100 <= resamples <= _MAX_RESAMPLES or seed < 0:
        raise InputError(f"Give 100 to {_MAX_RESAMPLES:,} resamples, and a seed that is not negative.")
    by_block = np.column_stack([np.bincount(blocks.of_item, column) for array in statistics for column in array.T])
    # NumPy keeps a bit generator's raw stream the same in every version, but not what Generator makes of it.
    bits, size, sums = np.random.PCG64(seed), blocks.count, []
    at_once = max(1, _DRAWS_AT_ONCE // size)
    for done in range(0, resamples, at_once):
        rows = min(at_once, resamples - done)
        drawn = (bits.random_raw((rows, size)) >> np.uint64(32)).astype(np.int64) * size >> 32
        times = np.bincount((drawn + size * np.arange(rows)[:, None]).ravel(), minlength=rows * size)
        sums.append(times.reshape(rows, size).astype(np.float64) @ by_block)
    return np.split(np.concatenate(sums), np.cumsum([array.shape[1] for array in statistics])[:-1], axis=1)


def interval(values: Array, blocks: Blocks) -> tuple[float, float] | None:
    """The middle 95% of resampled scores, x 100."""
    values = values[~np.isnan(values)]
    if blocks.count < 2 or not len(values):
        return None
    low, high = 100 * np.quantile(values, [0.025, 0.975])
    return round(float(low), 10), round(float(high), 10)


def p_value(differences: Array, blocks: Blocks) -> float | None:
    """Koehn's paired bootstrap (2004), two-sided: twice the share of resamples in which the better system is not."""
    differences = np.round(differences[~np.isnan(differences)], 12)
    if blocks.count < 2 or not len(differences):
        return None
    contrary = int(min((differences <= 0).sum(), (differences >= 0).sum()))
    return min(1.0, 2 * (contrary + 1) / (len(differences) + 1))
