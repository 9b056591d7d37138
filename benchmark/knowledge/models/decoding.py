"""From a batch's logits to each sentence's events, with how close the calls were."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ...networks.batches import batches_by_size
from ..ontology import ACE_ROLES, EVENT_TYPES, THEMATIC_ROLES
from ..reading import Reading, Sentence
from ..spans import argument_spans
from .ensemble import EventLogits
from .passes import Prediction


def choose(logits: Tensor) -> tuple[Tensor, Tensor]:
    """The best class at each place, and its lead over the next."""
    values, classes = logits.topk(2)
    return classes[..., 0].cpu(), (values[..., 0] - values[..., 1]).cpu()


def add_events(
    batch: Sequence[Sentence], readings: Sequence[Prediction[Reading]], network: EventLogits, device: torch.device
) -> None:
    """To readings that have their names already."""
    logits = network.triggers(torch.arange(len(batch), device=device))
    choices, margins = choose(functional.pad(logits, (1, 0)))  # no event comes first, with a logit of 0
    triggers = []
    for row, words in enumerate(batch):
        readings[row].note_margins(margins[row].tolist())
        triggers += [(row, word, kind) for word, kind in _triggers(words, choices[row, : len(words)].tolist())]

    for some in batches_by_size(((logits.shape[1], trigger) for trigger in triggers), device):
        choices, margins = choose(network.arguments(*torch.tensor(some, device=device).T))
        for (row, word, kind), classes, role_margins in zip(some, choices.tolist(), margins.tolist(), strict=True):
            reading = readings[row].result
            role_of = ACE_ROLES[EVENT_TYPES[kind]]
            roles = [role_of[THEMATIC_ROLES[number - 1]] if number else None for number in classes]
            reading.events.append((EVENT_TYPES[kind], word, argument_spans(batch[row], roles, reading.names)))
            readings[row].note_margins(role_margins)


def _triggers(words: Sentence, choices: list[int]) -> list[tuple[int, int]]:
    """Each trigger's word and type, from choices in which 0 is no event. "Bomb attack" is one attack."""
    following = [*choices[1:], 0]
    return [
        (at, choice - 1)
        for at, choice in enumerate(choices)
        if choice and choice != following[at] and words[at].isalpha()
    ]
