"""The frozen BERT that tags names, and on which the first event network rests."""

import torch
from torch import Tensor
from torch.nn import functional

from ...networks.bert import Bert
from .downloads import BERT

TAGS = ("O", "B-MISC", "I-MISC", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC")
WIDTH = 768
LAYERS = 12


class NameTagger(Bert):
    def __init__(self, device: torch.device) -> None:
        super().__init__(BERT.file("model.safetensors"), LAYERS, device)

    def tag(self, states: Tensor) -> Tensor:
        """The last layer's states to logits over TAGS."""
        return functional.linear(states, *self._parameters("classifier", states.dtype))
