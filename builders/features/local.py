"""Videos to features on this machine: decoding runs ahead of the network, and batches span videos."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from ...benchmark.dataset.frames import Frames, Sampled, sample_spans
from ...benchmark.hardware import usable_cores
from ...benchmark.networks.precision import full_precision
from ...benchmark.networks.threads import one_core_each
from ...benchmark.video.errors import VideoError
from ...benchmark.video.spans import Span
from .network import Features, Network, Recipe

Outcome = list[Features] | VideoError  # of one span: its features for each layer
Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Job:
    """Spans of one video, which are decoded in one pass."""

    video: Path
    spans: tuple[Span, ...]


Finished = tuple[Job, dict[Span, Outcome]]


def run_local(jobs: Iterable[Job], recipe: Recipe, network: Network, fps: float) -> Iterator[Finished]:
    cores = usable_cores()
    runners = {"cuda": 2, "mps": 1}.get(network.device.type, cores)  # MPS is not safe for several threads
    decoders = cores  # so the slower step, whichever it is for this codec and network, can have every core
    with full_precision(), ThreadPoolExecutor(decoders) as decoding, one_core_each(runners) as running:
        decoded = _map_ahead(decoding, partial(decode, fps=fps, size=recipe.size), jobs, limit=decoders + 1)
        yield from infer(decoded, network.batch_size, partial(_map_ahead, running, network, limit=runners + 1))


def decode(job: Job, fps: float, size: int) -> tuple[Job, Sampled]:
    try:
        return job, sample_spans(job.video, job.spans, fps=fps, size=size)
    except VideoError as error:
        no_frames = np.empty((0, size, size, 3), np.uint8)
        return job, Sampled(no_frames, {}, dict.fromkeys(job.spans, error))


def infer(
    decoded: Iterable[tuple[Job, Sampled]],
    batch_size: int,
    run: Callable[[Iterable[Frames]], Iterable[list[Features]]],
) -> Iterator[Finished]:
    """Cut the videos' frames into full batches for `run`, and give each job's features as soon as they are whole."""
    waiting: deque[tuple[Job, Sampled]] = deque()
    done: deque[tuple[Features, ...]] = deque()  # for each frame, its layers

    def batches() -> Iterator[Frames]:
        batch: list[Frames] = []
        for job, sampled in decoded:
            waiting.append((job, sampled))
            for frame in sampled.frames:
                batch.append(frame)
                if len(batch) == batch_size:
                    yield np.stack(batch)
                    batch = []
        if batch:
            yield np.stack(batch)

    def finished() -> Iterator[Finished]:
        while waiting:
            job, sampled = waiting[0]
            if len(done) < len(sampled.frames):
                return
            waiting.popleft()
            yield job, _by_span(sampled, [done.popleft() for _ in sampled.frames])

    for outputs in run(batches()):
        done.extend(zip(*outputs, strict=True))
        yield from finished()
    yield from finished()


def _by_span(sampled: Sampled, by_frame: list[tuple[Features, ...]]) -> dict[Span, Outcome]:
    outcomes: dict[Span, Outcome] = dict(sampled.errors)
    for span, indices in sampled.indices.items():
        layers = zip(*(by_frame[index] for index in indices), strict=True)
        outcomes[span] = [np.stack(layer) for layer in layers]
    return outcomes


def _map_ahead(
    pool: ThreadPoolExecutor, work: Callable[[Item], Result], items: Iterable[Item], *, limit: int
) -> Iterator[Result]:
    """Like `pool.map`, which would take all items at once and so hold all results."""
    pending: deque[Future[Result]] = deque()
    for item in items:
        pending.append(pool.submit(work, item))
        if len(pending) >= limit:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
