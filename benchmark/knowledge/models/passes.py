"""Reading sentences in batches, and reading the close calls again in a finer arithmetic."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import torch

from ...hardware import has_bfloat16
from ...networks.linear import Arithmetic
from ...networks.threads import map_batches
from ..reading import Sentence
from ..schema import Precision
from .pieces import Vocabulary

Result = TypeVar("Result")
Item = TypeVar("Item")

BATCH_PIECES = 1024  # on a processor
_MAX_PADDING = 64  # pieces; the few sentences of a second pass have all lengths
_GPU_FACTOR = 16

# A sentence is read again if any choice in it was won by less than this. Batches and processors move a float32 logit
# by about 1e-5, and bfloat16 typically by 0.02.
CLOSE_CALL: dict[Arithmetic, float] = {"bfloat16": 0.05, "float32": 1e-3, "float64": 0}
EXACT_PASSES: tuple[Arithmetic, ...] = ("float32", "float64")


@dataclass
class Decided(Generic[Result]):
    result: Result
    closest_call: float = math.inf  # the smallest lead of a winning logit over the next

    def note_calls(self, leads: Iterable[float]) -> None:
        self.closest_call = min(self.closest_call, *leads)


def passes_for(precision: Precision, device: torch.device) -> list[Arithmetic]:
    if precision == "auto" and has_bfloat16(device.type):
        return ["bfloat16", *EXACT_PASSES]
    return list(EXACT_PASSES)


def decide(
    sentences: Iterable[Sentence],
    read: Callable[[Arithmetic, Sequence[Sentence]], Sequence[Decided[Result]]],
    *,
    passes: Sequence[Arithmetic],
    vocabulary: Vocabulary,
    device: torch.device,
) -> dict[Sentence, Result]:
    pending = sorted((len(vocabulary.pieces(sentence).ids), sentence) for sentence in set(sentences))
    decided: dict[Sentence, Decided[Result]] = {}
    for arithmetic in passes:
        batched = list(batches(pending, device))
        for batch, found in zip(batched, map_batches(partial(read, arithmetic), batched, device), strict=True):
            decided.update(zip(batch, found, strict=True))
        pending = [
            (size, sentence) for size, sentence in pending if decided[sentence].closest_call < CLOSE_CALL[arithmetic]
        ]
    return {sentence: decision.result for sentence, decision in decided.items()}


def batches(by_size: Iterable[tuple[int, Item]], device: torch.device) -> Iterator[list[Item]]:
    """Items that come with their numbers of pieces, smallest first."""
    factor = _GPU_FACTOR if device.type == "cuda" else 1
    batch: list[Item] = []
    pieces = 0
    for size, item in by_size:
        padding = size * len(batch) - pieces
        if batch and (size * (len(batch) + 1) > BATCH_PIECES * factor or padding > _MAX_PADDING * factor):
            yield batch
            batch = []
            pieces = 0
        batch.append(item)
        pieces += size
    if batch:
        yield batch
