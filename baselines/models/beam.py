"""Beam search over a whole batch at once."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from ..data.vocabulary import END, PAD, START, UNKNOWN
from ..settings import Settings
from .base import Tensors

_IMPOSSIBLE = -1e30


class Choices(NamedTuple):
    probabilities: Tensor  # B x (vocabulary and its extension)
    p_gen: Tensor  # B x 1
    attention: Tensor  # B x I


class Hypothesis(NamedTuple):
    ids: list[int]
    confidence: float
    p_gen: list[float]
    coverage: list[float]


def beam_search(
    choose: Callable[[Tensor, int, Tensors, Tensors], tuple[Choices, Tensors]],
    memory: Tensors,
    state: Tensors,
    settings: Settings,
) -> list[Hypothesis]:
    """Hypotheses are ranked by mean log probability, so one that has ended competes fairly with those that go on."""
    rows, beam, device = len(memory["source"]), settings.beam, memory["source"].device
    memory, state = ({name: t.repeat_interleave(beam, 0) for name, t in part.items()} for part in (memory, state))
    ids = torch.full((rows * beam, 1), START, device=device)
    p_gen, coverage = torch.zeros(rows * beam, 0, device=device), torch.zeros_like(memory["source"]).float()
    totals = torch.tensor([0] + [_IMPOSSIBLE] * (beam - 1), device=device).repeat(rows)  # the beams start as one
    lengths, ended = torch.zeros_like(totals), torch.zeros_like(totals, dtype=torch.bool)

    for number in range(settings.caption_words):
        choices, state = choose(ids[:, -1], number, memory, state)
        probabilities = choices.probabilities
        probabilities.scatter_(1, ids, probabilities.gather(1, ids) * settings.repetition_penalty)  # Rimle III.B
        probabilities[:, [PAD, UNKNOWN, START] if number else [PAD, UNKNOWN, START, END]] = 0
        probabilities[ended] = 0
        probabilities[ended, PAD] = 1
        best, words = probabilities.topk(min(beam, probabilities.shape[1]))
        lengths = lengths + ~ended
        candidates = totals[:, None] + best.log().clamp(min=_IMPOSSIBLE)

        picked = (candidates / lengths[:, None]).view(rows, -1).topk(beam).indices
        picked = (picked + torch.arange(rows, device=device)[:, None] * beam * best.shape[1]).flatten()
        parents, words = picked // best.shape[1], words.flatten()[picked]
        totals, lengths = candidates.flatten()[picked], lengths[parents]
        ids = torch.cat([ids[parents], words[:, None]], 1)
        p_gen = torch.cat([p_gen, choices.p_gen], 1)[parents]
        coverage = (coverage + choices.attention * ~ended[:, None])[parents]
        state = {name: value[parents] for name, value in state.items()}
        ended = (words == END) | (words == PAD)
        if ended.all():
            break

    winners = (values[::beam].tolist() for values in (ids, totals / lengths, p_gen, coverage))
    return [Hypothesis([word for word in row if word > END], *rest) for row, *rest in zip(*winners, strict=True)]
