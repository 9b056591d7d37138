"""The built-in extractor at work: sentences through the encoder and the event network."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file
from torch import Tensor

from .encoder import TAGS, Encoder
from .network import NAME_LAYERS, SHARED_LAYERS, EventNetwork, padded
from .ontology import EVENT_TYPES, PARTS, ROLE_OF_PART
from .schema import Entity, Event, Knowledge
from .spans import Span, argument_spans, name_spans
from .subtypes import subtype_of
from .words import Word, sentences_of

WEIGHTS = Path(__file__).with_name("events-1.safetensors")
BATCH_PIECES = 1024
# The labels that the network learnt from miss many events and arguments, so less than even odds count as yes.
TRIGGER_LOGIT, ARGUMENT_BONUS = -0.25, 1.0
# Batches and processors move a float32 logit by about 1e-5. A closer call than this is made again in float64.
_CLOSE_CALL = 1e-3

Sentence = tuple[str, ...]
Item = TypeVar("Item")


@dataclass
class Reading:
    """What one sentence says, by word offsets."""

    names: list[Span]
    events: list[tuple[str, int, list[Span]]] = field(default_factory=list)  # type, trigger and arguments
    closest_call: float = float("inf")


class Reader:
    def __init__(self, weights: Path = WEIGHTS, batch_pieces: int = BATCH_PIECES) -> None:
        self._encoder = Encoder(torch.device("cuda" if torch.cuda.is_available() else "cpu"))
        self._network = EventNetwork().to(self._encoder.device).eval()
        self._network.load_state_dict(load_file(weights))
        self._batch_pieces = batch_pieces

    def extract(self, texts: Sequence[str]) -> list[Knowledge]:
        split = [list(sentences_of(text)) for text in texts]
        readings = self.read([_spelling(sentence) for sentences in split for sentence in sentences])
        results: list[Knowledge] = []
        for text, sentences in zip(texts, split, strict=True):
            results.append({"entities": [], "events": []})
            for sentence in sentences:
                reading = readings[_spelling(sentence)]
                results[-1]["entities"] += (_entity(text, sentence, name) for name in reading.names)
                results[-1]["events"] += (_event(text, sentence, *event) for event in reading.events)
        return results

    @torch.inference_mode()
    def read(self, sentences: Sequence[Sentence]) -> dict[Sentence, Reading]:
        sized = [(len(self._encoder.pieces(sentence)[0]), sentence) for sentence in set(sentences)]
        readings = {}
        for batch in self._batches(sorted(sized)):
            for sentence, reading in zip(batch, self._read(batch, self._network, torch.float32), strict=True):
                if reading.closest_call < _CLOSE_CALL:
                    (reading,) = self._read([sentence], self._exact_network, torch.float64)
                readings[sentence] = reading
        return readings

    @cached_property
    def _exact_network(self) -> EventNetwork:
        return copy.deepcopy(self._network).double()

    def _batches(self, by_size: Sequence[tuple[int, Item]]) -> Iterator[list[Item]]:
        limit = self._batch_pieces * (16 if self._encoder.device.type == "cuda" else 1)
        batch: list[Item] = []
        for size, item in by_size:
            if batch and size * (len(batch) + 1) > limit:
                yield batch
                batch = []
            batch.append(item)
        if batch:
            yield batch

    def _read(self, batch: Sequence[Sentence], network: EventNetwork, dtype: torch.dtype) -> list[Reading]:
        encoder = self._encoder
        pieces, firsts = zip(*map(encoder.pieces, batch), strict=True)
        ids, mask = padded([torch.tensor(row, device=encoder.device) for row in pieces])
        states = encoder.run(encoder.embed(ids, dtype), mask, SHARED_LAYERS)
        tags, tag_gaps = _choose(encoder.tag(encoder.run(states, mask, NAME_LAYERS)))
        logits = network.triggers(encoder, states, mask)
        types, type_gaps = _choose(torch.cat([torch.full_like(logits[..., :1], TRIGGER_LOGIT), logits], -1))

        readings, triggers = [], []
        for row, (words, places) in enumerate(zip(batch, firsts, strict=True)):
            names = name_spans(words, [TAGS[tag] for tag in tags[row, places].tolist()])
            # Every piece's tag goes into the arguments' branch, but only a word's first piece can be a trigger.
            closest = min(float(tag_gaps[row, : len(pieces[row])].min()), float(type_gaps[row, places].min()))
            readings.append(Reading(names, closest_call=closest))
            found = [*types[row, places].tolist(), 0]
            triggers += [
                (ids.shape[1], (row, at, kind - 1))
                for at, kind in enumerate(found[:-1])
                if kind and kind != found[at + 1] and words[at].isalpha()  # "bomb attack" is one attack
            ]

        for some in self._batches(triggers):
            rows, at_piece, kinds = torch.tensor([(r, firsts[r][at], k) for r, at, k in some], device=ids.device).T
            logits = network.arguments(encoder, states[rows], mask[rows], tags.to(ids.device)[rows], at_piece, kinds)
            logits[..., 1:] += ARGUMENT_BONUS
            for (row, at, kind), parts, gaps in zip(some, *_choose(logits), strict=True):
                reading, role_of = readings[row], ROLE_OF_PART[EVENT_TYPES[kind]]
                roles = [role_of[PARTS[part - 1]] if part else None for part in parts[firsts[row]].tolist()]
                reading.events.append((EVENT_TYPES[kind], at, argument_spans(batch[row], roles, reading.names)))
                reading.closest_call = min(reading.closest_call, float(gaps[firsts[row]].min()))
        return readings


def _choose(logits: Tensor) -> tuple[Tensor, Tensor]:
    """The best class at each place, and its lead over the next."""
    values, classes = logits.topk(2)
    return classes[..., 0].cpu(), (values[..., 0] - values[..., 1]).cpu()


def _spelling(sentence: Sequence[Word]) -> Sentence:
    return tuple(word.text for word in sentence)


def _quote(text: str, sentence: Sequence[Word], span: range) -> str:
    return " ".join(text[sentence[span.start].start : sentence[span.stop - 1].end].split())


def _entity(text: str, sentence: Sequence[Word], name: Span) -> Entity:
    entity: Entity = {"text": _quote(text, sentence, name[1]), "type": name[0]}
    if subtype := subtype_of(name[0], _spelling(sentence), name[1]):
        entity["subtype"] = subtype
    return entity


def _event(text: str, sentence: Sequence[Word], kind: str, trigger: int, arguments: Sequence[Span]) -> Event:
    return {
        "type": kind,
        "trigger": _quote(text, sentence, range(trigger, trigger + 1)),
        "arguments": [{"role": role, "text": _quote(text, sentence, span)} for role, span in arguments],
    }
