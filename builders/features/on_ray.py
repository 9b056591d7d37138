"""The local engine's two steps on Ray Data: tasks decode, and actors hold the network."""

import math
import pickle
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow
import ray
import torch

from ..cluster import actor_options
from .local import Outcome, decode, infer
from .network import Recipe

_VIDEOS_A_BLOCK = 4  # an actor's batches span these

# Arrays of different lengths travel as bytes. They never leave the cluster, whose own transport is pickle too.
Batch = dict[str, Any]


def run_on_ray(videos: Sequence[Path], recipe: Recipe, fps: float) -> Iterator[tuple[Path, Outcome]]:
    """Workers must see the videos under the same paths. Results come back here, so they need not see the output."""
    items = [{"number": number, "path": str(video.resolve())} for number, video in enumerate(videos)]
    rows = (
        ray.data.from_items(items, override_num_blocks=math.ceil(len(items) / _VIDEOS_A_BLOCK))
        .map(_decode, fn_args=[fps, recipe.size])
        .map_batches(_Runner, fn_constructor_args=[recipe], batch_size=None, batch_format="pyarrow", **actor_options())
    )
    for row in rows.iter_rows():
        yield videos[row["number"]], pickle.loads(row["outcome"])


def _decode(row: Batch, fps: float, size: int) -> Batch:
    return {"number": row["number"], "frames": pickle.dumps(decode(Path(row["path"]), fps, size))}


class _Runner:
    def __init__(self, recipe: Recipe) -> None:
        torch.set_num_threads(1)
        self._network = recipe.load()

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        decoded = ((row["number"], pickle.loads(row["frames"])) for row in batch.to_pylist())
        outcomes = infer(decoded, self._network, partial(map, self._network))
        return pyarrow.Table.from_pylist([{"number": n, "outcome": pickle.dumps(outcome)} for n, outcome in outcomes])
