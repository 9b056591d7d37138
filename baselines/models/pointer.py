"""The pointer over a context's words. The equations are those of Rimle et al. 2020, III.B, after See et al. 2017."""

import torch
from torch import Tensor, nn

from ..data.vocabulary import PAD
from ..settings import Settings
from .base import StagePlan, Tensors
from .layers import Attention, BiLSTM
from .words import Step

COVERAGE_WEIGHTS = ("pointer.attention.coverage",)
NO_COVERAGE = StagePlan("no-coverage", coverage=False, frozen=COVERAGE_WEIGHTS)


class Pointer(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.size = 2 * settings.context_hidden
        self.encoder = BiLSTM(settings.embedding, settings.context_hidden)
        self.attention = Attention(self.size, settings.hidden, self.size, coverage=True)
        self.switch = nn.Linear(self.size + settings.hidden + settings.embedding, 1)
        self.dropout = nn.Dropout(settings.dropout)

    def encode(self, source: Tensor, embedded: Tensor) -> tuple[Tensors, Tensors]:
        """The memory of a context (B x I, and B x I x embedding), and its empty coverage."""
        mask = source != PAD
        states = self.dropout(self.encoder(self.dropout(embedded), mask.sum(1)))
        memory = {"context": states, "context_keys": self.attention.keys(states), "context_mask": mask}
        return memory, {"coverage": torch.zeros_like(source).float()}

    def forward(self, s: Tensor, word: Tensor, memory: Tensors, coverage: Tensor) -> tuple[Step, Tensor]:
        """The step, whose readout is [s, h*], and the next coverage."""
        states, keys, mask = memory["context"], memory["context_keys"], memory["context_mask"]
        context, attention = self.attention(states, keys, mask, s, coverage)  # equations 9, 7 and 10
        readout = torch.cat([s, context], -1)
        switch = self.switch(torch.cat([readout, word], -1))  # equation 12
        return Step(readout, attention, switch), coverage + attention  # equation 8


def output_layers(readout: int, hidden: int, words: int) -> nn.Module:
    """Equation 11, before its softmax."""
    return nn.Sequential(nn.Linear(readout, hidden), nn.Linear(hidden, words))
