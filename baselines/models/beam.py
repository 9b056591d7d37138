"""Beam search over a whole batch at once."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from ..data.vocabulary import END, PAD, START, UNKNOWN
from ..settings import Settings
from .base import Tensors

NOT_IN_SOURCE = -1
_IMPOSSIBLE = -1e30


class Distribution(NamedTuple):
    probabilities: Tensor  # B x (vocabulary and its extension)
    p_gen: Tensor  # B x 1
    attention: Tensor  # B x I


class Hypothesis(NamedTuple):
    ids: list[int]
    confidence: float
    trace: list[list[float]]  # for each step: p_gen, the word's copy share, and its position in the source
    coverage: list[float]


def beam_search(
    next_word: Callable[[Tensor, int, Tensors, Tensors], tuple[Distribution, Tensors]],
    memory: Tensors,
    state: Tensors,
    settings: Settings,
) -> list[Hypothesis]:
    """Hypotheses are ranked by mean log probability, so one that has ended competes fairly with those that go on."""
    rows = len(memory["source"])
    beam = settings.beam
    memory = {name: value.repeat_interleave(beam, 0) for name, value in memory.items()}
    state = {name: value.repeat_interleave(beam, 0) for name, value in state.items()}
    source = memory["source"]
    device = source.device

    ids = torch.full((rows * beam, 1), START, device=device)
    trace = torch.zeros(rows * beam, 0, 3, device=device)
    coverage = torch.zeros_like(source).float()
    totals = torch.tensor([0] + [_IMPOSSIBLE] * (beam - 1), device=device).repeat(rows)  # the beams start as one
    lengths = torch.zeros_like(totals)
    ended = torch.zeros_like(totals, dtype=torch.bool)

    for number in range(settings.caption_words):
        distribution, state = next_word(ids[:, -1], number, memory, state)
        probabilities = _allowed(distribution.probabilities, ids, ended, settings.repetition_penalty)
        best, words = probabilities.topk(min(beam, probabilities.shape[1]))
        words = words.masked_fill(best == 0, END)  # the beam can be wider than the words that are possible
        lengths = torch.where(ended, lengths, lengths + 1)
        candidates = totals[:, None] + best.log().clamp(min=_IMPOSSIBLE)

        picked = (candidates / lengths[:, None]).view(rows, -1).topk(beam).indices
        picked = (picked + torch.arange(rows, device=device)[:, None] * beam * best.shape[1]).flatten()
        parents = picked // best.shape[1]
        words = words.flatten()[picked]
        totals = candidates.flatten()[picked]
        lengths = lengths[parents]
        ids = torch.cat([ids[parents], words[:, None]], 1)
        trace = torch.cat([trace[parents], _trace(distribution, source, parents, words)[:, None]], 1)
        coverage = (coverage + distribution.attention.masked_fill(ended[:, None], 0))[parents]
        state = {name: value[parents] for name, value in state.items()}
        ended = (words == END) | (words == PAD)
        if ended.all():
            break

    confidences = totals / lengths
    return [
        Hypothesis(
            ids=[word for word in ids[winner].tolist() if word > END],
            confidence=confidences[winner].item(),
            trace=trace[winner].tolist(),
            coverage=coverage[winner].tolist(),
        )
        for winner in range(0, rows * beam, beam)
    ]


def _allowed(probabilities: Tensor, ids: Tensor, ended: Tensor, repetition_penalty: float) -> Tensor:
    """With repeated words penalised (Rimle III.B), no special word, and only padding after the end."""
    allowed = probabilities.scatter(1, ids, probabilities.gather(1, ids) * repetition_penalty)
    allowed[:, [PAD, UNKNOWN, START]] = 0
    if ids.shape[1] == 1:  # no empty caption
        allowed[:, END] = 0
    allowed[ended] = 0
    allowed[ended, PAD] = 1
    return allowed


def _trace(distribution: Distribution, source: Tensor, parents: Tensor, words: Tensor) -> Tensor:
    """B x 3, as in `Hypothesis.trace`, for the words that were chosen."""
    is_mention = source[parents] == words[:, None]
    attention = distribution.attention[parents]
    p_gen = distribution.p_gen[parents, 0]
    copied = (1 - p_gen) * attention.masked_fill(~is_mention, 0).sum(1)
    copy_share = copied / distribution.probabilities[parents, words].clamp(min=1e-30)
    position = attention.masked_fill(~is_mention, -1).argmax(1).masked_fill(~is_mention.any(1), NOT_IN_SOURCE)
    return torch.stack([p_gen, copy_share.clamp(max=1), position.float()], 1)
