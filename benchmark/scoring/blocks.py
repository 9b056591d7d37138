"""Blocks: the items that statistics keep together, because they are not independent of each other."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..formats.references import Reference
from ..metrics.base import Array
from ..output.display import counted

MANY_BLOCKS = 30  # with fewer, the bootstrap's intervals are clearly too narrow
FEWEST_BLOCKS = 3  # the spread of two numbers says next to nothing


@dataclass(frozen=True)
class Blocks:
    of_item: NDArray[np.int64]  # each item's block
    count: int
    kind: Literal["item", "group", "run"]

    def __str__(self) -> str:
        return counted(self.count, self.kind)

    def sums(self, statistics: Array) -> Array:
        """From items x columns to blocks x columns."""
        return np.column_stack([np.bincount(self.of_item, column) for column in statistics.T])


def group_blocks(items: Sequence[Reference]) -> Blocks:
    """Each group, such as a film or a news story, is a block. So is each item without a group."""
    groups = _groups(items)
    return _as_blocks(groups, "item" if len(groups) == len(items) else "group")


def run_blocks(items: Sequence[Reference]) -> Blocks:
    """Runs of items with neighbouring ids within each group. Neighbouring clips of a film are much alike."""
    length = max(1, min(math.isqrt(len(items)), len(items) // MANY_BLOCKS))
    runs = [group[start : start + length] for group in _groups(items) for start in range(0, len(group), length)]
    return _as_blocks(runs, "run")


def _groups(items: Sequence[Reference]) -> list[list[int]]:
    """The items' places, by group and then by id, so that the order of the rows makes no difference."""
    groups: dict[tuple[bool, str], list[int]] = defaultdict(list)
    for place in sorted(range(len(items)), key=lambda place: items[place].id):
        item = items[place]
        stands_alone = item.group is None
        groups[stands_alone, item.id if item.group is None else item.group].append(place)
    return [groups[key] for key in sorted(groups)]


def _as_blocks(blocks: Sequence[Sequence[int]], kind: Literal["item", "group", "run"]) -> Blocks:
    places = [place for block in blocks for place in block]
    of_item = np.empty(len(places), np.int64)
    of_item[places] = np.repeat(range(len(blocks)), [len(block) for block in blocks])
    return Blocks(of_item, len(blocks), kind)
