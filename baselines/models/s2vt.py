"""S2VT-Pointer and its ablations. The equations are those of Rimle et al. 2020, III.A; III.B is in pointer.py."""

from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..data.examples import Example
from ..data.inputs import Inputs, Reads
from ..data.vocabulary import Vocabulary
from ..settings import Settings
from .base import Sample, StagePlan, Tensors
from .layers import Attention, BiLSTM, Cell
from .pointer import NO_COVERAGE, Pointer, output_layers
from .words import Step, WordModel

_TOP = ("frame_embedding.", "top.")  # the parameters that model the video alone


class S2VT(WordModel):
    former_names: ClassVar = {"time": "temporal_attention"}

    def __init__(self, settings: Settings, inputs: Inputs, vocabulary: Vocabulary) -> None:
        super().__init__(settings, inputs, vocabulary)
        hidden = settings.hidden
        self.top_size = 2 * hidden if settings.video else 0
        if settings.video:
            self.frame_embedding = nn.Linear(inputs.feature_size, settings.frame_embedding)
            self.top = BiLSTM(settings.frame_embedding, hidden)
            self.temporal_attention = Attention(self.top_size, hidden, hidden)
        self.bottom = Cell(settings.embedding + 2 * self.top_size, hidden)
        if settings.pointer:
            self.pointer = Pointer(settings)
        self.output = output_layers(hidden + (self.pointer.size if settings.pointer else 0), hidden, len(vocabulary))

    @classmethod
    def reads(cls, settings: Settings) -> Reads:
        video = ("features",) if settings.video else ()
        if not settings.pointer:
            return Reads(required=video)
        return Reads(required=(*video, "contexts"), optional=("context_position",))

    @classmethod
    def stage_plans(cls, settings: Settings, *, can_pretrain: bool) -> list[StagePlan]:
        """Section V.B."""
        plans = [StagePlan("all")]
        if settings.video and can_pretrain and "pretraining" in settings.stages:
            pretraining = StagePlan("pretraining", data="pretraining")
            # The paper's video-only model ends there, and writes SOMEONE: it has no way to know a name.
            plans = [pretraining, *plans] if settings.pointer else [pretraining]
        if settings.pointer:
            # This merges two models: the video side comes from the stage before, and the rest from this one.
            video_side = (*_TOP, "temporal_attention.")
            plans += [StagePlan("summaries", data="summaries", frozen=video_side, reinitialise=True), NO_COVERAGE]
        if settings.video and settings.pointer:
            plans += [StagePlan("video", contexts=False), StagePlan("top-frozen", frozen=_TOP)]
        return plans

    def samples(self, example: Example) -> list[Sample]:
        """One for each article."""
        texts = example.cropped_contexts(self.settings) if self.settings.pointer else []
        targets = self.targets(example)
        return [self.sample(example, self.words(text), targets) for text in texts or [""]]

    def encode(self, batch: Tensors) -> tuple[Tensors, Tensors]:
        source = batch["source"]
        zeros = torch.zeros(len(source), self.settings.hidden, device=source.device)
        memory: Tensors = {}
        state = {"s": zeros, "cell": zeros}
        if "frames" in batch:
            memory, state = self._encode_video(self.frames(batch), batch["frame_mask"], zeros)
        if self.settings.pointer:
            context, coverage = self.pointer.encode(source, self.embed(source, memory))
            memory, state = memory | context, state | coverage
        return memory | {"source": source}, state

    def step(self, word: Tensor, number: int, memory: Tensors, state: Tensors) -> tuple[Step, Tensors]:
        if "frames" in memory:
            frames, keys, mask = memory["frames"], memory["frame_keys"], memory["frame_mask"]
            attended, _ = self.temporal_attention(frames, keys, mask, state["s"])  # equations 3 to 5
            video = [memory["after_frames"][:, number], attended]
        else:
            video = [word.new_zeros(len(word), 2 * self.top_size)]
        s, cell, _ = self.bottom([word, *video], state["s"], state["cell"])  # equation 2
        if not self.settings.pointer:
            return Step(self.dropout(s)), {"s": s, "cell": cell}
        step, coverage = self.pointer(self.dropout(s), word, memory, state["coverage"])
        return step, {"s": s, "cell": cell, "coverage": coverage}

    def _encode_video(self, frames: Tensor, frame_mask: Tensor, zeros: Tensor) -> tuple[Tensors, Tensors]:
        """The encoding stage. The top LSTM reads nothing from below, so its decoding stage is run here too."""
        counts = frame_mask.sum(1)
        steps = self.settings.caption_words
        embedded = self.frame_embedding(self.dropout(frames)).masked_fill(~frame_mask[..., None], 0)
        top = self.dropout(self.top(functional.pad(embedded, (0, 0, 0, steps)), counts + steps))  # equation 1
        seen = top[:, : frames.shape[1]]
        after = top.take_along_dim((counts[:, None] + torch.arange(steps, device=top.device))[..., None], 1)

        s = cell = zeros
        no_word = zeros.new_zeros(len(zeros), self.settings.embedding)
        for frame, real in zip(seen.unbind(1), frame_mask[..., None].unbind(1), strict=True):
            new_s, new_cell, _ = self.bottom([no_word, frame, torch.zeros_like(frame)], s, cell)
            s = new_s.where(real, s)
            cell = new_cell.where(real, cell)
        keys = self.temporal_attention.keys(seen)
        memory = {"frames": seen, "frame_keys": keys, "frame_mask": frame_mask, "after_frames": after}
        return memory, {"s": s, "cell": cell}
