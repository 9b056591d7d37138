"""Sharing the processor's cores among a network's batches."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import torch

Batch = TypeVar("Batch")
Result = TypeVar("Result")


@contextmanager
def one_core_each(workers: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that each run whole batches. Threads that share a batch wait for the slowest after every operation."""
    threads_before = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            yield pool
    finally:
        torch.set_num_threads(threads_before)


def map_batches(run: Callable[[Batch], Result], batches: Sequence[Batch], device: torch.device) -> Iterator[Result]:
    """The results in order, without gradients. Batches run side by side if there are enough to keep all cores busy."""
    run_without_gradients = torch.inference_mode()(run)
    cores = torch.get_num_threads()
    if device.type != "cpu" or len(batches) < 2 * cores:
        yield from map(run_without_gradients, batches)
        return
    with one_core_each(cores) as pool:
        yield from pool.map(run_without_gradients, batches)
