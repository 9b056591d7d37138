"""The local engine's two steps on Ray Data: tasks decode, and actors hold the network."""

import math
import pickle
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pyarrow
import ray
import torch

from ...benchmark.errors import InputError
from ...benchmark.networks.precision import full_precision
from ..cluster import actor_options, on_cluster
from .local import Finished, Job, decode, infer
from .network import Recipe

_JOBS_PER_BATCH = 4  # an actor's batches of frames span these

# Arrays of different lengths travel as bytes. They never leave the cluster, whose own transport is pickle too.
Row = dict[str, Any]


def run_on_ray(jobs: Sequence[Job], recipe: Recipe, fps: float) -> Iterator[Finished]:
    """Workers must see the videos under the same paths. Results come back here, so they need not see the output."""
    items = [
        {"number": number, "job": pickle.dumps(Job(job.video.resolve(), job.spans))} for number, job in enumerate(jobs)
    ]
    for row in on_cluster(partial(_pipeline, items, recipe, fps)):
        yield jobs[row["number"]], pickle.loads(row["outcomes"])


def _pipeline(items: list[Row], recipe: Recipe, fps: float) -> Iterator[Row]:
    rows = ray.data.from_items(items, override_num_blocks=math.ceil(len(items) / _JOBS_PER_BATCH))
    rows = rows.map(_decode, fn_args=[fps, recipe.size])
    rows = rows.map_batches(
        _Runner,
        fn_constructor_args=[recipe],
        batch_size=_JOBS_PER_BATCH,  # Ray demands a number of a step that has a GPU
        batch_format="pyarrow",
        **actor_options(),
    )
    yield from rows.iter_rows()


def _decode(row: Row, fps: float, size: int) -> Row:
    job = pickle.loads(row["job"])
    # The driver has read it, so this is no fault of the video's, and its row must not be dropped.
    if not job.video.is_file():
        raise InputError(f"A worker of the Ray cluster cannot see {job.video}. Mount it on every node at that path.")
    decoded = decode(job, fps, size)
    return {"number": row["number"], "decoded": pickle.dumps(decoded)}


class _Runner:
    def __init__(self, recipe: Recipe) -> None:
        torch.set_num_threads(1)
        self._network = recipe.load()

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        decoded = (pickle.loads(value.as_py()) for value in batch["decoded"])
        with full_precision():
            finished = list(infer(decoded, self._network.batch_size, partial(map, self._network)))
        return pyarrow.table({"number": batch["number"], "outcomes": [pickle.dumps(found) for _, found in finished]})
