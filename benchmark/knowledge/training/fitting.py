"""Training the event network on examples."""

import copy
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import snowballstemmer
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import tqdm

from ..encoder import Encoder
from ..network import NAME_LAYERS, SHARED_LAYERS, EventNetwork, padded
from ..ontology import EVENT_TYPES, PARTS
from .examples import Example, Mention
from .model_labelled import SOURCE

_BATCH = 16
_IGNORED = -100


@dataclass(frozen=True)
class Stage:
    epochs: int
    learning_rate: float
    seen: Mapping[str, tuple[float, float]]  # times an epoch, by source: a sentence with an event, and one without


# First the events of every source; then where M2E2, which is nearest to captions, draws the line.
LEARNING = Stage(4, 1e-3, {"M2E2": (1.2, 0.25), "WikiEvents": (0.45, 0.1), "RAMS": (0.45, 0), SOURCE: (0.55, 0.4)})
FINISHING = Stage(2, 6e-4, {"M2E2": (1.6, 1), "WikiEvents": (0.08, 0.02), "RAMS": (0.06, 0), SOURCE: (0.25, 0.15)})


@dataclass(frozen=True)
class Encoded:
    """An example with all that the frozen encoder says of it."""

    example: Example
    states: Tensor  # pieces x WIDTH, from the shared layers
    tags: Tensor  # pieces
    firsts: list[int]  # each word's first piece


@torch.no_grad()
def encode(encoder: Encoder, examples: Sequence[Example]) -> list[Encoded]:
    items = sorted(((example, *encoder.pieces(example.words)) for example in examples), key=lambda item: len(item[1]))
    encoded = []
    for start in tqdm(range(0, len(items), 32), "Encoding", disable=None, leave=False):
        batch = items[start : start + 32]
        ids, mask = padded([torch.tensor(pieces, device=encoder.device) for _, pieces, _ in batch])
        states = encoder.run(encoder.embed(ids, torch.float32), mask, SHARED_LAYERS)
        tags = encoder.tag(encoder.run(states, mask, NAME_LAYERS)).argmax(-1)
        for row, (example, pieces, firsts) in enumerate(batch):
            encoded.append(Encoded(example, states[row, : len(pieces)], tags[row, : len(pieces)], firsts))
    return encoded


def fit(
    encoder: Encoder, sentences: Sequence[Encoded], stage: Stage, start: EventNetwork | None = None
) -> EventNetwork:
    """The running average of the weights, which is steadier than the last ones on labels as noisy as these."""
    torch.manual_seed(0)
    chance, network = random.Random(0), copy.deepcopy(start or EventNetwork()).to(encoder.device).train()
    targets = _TriggerTargets([sentence.example for sentence in sentences])
    batches = [batch for _ in range(stage.epochs) for batch in _epoch(sentences, stage, chance)]
    optimiser = torch.optim.AdamW(network.parameters(), stage.learning_rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 50, 1 - 0.8 * step / len(batches))
    )
    averaging = get_ema_multi_avg_fn(max(0, 1 - 5 / len(batches)))  # type: ignore[no-untyped-call]
    average = AveragedModel(network, multi_avg_fn=averaging)
    for batch in tqdm(batches, "Training", disable=None, leave=False):
        loss = _trigger_loss(network, encoder, batch, targets) + _argument_loss(network, encoder, batch)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        average.update_parameters(network)
    network.load_state_dict(average.module.state_dict())
    return network.eval()


class _TriggerTargets:
    """Where a source does not label a type, a word counts against it unless it triggers that type somewhere."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._stem = snowballstemmer.stemmer("english").stemWord
        self._types_of_stem = defaultdict(set)
        for example in examples:
            for event in example.events:
                self._types_of_stem[self._stem(example.words[event.trigger.start])].add(event.type)

    def __call__(self, sentence: Encoded) -> Tensor:
        """Pieces x EVENT_TYPES of 1, 0 or _IGNORED."""
        example, firsts = sentence.example, sentence.firsts
        targets = torch.full((len(sentence.states), len(EVENT_TYPES)), float(_IGNORED))
        targets[firsts] = 0
        for word, first in zip(example.words, firsts, strict=True):
            for event_type in self._types_of_stem.get(self._stem(word), set()) - example.complete:
                targets[first, EVENT_TYPES.index(event_type)] = _IGNORED
        for event in example.events:
            targets[firsts[event.trigger.start]] = 0
        for event in example.events:
            targets[firsts[event.trigger.start], EVENT_TYPES.index(event.type)] = 1
        return targets


def _epoch(sentences: Sequence[Encoded], stage: Stage, chance: random.Random) -> Iterator[list[Encoded]]:
    drawn = [
        sentence
        for sentence in sentences
        for _ in range(int(stage.seen[sentence.example.source][not sentence.example.events] + chance.random()))
    ]
    drawn.sort(key=lambda sentence: len(sentence.states) + 6 * chance.random())
    starts = range(0, len(drawn), _BATCH)
    return (drawn[start : start + _BATCH] for start in chance.sample(starts, len(starts)))


def _trigger_loss(network: EventNetwork, encoder: Encoder, batch: list[Encoded], targets: _TriggerTargets) -> Tensor:
    states, mask = padded([sentence.states for sentence in batch])
    logits = network.triggers(encoder, states, mask)[mask]
    wanted = torch.cat([targets(sentence) for sentence in batch]).to(logits.device)
    known = wanted != _IGNORED
    return functional.binary_cross_entropy_with_logits(logits[known], wanted[known], reduction="sum") / _BATCH


def _argument_loss(network: EventNetwork, encoder: Encoder, batch: list[Encoded]) -> Tensor:
    pairs = [(sentence, event) for sentence in batch for event in sentence.example.events if event.has_arguments]
    if not pairs:
        return torch.zeros(())
    states, mask = padded([sentence.states for sentence, _ in pairs])
    tags, _ = padded([sentence.tags for sentence, _ in pairs])
    triggers = torch.tensor([sentence.firsts[event.trigger.start] for sentence, event in pairs], device=mask.device)
    types = torch.tensor([EVENT_TYPES.index(event.type) for _, event in pairs], device=mask.device)
    logits = network.arguments(encoder, states, mask, tags, triggers, types)[mask]
    wanted = torch.cat([_argument_targets(*pair) for pair in pairs]).to(logits.device)
    return functional.cross_entropy(logits, wanted, ignore_index=_IGNORED, reduction="sum") / (2 * _BATCH)


def _argument_targets(sentence: Encoded, event: Mention) -> Tensor:
    targets = torch.full((len(sentence.states),), _IGNORED)
    targets[[first for at, first in enumerate(sentence.firsts) if at not in event.unsure]] = 0
    for part, span in event.arguments:
        targets[[sentence.firsts[at] for at in span]] = 1 + PARTS.index(part)
    return targets
