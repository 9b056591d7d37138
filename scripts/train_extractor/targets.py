"""Examples as tensors: word pieces, and what the network should say at each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import snowballstemmer
import torch
from ctxcap.benchmark.knowledge.models.pieces import Pieces, Vocabulary
from ctxcap.benchmark.knowledge.ontology import EVENT_TYPES, THEMATIC_ROLES
from torch import Tensor

from .examples import M2E2, Example, Mention

IGNORED = -100  # cross_entropy's default

_stem = cache(snowballstemmer.stemmer("english").stemWord)


@dataclass(frozen=True)
class ArgumentTargets:
    trigger: int  # a piece
    type: int
    roles: Tensor  # for each piece: 0 for no role, 1 + its index in THEMATIC_ROLES, or IGNORED
    has_places: bool


@dataclass(frozen=True)
class Targets:
    example: Example
    pieces: Pieces
    triggers: Tensor  # pieces x EVENT_TYPES: 1, 0 or IGNORED
    frames: Tensor  # for each piece: 0 for no frame, a frame's number, or IGNORED
    arguments: list[ArgumentTargets]  # for each event whose arguments were labelled


def targets_of(examples: Sequence[Example], vocabulary: Vocabulary) -> list[Targets]:
    types_of_stem = defaultdict(set)
    for example in examples:
        if example.source != M2E2:  # some of its documents may be held out
            for event in example.events:
                types_of_stem[_stem(example.words[event.trigger.start])].add(event.type)
    frames = sorted({frame for example in examples for frame in example.frames.values()})
    frame_numbers = {frame: number for number, frame in enumerate(frames, start=1)}
    targets = []
    for example in examples:
        pieces = vocabulary.pieces(example.words)
        targets.append(
            Targets(
                example=example,
                pieces=pieces,
                triggers=_triggers(example, pieces, types_of_stem),
                frames=_frames(example, pieces, frame_numbers),
                arguments=[_arguments(event, pieces) for event in example.events if event.has_arguments],
            )
        )
    return targets


def _triggers(example: Example, pieces: Pieces, types_of_stem: Mapping[str, set[str]]) -> Tensor:
    """Where a source does not label a type, a word counts against it unless it triggers that type somewhere."""
    targets = torch.full((len(pieces.ids), len(EVENT_TYPES)), float(IGNORED))
    targets[pieces.firsts] = 0
    for word, first in zip(example.words, pieces.firsts, strict=True):
        for event_type in types_of_stem.get(_stem(word), set()) - example.complete:
            targets[first, EVENT_TYPES.index(event_type)] = IGNORED
    for event in example.events:
        targets[pieces.firsts[event.trigger.start]] = 0
    for event in example.events:
        targets[pieces.firsts[event.trigger.start], EVENT_TYPES.index(event.type)] = 1
    return targets


def _frames(example: Example, pieces: Pieces, numbers: Mapping[str, int]) -> Tensor:
    targets = torch.full((len(pieces.ids),), IGNORED)
    if example.frames:
        targets[pieces.firsts] = 0
    for word, frame in example.frames.items():
        targets[pieces.firsts[word]] = numbers[frame]
    return targets


def _arguments(event: Mention, pieces: Pieces) -> ArgumentTargets:
    roles = torch.full((len(pieces.ids),), IGNORED)
    roles[[first for word, first in enumerate(pieces.firsts) if word not in event.unsure]] = 0
    for role, span in event.arguments:
        roles[[pieces.firsts[word] for word in span]] = 1 + THEMATIC_ROLES.index(role)
    return ArgumentTargets(pieces.firsts[event.trigger.start], EVENT_TYPES.index(event.type), roles, event.has_places)
