"""What the training loop and prediction ask of every model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from ..data.examples import Example, Inputs
from ..data.text import crop
from ..settings import Settings

WEIGHTS = "model.safetensors"

Tensors = dict[str, Tensor]


@dataclass(frozen=True, slots=True)
class Sample:
    """An example in ids, worked out once and not at every step."""

    example: Example
    tensors: Tensors  # "source" and "target" at least; the first axis of each is padded with 0
    extension: tuple[str, ...] = ()  # the source's words that the vocabulary lacks

    @property
    def size(self) -> tuple[int, int]:
        return len(self.tensors["source"]), len(self.tensors["target"])


@dataclass(frozen=True, slots=True)
class Word:
    """A word of a caption, and where it came from. For KaVD a whole entity is one word."""

    text: str
    p_gen: float  # of the step: the weight of the vocabulary, whichever word was then chosen
    copy_share: float  # of this word: the part of its probability that came from the pointer, from 0 to 1
    source: int | None  # its most attended mention, as an index into `Caption.coverage`; None if the context lacks it


@dataclass(frozen=True)
class Caption:
    text: str
    confidence: float = 0  # the mean log probability of a word
    words: Sequence[Word] = ()
    coverage: Sequence[tuple[str, float]] = ()  # for each word or entity of the context, the sum of its attention


class Captioner(nn.Module):
    def __init__(self, settings: Settings, inputs: Inputs) -> None:
        super().__init__()
        self.settings, self.inputs = settings, inputs

    def samples(self, example: Example) -> list[Sample]:
        raise NotImplementedError

    def forward(self, samples: Sequence[Sample], coverage_weight: float = 0) -> Tensor:
        """The mean loss of a target word."""
        raise NotImplementedError

    def decode(self, samples: Sequence[Sample]) -> list[Caption]:
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @torch.no_grad()
    def captions(self, samples: Sequence[Sample]) -> dict[str, Caption]:
        """By id. Of an example's several samples, the most confident one wins (Rimle V.B.1)."""
        self.eval()
        best: dict[str, Caption] = {}
        # Never by the targets' length, so that batches are the same with and without them.
        ordered = sorted(samples, key=lambda sample: sample.size[0])
        for batch in tqdm(
            list(batches_of(ordered, 2 * self.settings.batch_size)), "Decoding", disable=None, leave=False
        ):
            for sample, caption in zip(batch, self.decode(batch), strict=True):
                if caption.confidence > best.setdefault(sample.example.id, caption).confidence:
                    best[sample.example.id] = caption
        return {sample.example.id: best[sample.example.id] for sample in samples}

    def collate(self, samples: Sequence[Sample], *, places: bool = False) -> Tensors:
        """With video, also "frames" (B x N x dims, or with `places` B x N x places x dims) and "has_frame" (B x N)."""
        columns = {name: [sample.tensors[name] for sample in samples] for name in samples[0].tensors}
        if loaders := [sample.example.frames for sample in samples if sample.example.frames]:
            columns["frames"] = [self._spread(load(), places) for load in loaders]
            columns["has_frame"] = [torch.ones(len(frames), dtype=torch.bool) for frames in columns["frames"]]
        return {name: pad_sequence(rows, batch_first=True).to(self.device) for name, rows in columns.items()}

    def joined_contexts(self, example: Example) -> str:
        """The articles' beginnings, sharing the word limit; what one leaves of its share goes to the next."""
        texts, room, parts = example.contexts[: self.settings.articles], self.settings.context_words, []
        for number, text in enumerate(texts):
            parts.append(crop(text, -(-room // (len(texts) - number)), example.position))
            room -= len(parts[-1].split())
        return "\n".join(parts)

    def _spread(self, frames: np.ndarray, places: bool) -> Tensor:
        """A video with too many frames keeps evenly spaced ones."""
        kept = np.linspace(0, len(frames) - 1, min(len(frames), self.settings.frames)).round().astype(int)
        maps = torch.from_numpy(frames[kept]).view(len(kept), -1, frames.shape[-1])
        return maps if places else maps.mean(1)


def batches_of(samples: Sequence[Sample], size: int) -> Iterator[Sequence[Sample]]:
    return (samples[start : start + size] for start in range(0, len(samples), size))
