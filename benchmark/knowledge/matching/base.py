"""What every version of matching shares: facts counted once each, and paired one to one."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..schema import Knowledge

Words = tuple[str, ...]


@dataclass(frozen=True)
class Fact:
    """A name, or an event's argument in its role."""

    label: tuple[str, ...]  # the event's type and the role; empty for a name
    text: str
    words: Words
    type: str | None = None  # the entity's type, if it is a name
    # What the words around a person's name say, in the versions that look at them.
    office: str | None = None
    gender: str | None = None


@dataclass(frozen=True)
class Agreement:
    matched: list[Fact]  # as the caption has them
    missed: list[Fact]
    invented: list[Fact]


class Matching(ABC):
    @abstractmethod
    def words(self, text: str) -> Words:
        """The words of a name or an argument that matter."""

    @abstractmethod
    def same(self, one: Fact, other: Fact) -> bool:
        """Whether two facts with one label speak of the same thing. Their order makes no difference."""

    @abstractmethod
    def keys(self, fact: Fact) -> Iterable[str]:
        """Two facts that are the same share at least one key. The others are never compared."""

    def precedence(self, fact: Fact) -> tuple[Any, ...]:
        """Of a text's facts that are the same, the one that sorts first is kept: the fullest."""
        return fact.type is None, -len(fact.words), fact.words, fact.type != "PER"

    def mentions(self, knowledge: Knowledge, text: str) -> list[Fact]:
        """A fact for each entity, repeats included."""
        return [
            Fact(label=(), text=entity["text"], words=self.words(entity["text"]), type=entity["type"])
            for entity in knowledge["entities"]
        ]

    def names_of(self, knowledge: Knowledge, text: str = "") -> list[Fact]:
        """The distinct names in what was extracted from `text`."""
        return self._distinct(self.mentions(knowledge, text))

    def triples_of(self, knowledge: Knowledge, text: str = "") -> list[Fact]:
        """The distinct triples of event type, role and argument in what was extracted from `text`."""
        names = {name.words: name for name in self.mentions(knowledge, text)}
        triples = []
        for event in knowledge["events"]:
            for argument in event["arguments"]:
                words = self.words(argument["text"])
                thing = names.get(words) or Fact(label=(), text="", words=words)
                triples.append(replace(thing, label=(event["type"], argument["role"]), text=argument["text"]))
        return self._distinct(triples)

    def agreement(self, found: Sequence[Fact], wanted: Sequence[Fact]) -> Agreement:
        """The largest one-to-one matching, so that the order of the facts does not matter."""
        index = _Index(self, wanted)
        partner_of: dict[Fact, Fact] = {}

        def augment(fact: Fact, tried: set[Fact]) -> bool:
            for other in index.matches(fact):
                if other not in tried:
                    tried.add(other)
                    if other not in partner_of or augment(partner_of[other], tried):
                        partner_of[other] = fact
                        return True
            return False

        matched = {fact for fact in found if augment(fact, set())}
        return Agreement(
            matched=[fact for fact in found if fact in matched],
            missed=[fact for fact in wanted if fact not in partner_of],
            invented=[fact for fact in found if fact not in matched],
        )

    def _distinct(self, facts: Iterable[Fact]) -> list[Fact]:
        given = list(dict.fromkeys(fact for fact in facts if fact.words))
        index = _Index(self)
        kept = set()
        for fact in sorted(given, key=self.precedence):
            if not index.matches(fact):
                index.add(fact)
                kept.add(fact)
        return [fact for fact in given if fact in kept]


class _Index:
    """Finds a fact's matches without comparing it with every other."""

    def __init__(self, matching: Matching, facts: Iterable[Fact] = ()) -> None:
        self._matching = matching
        self._by_key: dict[tuple[Words, str], list[Fact]] = defaultdict(list)
        for fact in facts:
            self.add(fact)

    def add(self, fact: Fact) -> None:
        for key in self._keys(fact):
            self._by_key[key].append(fact)

    def matches(self, fact: Fact) -> list[Fact]:
        candidates = dict.fromkeys(other for key in self._keys(fact) for other in self._by_key.get(key, ()))
        return [other for other in candidates if self._matching.same(fact, other)]

    def _keys(self, fact: Fact) -> list[tuple[Words, str]]:
        return [(fact.label, key) for key in dict.fromkeys(self._matching.keys(fact))]
