"""The pointer-generator of See, Liu and Manning 2017, which is Whitehead's article-only baseline."""

import torch
from torch import Tensor, nn

from ..data.examples import Example
from ..data.inputs import Inputs, Reads
from ..data.vocabulary import Vocabulary
from ..settings import Settings
from .base import Sample, StagePlan, Tensors
from .layers import Cell
from .pointer import COVERAGE_WEIGHTS, NO_COVERAGE, Pointer, output_layers
from .words import Step, WordModel


class PointerGenerator(WordModel):
    def __init__(self, settings: Settings, inputs: Inputs, vocabulary: Vocabulary) -> None:
        super().__init__(settings, inputs, vocabulary)
        self.pointer = Pointer(settings)
        self.bridge = nn.Linear(self.pointer.size, 2 * settings.hidden)
        self.decoder = Cell(settings.embedding + self.pointer.size, settings.hidden)
        self.output = output_layers(settings.hidden + self.pointer.size, settings.hidden, len(vocabulary))

    @classmethod
    def reads(cls, settings: Settings) -> Reads:
        return Reads(required=("contexts",), optional=("context_position",))

    @classmethod
    def stage_plans(cls, settings: Settings, *, can_pretrain: bool) -> list[StagePlan]:
        """See et al. add coverage last, to a model that has been trained without it."""
        summaries = StagePlan("summaries", data="summaries", coverage=False, frozen=COVERAGE_WEIGHTS)
        return [summaries, NO_COVERAGE, StagePlan("all")]

    def samples(self, example: Example) -> list[Sample]:
        source = self.words(example.joined_contexts(self.settings))
        return [self.sample(example, source, self.targets(example))]

    def encode(self, batch: Tensors) -> tuple[Tensors, Tensors]:
        """The decoder starts from the last state of each of the encoder's directions."""
        source = batch["source"]
        memory, state = self.pointer.encode(source, self.embed(source, {}))
        forward, backward = memory["context"].chunk(2, -1)
        last = (memory["context_mask"].sum(1) - 1).clamp(min=0)
        ends = torch.cat([forward.take_along_dim(last[:, None, None], 1)[:, 0], backward[:, 0]], -1)
        s, cell = self.bridge(ends).float().relu().chunk(2, -1)
        return memory | {"source": source}, state | {"s": s, "cell": cell, "attended": torch.zeros_like(ends)}

    def step(self, word: Tensor, number: int, memory: Tensors, state: Tensors) -> tuple[Step, Tensors]:
        s, cell, _ = self.decoder([word, state["attended"]], state["s"], state["cell"])
        step, coverage = self.pointer(self.dropout(s), word, memory, state["coverage"])
        return step, {"s": s, "cell": cell, "coverage": coverage, "attended": step.readout[:, s.shape[1] :]}
