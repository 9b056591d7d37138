"""The event network with the extra heads that only training needs, and its loss."""

from collections.abc import Sequence

import torch
from ctxcap.benchmark.knowledge.models.deberta import WIDTH
from ctxcap.benchmark.knowledge.models.events_2 import DebertaEvents
from ctxcap.benchmark.knowledge.models.pieces import padded
from ctxcap.benchmark.knowledge.ontology import EVENT_TYPES, THEMATIC_ROLES
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from .examples import GENEVA, M2E2, M2E2_TYPES, MAVEN, RAMS, SOURCES, WIKIEVENTS
from .targets import IGNORED, Targets

_MAX_FRAMES = 256
_FRAME_WEIGHT = 0.3
_ARGUMENT_WEIGHT = 0.5
# AdamW moves all weights at about one pace, so these set how quickly the offsets are learnt.
_TRIGGER_OFFSET_SCALE = 0.3
_ROLE_OFFSET_SCALE = 10
_PLACE = 1 + THEMATIC_ROLES.index("place")


class Learner(nn.Module):
    """Each source draws the line around an event elsewhere, so each learns offsets to the logits that are dropped
    afterwards. MAVEN's and GENEVA's own types are a second task, which uses the triggers that ACE has no type for.
    """

    def __init__(self, network: DebertaEvents) -> None:
        super().__init__()
        self.network = network
        self.device = network.trigger_head.weight.device
        self.frame_head = nn.Linear(WIDTH, _MAX_FRAMES)
        self.trigger_offsets = nn.Parameter(torch.zeros(len(SOURCES), WIDTH, len(EVENT_TYPES)))
        self.role_offsets = nn.Parameter(torch.zeros(len(SOURCES), 1 + len(THEMATIC_ROLES)))
        has_offset = [[_has_trigger_offset(source, name) for name in EVENT_TYPES] for source in SOURCES]
        self._has_trigger_offset = torch.tensor(has_offset, device=self.device)
        self._has_role_offset = torch.tensor([source != M2E2 for source in SOURCES], device=self.device)
        with torch.no_grad():
            self.frame_head.bias[0] = 7  # most words evoke no frame
        self.to(self.device)

    def loss(self, batch: Sequence[Targets]) -> Tensor:
        """Summed over the batch."""
        ids, mask = padded([sentence.pieces for sentence in batch], self.device)
        sources = torch.tensor([SOURCES.index(sentence.example.source) for sentence in batch], device=self.device)
        shared = self.network.shared_states(ids, mask, torch.float32)
        states = functional.dropout(self.network.trigger_states(shared, mask, torch.float32), 0.1)
        frames = _cross_entropy(self.frame_head(states), self._padded([sentence.frames for sentence in batch]))
        arguments = self._argument_loss(batch, shared, mask, sources)
        return self._trigger_loss(batch, states, sources) + _FRAME_WEIGHT * frames + _ARGUMENT_WEIGHT * arguments

    def _trigger_loss(self, batch: Sequence[Targets], states: Tensor, sources: Tensor) -> Tensor:
        offsets = self.trigger_offsets.where(self._has_trigger_offset[:, None], 0)[sources]
        logits = self.network.trigger_head(states) + _TRIGGER_OFFSET_SCALE * states @ offsets
        wanted = self._padded([sentence.triggers for sentence in batch])
        known = wanted != IGNORED
        return functional.binary_cross_entropy_with_logits(logits[known].float(), wanted[known], reduction="sum")

    def _argument_loss(self, batch: Sequence[Targets], shared: Tensor, mask: Tensor, sources: Tensor) -> Tensor:
        rows = [row for row, sentence in enumerate(batch) for _ in sentence.arguments]
        events = [event for sentence in batch for event in sentence.arguments]
        if not events:
            return shared.new_zeros(())
        triggers = torch.tensor([event.trigger for event in events], device=self.device)
        types = torch.tensor([event.type for event in events], device=self.device)
        logits = self.network.arguments(shared[rows], mask[rows], torch.float32, triggers=triggers, types=types).float()
        offsets = self.role_offsets.where(self._has_role_offset[:, None], 0)[sources[rows]]
        logits = logits + _ROLE_OFFSET_SCALE * offsets[:, None]
        logits[[number for number, event in enumerate(events) if not event.has_places], :, _PLACE] = -20
        wanted = self._padded([event.roles for event in events])
        return _cross_entropy(logits[:, : wanted.shape[1]], wanted)

    def _padded(self, targets: list[Tensor]) -> Tensor:
        return pad_sequence(targets, batch_first=True, padding_value=IGNORED).to(self.device)


def _has_trigger_offset(source: str, event_type: str) -> bool:
    """M2E2, which is nearest to captions, sets the standard for its types; the sources in ACE's style, for the rest."""
    return source in (MAVEN, GENEVA) or (source in (WIKIEVENTS, RAMS) and event_type in M2E2_TYPES)


def _cross_entropy(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy(logits.flatten(0, 1), wanted.flatten(), ignore_index=IGNORED, reduction="sum")
