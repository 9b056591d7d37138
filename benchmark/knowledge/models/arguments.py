"""What both versions' argument branches share: marking one trigger, and labelling each piece with its role."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ..ontology import ACE_ROLES, EVENT_TYPES, THEMATIC_ROLES

REACH = 24  # pieces; what is further from the trigger is just "far"
DISTANCES = 2 * REACH + 1
_POSSIBLE = torch.tensor([[True, *(role in ACE_ROLES[name] for role in THEMATIC_ROLES)] for name in EVENT_TYPES])


def distances_from(triggers: Tensor, length: int) -> Tensor:
    """Triggers x pieces, each from 0 to DISTANCES - 1."""
    distances = torch.arange(length, device=triggers.device) - triggers[:, None]
    return distances.clamp(-REACH, REACH) + REACH


def argument_head(width: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(2 * width, 256), nn.GELU(), nn.Linear(256, 1 + len(THEMATIC_ROLES)))


def role_logits(head: Callable[[Tensor], Tensor], states: Tensor, triggers: Tensor, types: Tensor) -> Tensor:
    """Triggers x pieces x (none, *THEMATIC_ROLES). A role that the event's type does not have cannot win."""
    at_trigger = states[torch.arange(len(states), device=states.device), triggers][:, None].expand_as(states)
    logits = head(torch.cat([states, at_trigger], -1))
    return logits.masked_fill(~_POSSIBLE.to(logits.device)[types][:, None], -1e4)
