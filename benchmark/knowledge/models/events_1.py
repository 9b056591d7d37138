"""The events of `bert-ace-1`: two branches of low-rank adapters that leave BERT halfway up."""

import torch
from torch import Tensor, nn

from ...networks.bert import LINEARS, Bert, adapter_name
from ..ontology import EVENT_TYPES
from .arguments import DISTANCES, argument_head, distances_from, role_logits
from .bert import LAYERS, TAGS, WIDTH

SHARED_LAYERS = range(6)
NAME_LAYERS = range(6, LAYERS)
_BRANCH_LAYERS = range(6, 10)  # the encoder's last layers know little but names
_RANK = 16


class BertEvents(nn.Module):
    """Both methods take the shared layers' states, sentences x pieces x WIDTH, and a mask of the real pieces."""

    def __init__(self, bert: Bert) -> None:
        super().__init__()
        self._bert = bert
        self.trigger_adapters = _adapters()
        self.argument_adapters = _adapters()
        self.trigger_head = nn.Linear(WIDTH, len(EVENT_TYPES))
        self.of_type = nn.Embedding(len(EVENT_TYPES), WIDTH)
        self.of_distance = nn.Embedding(DISTANCES, WIDTH)
        self.of_tag = nn.Embedding(len(TAGS), WIDTH)
        self.argument_head = argument_head(WIDTH)

    def triggers(self, states: Tensor, mask: Tensor, dtype: torch.dtype) -> Tensor:
        """Sentences x pieces x EVENT_TYPES: each the logit of a yes or no."""
        states = self._bert.run(states, mask, dtype, _BRANCH_LAYERS, self.trigger_adapters)
        logits: Tensor = self.trigger_head(states)
        return logits

    def arguments(
        self, states: Tensor, mask: Tensor, dtype: torch.dtype, *, tags: Tensor, triggers: Tensor, types: Tensor
    ) -> Tensor:
        """For one trigger in each sentence (its piece and its type): sentences x pieces x (none, *THEMATIC_ROLES)."""
        marks = self.of_distance(distances_from(triggers, states.shape[1])) + self.of_tag(tags)
        marks = marks + self.of_type(types)[:, None]
        states = self._bert.run(states + marks, mask, dtype, _BRANCH_LAYERS, self.argument_adapters)
        return role_logits(self.argument_head, states, triggers, types)


def _adapters() -> nn.ModuleDict:
    adapters = nn.ModuleDict()
    for layer in _BRANCH_LAYERS:
        for linear, (inputs, outputs) in LINEARS.items():
            down = nn.Linear(inputs * WIDTH, _RANK, bias=False)
            up = nn.Linear(_RANK, outputs * WIDTH, bias=False)
            adapters[adapter_name(layer, linear)] = nn.Sequential(down, up)
    return adapters
