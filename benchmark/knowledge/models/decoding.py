"""From a batch's logits to each sentence's events, with how close the calls were."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ..ontology import EVENT_TYPES, PARTS, ROLE_OF_PART
from ..reading import Reading, Sentence
from ..spans import argument_spans
from .opinions import Opinion
from .passes import Decided, batches


def choose(logits: Tensor) -> tuple[Tensor, Tensor]:
    """The best class at each place, and its lead over the next."""
    values, classes = logits.topk(2)
    return classes[..., 0].cpu(), (values[..., 0] - values[..., 1]).cpu()


def add_events(
    batch: Sequence[Sentence], readings: Sequence[Decided[Reading]], opinion: Opinion, device: torch.device
) -> None:
    """To readings that have their names already."""
    logits = opinion.triggers(torch.arange(len(batch), device=device))
    choices, leads = choose(functional.pad(logits, (1, 0)))  # no event comes first, with a logit of 0
    triggers = []
    for row, words in enumerate(batch):
        readings[row].note_calls(leads[row].tolist())
        triggers += [(row, word, kind) for word, kind in _triggers(words, choices[row, : len(words)].tolist())]

    for some in batches(((logits.shape[1], trigger) for trigger in triggers), device):
        choices, leads = choose(opinion.arguments(*torch.tensor(some, device=device).T))
        for (row, word, kind), parts, part_leads in zip(some, choices.tolist(), leads.tolist(), strict=True):
            reading = readings[row].result
            role_of = ROLE_OF_PART[EVENT_TYPES[kind]]
            roles = [role_of[PARTS[part - 1]] if part else None for part in parts]
            reading.events.append((EVENT_TYPES[kind], word, argument_spans(batch[row], roles, reading.names)))
            readings[row].note_calls(part_leads)


def _triggers(words: Sentence, choices: list[int]) -> list[tuple[int, int]]:
    """Each trigger's word and type, from choices in which 0 is no event. "Bomb attack" is one attack."""
    following = [*choices[1:], 0]
    return [
        (at, choice - 1)
        for at, choice in enumerate(choices)
        if choice and choice != following[at] and words[at].isalpha()
    ]
