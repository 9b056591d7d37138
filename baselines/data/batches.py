"""Loading batches fast enough for a GPU: features are copied once, stay in float16, and are read ahead."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from .features import Features

Item = TypeVar("Item")
Loaded = TypeVar("Loaded")

_BATCHES_AHEAD = 2


def batches_of(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def stack_frames(videos: Sequence[Features], limit: int, *, pin: bool = False) -> tuple[Tensor, Tensor]:
    """The frames (B x N x places x dims) and their mask (B x N). A video over the limit keeps evenly spaced frames."""
    counts = [min(len(video), limit) for video in videos]
    shape = (len(videos), max(counts), *videos[0].shape[1:])
    if pin:
        frames = torch.empty(shape, dtype=torch.float16, pin_memory=True)
    else:  # numpy asks for huge pages; with torch's small ones, page faults take most of the time
        frames = torch.from_numpy(np.empty(shape, np.float16))
    for row, video, count in zip(frames.numpy(), videos, counts, strict=True):
        kept = np.linspace(0, len(video) - 1, count).round().astype(int)
        np.take(video, kept, axis=0, out=row[:count], mode="clip")  # the default mode copies through a buffer
        row[count:] = 0
    mask = torch.arange(max(counts)) < torch.tensor(counts)[:, None]
    return frames.view(*mask.shape, -1, frames.shape[-1]), mask


def prefetched(load: Callable[[Item], Loaded], items: Iterable[Item], device: torch.device) -> Iterator[Loaded]:
    """`load` of each item, in order. For a GPU a thread works ahead; a CPU has no idle core to do that on.

    `load` must draw no random numbers, or resuming would not be exact.
    """
    if device.type == "cpu":
        yield from map(load, items)
        return
    waiting: deque[Future[Loaded]] = deque()
    with ThreadPoolExecutor(1, initializer=_use_device, initargs=(device,)) as thread:
        for item in items:
            waiting.append(thread.submit(load, item))
            if len(waiting) > _BATCHES_AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _use_device(device: torch.device) -> None:
    """A new thread would otherwise pin its memory through the first GPU, whichever one this process has."""
    if device.type == "cuda" and device.index is not None:
        torch.cuda.set_device(device)
