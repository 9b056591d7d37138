"""A labelled sentence, in the extractor's own words, whatever its source."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from ctxcap.benchmark.knowledge.ontology import ACE_ROLES
from ctxcap.benchmark.knowledge.words import words_of

LONGEST = 100  # words

M2E2 = "M2E2"
MODEL_LABELLED = "model-labelled"
WIKIEVENTS = "WikiEvents"
RAMS = "RAMS"
MAVEN = "MAVEN"
GENEVA = "GENEVA"
SOURCES = (M2E2, MODEL_LABELLED, WIKIEVENTS, RAMS, MAVEN, GENEVA)

M2E2_TYPES = frozenset(
    ("Arrest-Jail", "Attack", "Demonstrate", "Die", "Meet", "Phone-Write", "Transfer-Money", "Transport")
)


@dataclass
class Mention:
    type: str
    trigger: range
    arguments: list[tuple[str, range]] = field(default_factory=list)  # each with its thematic role
    unsure: set[int] = field(default_factory=set)  # words that may or may not belong to an argument
    has_arguments: bool = True  # False where nobody labelled them
    has_places: bool = True  # False where the labellers passed over where it happened


@dataclass
class Example:
    source: str
    held_out: bool  # from the run that estimates the extractor's quality
    words: list[str]
    complete: frozenset[str]  # the types whose every trigger is labelled
    events: list[Mention] = field(default_factory=list)
    frames: dict[int, str] = field(default_factory=dict)  # MAVEN's or GENEVA's own type, by a trigger's first word


class Tokens:
    """A source's tokens, with the way from its offsets to ours."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.words: list[str] = []
        self._starts = []
        for token in tokens:
            self._starts.append(len(self.words))
            self.words += [word.text for word in words_of(token)]
        self._starts.append(len(self.words))

    def span(self, start: int, end: int) -> range:
        return range(self._starts[start], self._starts[end])


def thematic_role_of(event_type: str, role: str) -> str | None:
    return next((thematic for thematic, name in ACE_ROLES[event_type].items() if name == role), None)


def share_of(key: str) -> float:
    """A number from 0 to 1 that depends on the key alone."""
    return int(hashlib.sha256(key.encode()).hexdigest()[:8], 16) / 16**8
