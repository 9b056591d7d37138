"""What `deberta-ace-2` adds: adapted DeBERTa layers, with one branch for triggers and one for arguments."""

import copy

import torch
from torch import Tensor, nn

from ..ontology import EVENT_TYPES
from .arguments import DISTANCES, REACH, argument_head, distances_from, role_logits
from .deberta import WIDTH, Layer, Weights, embed

SHARED_LAYERS = range(6)
BRANCH_LAYERS = range(6, 9)  # one or two more layers found no more events


class DebertaEvents(nn.Module):
    """`weights` are the frozen encoder's, on the device of this module. States are sentences x pieces x WIDTH."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self._weights = weights
        self.shared_layers = nn.ModuleList(Layer(weights, number) for number in SHARED_LAYERS)
        self.trigger_layers = nn.ModuleList(Layer(weights, number) for number in BRANCH_LAYERS)
        self.argument_layers = nn.ModuleList(Layer(weights, number) for number in BRANCH_LAYERS)
        self.trigger_head = nn.Linear(WIDTH, len(EVENT_TYPES))
        self.of_type = nn.Embedding(len(EVENT_TYPES), WIDTH)
        self.of_distance = nn.Embedding(DISTANCES, WIDTH)
        self.argument_head = argument_head(WIDTH)
        with torch.no_grad():
            self.trigger_head.bias.fill_(-7)  # about one word in a thousand triggers a given type
            self.of_type.weight.mul_(0.02)
            self.of_distance.weight.mul_(0.02)
            self.of_distance.weight[REACH].mul_(15)  # the trigger itself stands out from the start

    def shared_states(self, ids: Tensor, mask: Tensor, dtype: torch.dtype) -> Tensor:
        return _run(self.shared_layers, embed(ids, self._weights, dtype), mask, dtype)

    def trigger_states(self, shared: Tensor, mask: Tensor, dtype: torch.dtype) -> Tensor:
        return _run(self.trigger_layers, shared, mask, dtype)

    def triggers(self, shared: Tensor, mask: Tensor, dtype: torch.dtype) -> Tensor:
        """Sentences x pieces x EVENT_TYPES: each the logit of a yes or no."""
        return _apply(self.trigger_head, self.trigger_states(shared, mask, dtype))

    def arguments(self, shared: Tensor, mask: Tensor, dtype: torch.dtype, *, triggers: Tensor, types: Tensor) -> Tensor:
        """For one trigger in each sentence (its piece and its type): sentences x pieces x (none, *THEMATIC_ROLES)."""
        marks = self.of_distance(distances_from(triggers, shared.shape[1])) + self.of_type(types)[:, None]
        states = _run(self.argument_layers, shared + marks, mask, dtype)
        return role_logits(lambda pairs: _apply(self.argument_head, pairs), states, triggers, types)


def _run(layers: nn.ModuleList, states: Tensor, mask: Tensor, dtype: torch.dtype) -> Tensor:
    for layer in layers:
        states = layer(states, mask, dtype)
    return states


def _apply(head: nn.Module, states: Tensor) -> Tensor:
    """In the states' own type, which is float64 for the closest calls."""
    in_their_type = copy.deepcopy(head).double() if states.dtype == torch.float64 else head
    logits: Tensor = in_their_type(states)
    return logits
