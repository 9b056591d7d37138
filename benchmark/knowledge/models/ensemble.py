"""Each network's logits for one batch of sentences, word by word, so that two encoders' can be averaged."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

from ...networks.linear import state_type
from .bert import NameTagger
from .deberta import WIDTH
from .events_1 import NAME_LAYERS, SHARED_LAYERS, BertEvents
from .events_2 import DebertaEvents
from .pieces import Pieces, padded

# A word this far below the threshold of BERT is no trigger. That spares most sentences all of DeBERTa.
_CUTOFF = 2.0


@dataclass(frozen=True)
class Thresholds:
    trigger_logit: float  # above which a word is a trigger
    argument_bonus: float  # added to the logit of every role, against that of no role


BERT_THRESHOLDS = Thresholds(trigger_logit=-0.25, argument_bonus=1.0)
DEBERTA_THRESHOLDS = Thresholds(trigger_logit=0.2, argument_bonus=1.0)


class EventLogits(Protocol):
    """`rows` are sentences of the batch."""

    def triggers(self, rows: Tensor) -> Tensor:
        """Rows x words x EVENT_TYPES. Above 0 is a yes."""

    def arguments(self, rows: Tensor, words: Tensor, types: Tensor) -> Tensor:
        """For one trigger in each row: rows x words x (none, *THEMATIC_ROLES). The highest wins."""


class BertLogits:
    def __init__(self, bert: NameTagger, network: BertEvents, pieces: Sequence[Pieces], dtype: torch.dtype) -> None:
        self._network = network
        self._arithmetic = dtype
        self._firsts = _firsts(pieces, bert.device)
        ids, self._mask = padded(pieces, bert.device)
        self._shared = bert.run(bert.embed(ids, dtype), self._mask, dtype, SHARED_LAYERS)
        # Sentences x pieces x TAGS
        self.tag_logits = bert.tag(bert.run(self._shared, self._mask, dtype, NAME_LAYERS))

    def triggers(self, rows: Tensor) -> Tensor:
        logits = self._network.triggers(self._shared[rows], self._mask[rows], self._arithmetic)
        return _by_word(logits, self._firsts[rows]) - BERT_THRESHOLDS.trigger_logit

    def arguments(self, rows: Tensor, words: Tensor, types: Tensor) -> Tensor:
        logits = self._network.arguments(
            self._shared[rows],
            self._mask[rows],
            self._arithmetic,
            tags=self.tag_logits[rows].argmax(-1),
            triggers=self._firsts[rows, words],
            types=types,
        )
        logits[..., 1:] += BERT_THRESHOLDS.argument_bonus
        return _by_word(logits, self._firsts[rows])


class DebertaLogits:
    """It reads only the rows whose triggers are asked for, and gives arguments only for those."""

    def __init__(self, network: DebertaEvents, pieces: Sequence[Pieces], dtype: torch.dtype) -> None:
        device = network.trigger_head.weight.device
        self._network = network
        self._arithmetic = dtype
        self._firsts = _firsts(pieces, device)
        self._ids, self._mask = padded(pieces, device)
        self._shared = torch.zeros(*self._ids.shape, WIDTH, dtype=state_type(dtype), device=device)

    def triggers(self, rows: Tensor) -> Tensor:
        self._shared[rows] = self._network.shared_states(self._ids[rows], self._mask[rows], self._arithmetic)
        logits = self._network.triggers(self._shared[rows], self._mask[rows], self._arithmetic)
        return _by_word(logits, self._firsts[rows]) - DEBERTA_THRESHOLDS.trigger_logit

    def arguments(self, rows: Tensor, words: Tensor, types: Tensor) -> Tensor:
        triggers = self._firsts[rows, words]
        logits = self._network.arguments(
            self._shared[rows], self._mask[rows], self._arithmetic, triggers=triggers, types=types
        )
        logits[..., 1:] += DEBERTA_THRESHOLDS.argument_bonus
        return _by_word(logits, self._firsts[rows])


@dataclass(frozen=True)
class Ensemble:
    """The labels are few and noisy, and networks on different encoders make different mistakes."""

    deberta: EventLogits
    bert: EventLogits

    def triggers(self, rows: Tensor) -> Tensor:
        of_bert = self.bert.triggers(rows)
        logits = of_bert + _CUTOFF
        is_open = logits.amax((1, 2)) > 0
        if is_open.any():
            mean = (of_bert[is_open] + self.deberta.triggers(rows[is_open])) / 2
            logits[is_open] = torch.minimum(logits[is_open], mean)
        return logits

    def arguments(self, rows: Tensor, words: Tensor, types: Tensor) -> Tensor:
        return (self.deberta.arguments(rows, words, types) + self.bert.arguments(rows, words, types)) / 2


def _firsts(sentences: Sequence[Pieces], device: torch.device) -> Tensor:
    """Sentences x words: each word's first piece, which speaks for it. A short sentence repeats its last word."""
    words = max(len(firsts) for _, firsts in sentences)
    return torch.tensor([firsts + firsts[-1:] * (words - len(firsts)) for _, firsts in sentences], device=device)


def _by_word(logits: Tensor, firsts: Tensor) -> Tensor:
    return logits.take_along_dim(firsts[..., None], dim=1)
