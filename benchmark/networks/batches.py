"""Batches of texts for a frozen network, and running them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import torch

from ..hardware import in_parts_that_fit
from .threads import one_core_each

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_TOKENS = 1024  # on a processor
_MAX_PADDING = 64  # tokens; a few texts have all lengths
_GPU_FACTOR = 16


def batches_by_size(by_size: Iterable[tuple[int, Item]], device: torch.device) -> Iterator[list[Item]]:
    """Items that come with their numbers of tokens, smallest first."""
    factor = _GPU_FACTOR if device.type == "cuda" else 1
    batch: list[Item] = []
    tokens = 0
    for size, item in by_size:
        padding = size * len(batch) - tokens
        if batch and (size * (len(batch) + 1) > BATCH_TOKENS * factor or padding > _MAX_PADDING * factor):
            yield batch
            batch = []
            tokens = 0
        batch.append(item)
        tokens += size
    if batch:
        yield batch


def map_batches(
    run: Callable[[list[Item]], Sequence[Result]], batches: Sequence[list[Item]], device: torch.device
) -> Iterator[list[Result]]:
    """Each batch's results in order, without gradients. Batches run side by side if they can keep all cores busy."""

    @torch.inference_mode()
    def results_of(batch: list[Item]) -> list[Result]:
        return [result for part in in_parts_that_fit(run, batch) for result in part]

    cores = torch.get_num_threads()
    if device.type != "cpu" or len(batches) < 2 * cores:
        yield from map(results_of, batches)
        return
    with one_core_each(cores) as pool:
        yield from pool.map(results_of, batches)
