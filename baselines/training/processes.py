"""The processes of one run, and how they wait for each other.

NCCL ends a job in which a process has waited ten minutes. So every wait that can be long, for a dataset to be
converted, for validation or for a file to be written, goes through a second group, on the CPU, with no such limit.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor, distributed, nn

from ...benchmark.hardware import choose_device

Item = TypeVar("Item")

_LONGEST_WAIT = timedelta(days=7)  # a process that dies closes its connection, which ends the others' wait at once


class Processes:
    def __init__(self) -> None:
        # Stages leave parts unused. Buffers are fitted alike in every process, and never change.
        parallel = DistributedDataParallelKwargs(find_unused_parameters=True, broadcast_buffers=False)
        # The loop casts by itself: accelerate's precision cannot change within a process.
        self._accelerator = Accelerator(mixed_precision="no", device_placement=False, kwargs_handlers=[parallel])
        self.count: int = self._accelerator.num_processes
        # The launcher gives each of several processes its own device.
        self.device: torch.device = self._accelerator.device if self.count > 1 else choose_device()
        self.rank: int = self._accelerator.process_index
        self.is_main = self.rank == 0
        self._group: Any = None
        if self.count > 1:
            self._group = distributed.new_group(backend="gloo", timeout=_LONGEST_WAIT)

    def close(self) -> None:
        """End the group's threads. One that still holds a tensor when Python exits aborts the process."""
        if self._group is not None:
            distributed.destroy_process_group(self._group)
            self._group = None  # the threads are joined when its last reference goes

    def share(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.rank :: self.count]

    def gather(self, value: Item) -> list[Item]:
        """Every process's value, by rank."""
        if self._group is None:
            return [value]
        values: list[Any] = [None] * self.count
        distributed.all_gather_object(values, value, group=self._group)
        return values

    def wait(self) -> None:
        self.gather(None)

    @contextmanager
    def main_first(self) -> Iterator[None]:
        """The main process runs the block and fills the caches, and then the others do."""
        if not self.is_main:
            self.wait()
        yield
        if self.is_main:
            self.wait()

    def parallel(self, model: nn.Module) -> nn.Module:
        """The model, wrapped so that gradients are averaged. That wrapping is the first use of the GPUs' group."""
        self._accelerator.free_memory()  # of the stage before
        self.wait()
        wrapped: nn.Module = self._accelerator.prepare_model(model)
        return wrapped

    def backward(self, loss: Tensor) -> None:
        self._accelerator.backward(loss)
