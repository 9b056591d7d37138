"""Videos to features on this machine: decoding runs ahead of the network, and batches span videos."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from ...benchmark.dataset.frames import Frames, VideoError, sample
from .network import Features, Network, Recipe

Outcome = list[Features] | VideoError  # features for each layer
Given = TypeVar("Given")
Made = TypeVar("Made")


def run_local(videos: Iterable[Path], recipe: Recipe, network: Network, fps: float) -> Iterator[tuple[Path, Outcome]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Each thread runs whole batches by itself. Threads that share a batch would wait for whichever is decoding.
    runners, threads_before, size = 2 if network.device.type == "cuda" else cores, torch.get_num_threads(), recipe.size
    decoders = cores if network.device.type == "cuda" else (cores + 1) // 2
    try:
        with (
            ThreadPoolExecutor(decoders) as decoding,
            ThreadPoolExecutor(runners, initializer=torch.set_num_threads, initargs=(1,)) as running,
        ):
            decoded = _ahead(decoding, lambda video: (video, decode(video, fps, size)), videos, decoders + 1)
            yield from infer(decoded, network, lambda batches: _ahead(running, network, batches, runners + 1))
    finally:
        torch.set_num_threads(threads_before)


def decode(video: Path, fps: float, size: int) -> Frames | VideoError:
    try:
        return sample(video, fps=fps, size=size)
    except VideoError as error:
        return error


def infer(
    decoded: Iterable[tuple[Given, Frames | VideoError]],
    network: Network,
    run: Callable[[Iterable[Frames]], Iterable[list[Features]]],
) -> Iterator[tuple[Given, Outcome]]:
    """Cut the videos' frames into full batches for `run`, and give each video's features as soon as they are whole."""
    waiting: deque[tuple[Given, int | VideoError]] = deque()

    def batches() -> Iterator[Frames]:
        batch: list[Frames] = []
        for video, frames in decoded:
            waiting.append((video, frames if isinstance(frames, VideoError) else len(frames)))
            for frame in () if isinstance(frames, VideoError) else frames:
                batch.append(frame)
                if len(batch) == network.batch_size:
                    yield np.stack(batch)
                    batch = []
        if batch:
            yield np.stack(batch)

    def finished() -> Iterator[tuple[Given, Outcome]]:
        while waiting and (isinstance(length := waiting[0][1], VideoError) or length <= len(done)):
            if isinstance(length, VideoError):
                yield waiting.popleft()[0], length
            else:
                layers = zip(*(done.popleft() for _ in range(length)), strict=True)
                yield waiting.popleft()[0], [np.stack(layer) for layer in layers]

    done: deque[tuple[Features, ...]] = deque()  # by frame
    for outputs in run(batches()):
        done.extend(zip(*outputs, strict=True))
        yield from finished()
    yield from finished()


def _ahead(
    pool: ThreadPoolExecutor, work: Callable[[Given], Made], items: Iterable[Given], limit: int
) -> Iterator[Made]:
    """Like `pool.map`, which would take all items at once and so hold all results."""
    pending: deque[Future[Made]] = deque()
    for item in items:
        pending.append(pool.submit(work, item))
        if len(pending) >= limit:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
