"""The trained part of the extractor: two branches of low-rank adapters that leave the encoder halfway up."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from .encoder import LAYERS, LINEARS, TAGS, WIDTH, Encoder, adapter_name
from .ontology import EVENT_TYPES, PARTS, ROLE_OF_PART

SHARED_LAYERS, NAME_LAYERS = range(6), range(6, LAYERS)
_BRANCH_LAYERS = range(6, 10)  # the encoder's last layers know little but names
_RANK = 16
_REACH = 24  # pieces; what is further from the trigger is just "far"


class EventNetwork(nn.Module):
    """Both methods take the shared layers' states, sentences x pieces x WIDTH, and a mask of the real pieces."""

    def __init__(self) -> None:
        super().__init__()
        self.trigger_adapters, self.argument_adapters = _adapters(), _adapters()
        self.trigger_head = nn.Linear(WIDTH, len(EVENT_TYPES))
        self.of_type = nn.Embedding(len(EVENT_TYPES), WIDTH)
        self.of_distance = nn.Embedding(2 * _REACH + 1, WIDTH)
        self.of_tag = nn.Embedding(len(TAGS), WIDTH)
        self.argument_head = nn.Sequential(nn.Linear(2 * WIDTH, 256), nn.GELU(), nn.Linear(256, 1 + len(PARTS)))
        with torch.no_grad():
            self.trigger_head.bias.fill_(-7)  # about one word in a thousand triggers a given type
            for embedding in (self.of_type, self.of_distance, self.of_tag):
                embedding.weight.mul_(0.02)
            self.of_distance.weight[_REACH].mul_(15)  # the trigger itself stands out from the start

    def triggers(self, encoder: Encoder, states: Tensor, mask: Tensor) -> Tensor:
        """Sentences x pieces x EVENT_TYPES: each the logit of a yes or no."""
        logits: Tensor = self.trigger_head(encoder.run(states, mask, _BRANCH_LAYERS, self.trigger_adapters))
        return logits

    def arguments(
        self, encoder: Encoder, states: Tensor, mask: Tensor, tags: Tensor, triggers: Tensor, types: Tensor
    ) -> Tensor:
        """For one trigger in each sentence (its piece and its type): sentences x pieces x (no part, *PARTS)."""
        distance = torch.arange(states.shape[1], device=states.device) - triggers[:, None]
        marks = self.of_distance(distance.clamp(-_REACH, _REACH) + _REACH) + self.of_tag(tags)
        marks = marks + self.of_type(types)[:, None]
        states = encoder.run(states + marks.to(states.dtype), mask, _BRANCH_LAYERS, self.argument_adapters)
        at_trigger = states[torch.arange(len(states)), triggers][:, None].expand_as(states)
        logits: Tensor = self.argument_head(torch.cat([states, at_trigger], -1))
        return logits.masked_fill(~_POSSIBLE.to(logits.device)[types][:, None], -1e4)


def padded(rows: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """Sentences as one tensor, and the mask of their real pieces."""
    batch = pad_sequence(list(rows), batch_first=True)
    return batch, (torch.arange(batch.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]).to(batch.device)


def _adapters() -> nn.ModuleDict:
    adapters = nn.ModuleDict()
    for layer in _BRANCH_LAYERS:
        for linear, (inputs, outputs) in LINEARS.items():
            down, up = nn.Linear(inputs, _RANK, bias=False), nn.Linear(_RANK, outputs, bias=False)
            nn.init.zeros_(up.weight)
            adapters[adapter_name(layer, linear)] = nn.Sequential(down, up)
    return adapters


_POSSIBLE = torch.tensor([[True, *(part in ROLE_OF_PART[name] for part in PARTS)] for name in EVENT_TYPES])
