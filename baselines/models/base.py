"""What every trainable model declares, and what the training loop and prediction ask of it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import ClassVar, Literal, Self

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from ...benchmark.hardware import in_parts_that_fit
from ...benchmark.networks.precision import full_precision
from ..data.batches import batches_of, prefetched, stack_frames
from ..data.examples import Example, TrainingData
from ..data.inputs import Inputs, Reads
from ..settings import Settings
from .layers import Standardiser

WEIGHTS = "model.safetensors"

_STATISTICS_ROWS = 2000  # more would change the features' mean and deviation by little

Tensors = dict[str, Tensor]


@dataclass(frozen=True)
class StagePlan:
    """A stage that a model offers. The `stages` setting chooses among them, and gives their order."""

    name: str
    data: Literal["task", "pretraining", "summaries"] = "task"
    contexts: bool = True  # whether the model gets them
    coverage: bool = True  # whether that loss is on
    frozen: tuple[str, ...] = ()  # prefixes of parameters' names
    reinitialise: bool = False  # all that is not frozen goes back to its first weights


@dataclass(frozen=True, slots=True)
class Sample:
    """An example in ids, worked out once and not at every step."""

    example: Example
    tensors: Tensors  # "source" at least; the first axis of each is padded with 0
    targets: Sequence[Tensor] = ()  # one for each reference
    extension: tuple[str, ...] = ()  # the source's words that the vocabulary lacks

    @property
    def size(self) -> tuple[int, int]:
        """The lengths of the source and of the longest target."""
        return len(self.tensors["source"]), max(map(len, self.targets), default=0)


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
    reads_places: ClassVar[bool] = False  # of a spatial map; otherwise it gets their mean
    takes_word2vec: ClassVar[bool] = False
    former_names: ClassVar[Mapping[str, str]] = {}  # the starts of weights' names in version 0.1.0, and now

    def __init__(self, settings: Settings, inputs: Inputs) -> None:
        super().__init__()
        self.settings = settings
        self.inputs = inputs
        if inputs.features:
            self.standardiser = Standardiser(inputs.feature_size)

    @classmethod
    def reads(cls, settings: Settings) -> Reads:
        raise NotImplementedError

    @classmethod
    def stage_plans(cls, settings: Settings, *, can_pretrain: bool) -> list[StagePlan]:
        """`can_pretrain` says whether the dataset has the config that its task names for pretraining."""
        return [StagePlan("all")]

    @classmethod
    def create(cls, settings: Settings, inputs: Inputs, data: TrainingData) -> Self:
        """A model that is yet to be trained."""
        raise NotImplementedError

    @classmethod
    def load(cls, folder: Path, settings: Settings, inputs: Inputs) -> Self:
        raise NotImplementedError

    def save(self, folder: Path) -> list[Path]:
        """Return the files that were written."""
        raise NotImplementedError

    def samples(self, example: Example) -> list[Sample]:
        """One, or one for each of the sources that the model reads apart."""
        raise NotImplementedError

    def forward(self, batch: Tensors, coverage_weight: float = 0) -> Tensor:
        """The mean loss of a target word."""
        raise NotImplementedError

    def decode(self, samples: Sequence[Sample], batch: Tensors) -> list[Caption]:
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @torch.no_grad()
    @full_precision()
    def captions(self, examples: Sequence[Example]) -> dict[str, Caption]:
        """By id. Of an example's several samples, the most confident one wins (Rimle V.B.1)."""
        self.eval()
        samples = [sample for example in examples for sample in self.samples(replace(example, captions=()))]
        groups = list(batches_of(sorted(samples, key=lambda sample: sample.size[0]), 2 * self.settings.batch_size))
        best: dict[str, Caption] = {}
        batches = prefetched(self.collate, groups, self.device)
        for group, batch in zip(tqdm(groups, "Decoding", disable=None, leave=False), batches, strict=True):
            parts = in_parts_that_fit(partial(self._decode_part, group, batch), group)
            for sample, caption in zip(group, chain(*parts), strict=True):
                key = sample.example.id
                if key not in best or caption.confidence > best[key].confidence:
                    best[key] = caption
        return {example.id: best[example.id] for example in examples}

    def collate(self, samples: Sequence[Sample]) -> Tensors:
        """A batch on the CPU. With video it has "frames", still in float16, and "frame_mask".

        "target" and "target_mask" have a row for each reference, and "sample_of_target" says whose it is. So a video
        is loaded and encoded once for all of them.
        """
        batch = {
            name: pad_sequence([sample.tensors[name] for sample in samples], batch_first=True)
            for name in samples[0].tensors
        }
        if targets := [target for sample in samples for target in sample.targets]:
            batch["target"] = pad_sequence(targets, batch_first=True)
            lengths = torch.tensor([len(target) for target in targets])
            batch["target_mask"] = torch.arange(batch["target"].shape[1]) < lengths[:, None]
            owners = [number for number, sample in enumerate(samples) for _ in sample.targets]
            batch["sample_of_target"] = torch.tensor(owners)
        videos = [sample.example.features for sample in samples if sample.example.features is not None]
        if videos:
            pin = self.device.type == "cuda"
            batch["frames"], batch["frame_mask"] = stack_frames(videos, self.settings.frames, pin=pin)
        return batch

    def on_device(self, batch: Tensors) -> Tensors:
        return {name: tensor.to(self.device, non_blocking=True) for name, tensor in batch.items()}

    def frames(self, batch: Tensors) -> Tensor:
        """Standardised: B x N x dims, or B x N x places x dims for a model that reads places."""
        frames: Tensor = self.standardiser(self._pooled(batch["frames"]))
        return frames

    def fit_standardiser(self, examples: Sequence[Example]) -> None:
        """On the very frames that the model reads, of evenly spaced training rows."""
        spaced = examples[:: math.ceil(len(examples) / _STATISTICS_ROWS)]
        videos = (example.features for example in spaced if example.features is not None)
        self.standardiser.fit(self._pooled(stack_frames([video], self.settings.frames)[0]) for video in videos)

    def with_current_names(self, weights: Tensors) -> Tensors:
        """Stored weights, of whichever version, under the names that they have now."""
        renamed = {}
        for name, weight in weights.items():
            name = name.replace(".onward.", ".forward_lstm.").replace(".back.", ".backward_lstm.")
            start, dot, rest = name.partition(".")
            renamed[self.former_names.get(start, start) + dot + rest] = weight
        return renamed

    def stored_weights(self, path: Path) -> Tensors:
        """A run of version 0.1.0 has no statistics of the features, and keeps a new model's, which change nothing."""
        buffers = dict(self.named_buffers(recurse=False))
        if self.inputs.features:
            buffers |= self.standardiser.state_dict(prefix="standardiser.")
        return buffers | self.with_current_names(load_file(path))

    def _decode_part(self, group: Sequence[Sample], batch: Tensors, part: Sequence[Sample]) -> list[Caption]:
        """`batch` is the whole group's, which was loaded ahead."""
        return self.decode(part, self.on_device(batch if part is group else self.collate(part)))

    def _pooled(self, frames: Tensor) -> Tensor:
        return frames.float() if self.reads_places else frames.float().mean(2)
