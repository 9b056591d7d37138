"""S2VT-Pointer and its ablations. The equations are those of Rimle et al. 2020, III.A; III.B is in pointer.py."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..data.examples import Example, Inputs
from ..data.text import crop
from ..data.vocabulary import Vocabulary
from ..settings import Settings
from .base import Sample, Tensors
from .layers import Attention, BiLSTM, Cell
from .pointer import Pointer, output_layers
from .words import Step, WordModel

TOP = ("frame_embedding.", "top.")  # the parameters that model the video alone


class S2VT(WordModel):
    def __init__(self, settings: Settings, inputs: Inputs, vocabulary: Vocabulary) -> None:
        super().__init__(settings, inputs, vocabulary)
        hidden, self.top_size = settings.hidden, 2 * settings.hidden * settings.video
        if settings.video:
            self.frame_embedding = nn.Linear(inputs.feature_size, settings.frame_embedding)
            self.top = BiLSTM(settings.frame_embedding, hidden)
            self.time = Attention(self.top_size, hidden, hidden)
        self.bottom = Cell(settings.embedding + 2 * self.top_size, hidden)
        if settings.pointer:
            self.pointer = Pointer(settings)
        self.output = output_layers(hidden + (self.pointer.size if settings.pointer else 0), hidden, len(vocabulary))

    def samples(self, example: Example) -> list[Sample]:
        """One for each article."""
        texts = example.contexts[: self.settings.articles] if self.settings.pointer else []
        sources = [self.words(crop(text, self.settings.context_words, example.position)) for text in texts]
        return [self.sample(example, source, self.words(example.caption)) for source in sources or [[]]]

    def encode(self, batch: Tensors) -> tuple[Tensors, Tensors]:
        source = batch["source"]
        zeros = torch.zeros(len(source), self.settings.hidden, device=source.device)
        memory: Tensors = {}
        state = {"s": zeros, "cell": zeros}
        if "frames" in batch:
            memory, state = self._watch(batch["frames"], batch["has_frame"], zeros)
        if self.settings.pointer:
            context, coverage = self.pointer.encode(source, self.embed(source, memory))
            memory, state = memory | context, state | coverage
        return memory | {"source": source}, state

    def step(self, word: Tensor, number: int, memory: Tensors, state: Tensors) -> tuple[Step, Tensors]:
        if "frames" in memory:
            attended, _ = self.time(memory["frames"], memory["frame_keys"], memory["has_frame"], state["s"])  # 3 to 5
            video = [memory["after_frames"][:, number], attended]
        else:
            video = [word.new_zeros(len(word), 2 * self.top_size)]
        s, cell, _ = self.bottom([word, *video], state["s"], state["cell"])  # equation 2
        if not self.settings.pointer:
            return Step(self.dropout(s)), {"s": s, "cell": cell}
        step, coverage = self.pointer(self.dropout(s), word, memory, state["coverage"])
        return step, {"s": s, "cell": cell, "coverage": coverage}

    def _watch(self, frames: Tensor, has_frame: Tensor, zeros: Tensor) -> tuple[Tensors, Tensors]:
        """The encoding stage. The top LSTM reads nothing from below, so its decoding stage is run here too."""
        counts, steps = has_frame.sum(1), self.settings.caption_words
        embedded = self.frame_embedding(self.dropout(frames)) * has_frame[..., None]
        top = self.dropout(self.top(functional.pad(embedded, (0, 0, 0, steps)), counts + steps))  # equation 1
        seen = top[:, : frames.shape[1]]
        after = top.take_along_dim((counts[:, None] + torch.arange(steps, device=top.device))[..., None], 1)

        s, cell, no_word = zeros, zeros, zeros.new_zeros(len(zeros), self.settings.embedding)
        for frame, real in zip(seen.unbind(1), has_frame[..., None].unbind(1), strict=True):
            new_s, new_cell, _ = self.bottom([no_word, frame, torch.zeros_like(frame)], s, cell)
            s, cell = new_s.where(real, s), new_cell.where(real, cell)
        memory = {"frames": seen, "frame_keys": self.time.keys(seen), "has_frame": has_frame, "after_frames": after}
        return memory, {"s": s, "cell": cell}
