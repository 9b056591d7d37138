"""Reading sentences in batches, and reading the close calls again in a finer dtype."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import torch

from ...hardware import has_bfloat16
from ...networks.batches import batches_by_size, map_batches
from ..reading import Sentence
from ..schema import Precision
from .pieces import Vocabulary

Result = TypeVar("Result")

# A sentence is read again if any choice in it was won by less than this. Batches and processors move a float32 logit
# by about 1e-5, and bfloat16 typically by 0.02.
MIN_MARGIN = {torch.bfloat16: 0.05, torch.float32: 1e-3, torch.float64: 0}
EXACT_PASSES = (torch.float32, torch.float64)


@dataclass
class Prediction(Generic[Result]):
    result: Result
    margin: float = math.inf  # the smallest lead of a winning logit over the next

    def note_margins(self, margins: Iterable[float]) -> None:
        self.margin = min(self.margin, *margins)


def passes_for(precision: Precision, device: torch.device) -> list[torch.dtype]:
    if precision == "auto" and has_bfloat16(device.type):
        return [torch.bfloat16, *EXACT_PASSES]
    return list(EXACT_PASSES)


def predict_in_passes(
    sentences: Iterable[Sentence],
    read: Callable[[torch.dtype, Sequence[Sentence]], Sequence[Prediction[Result]]],
    *,
    passes: Sequence[torch.dtype],
    vocabulary: Vocabulary,
    device: torch.device,
) -> dict[Sentence, Result]:
    pending = sorted((len(vocabulary.pieces(sentence).ids), sentence) for sentence in set(sentences))
    predictions: dict[Sentence, Prediction[Result]] = {}
    for dtype in passes:
        batched = list(batches_by_size(pending, device))
        for batch, found in zip(batched, map_batches(partial(read, dtype), batched, device), strict=True):
            predictions.update(zip(batch, found, strict=True))
        pending = [(size, sentence) for size, sentence in pending if predictions[sentence].margin < MIN_MARGIN[dtype]]
    return {sentence: prediction.result for sentence, prediction in predictions.items()}
