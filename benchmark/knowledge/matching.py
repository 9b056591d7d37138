"""Which of a caption's names and event triples are the reference's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile, groupby

from ..text.words import TITLES
from .schema import Knowledge
from .words import words_of

_BEFORE_NAMES = TITLES | frozenset(
    """a an the adm admiral ambassador archbishop ayatollah bishop cardinal chairman chancellor emperor gov governor
    maj mayor minister pope premier pres president prime rep secretary sen senator sheikh vice""".split()  # noqa: SIM905
)
# Common family names that are written first: Xi Jinping is "Xi".
_SURNAMES_FIRST = frozenset(
    "ban chen choi deng hu jiang kim lee leung li liu ma mao moon park ri tsai wang wen xi yang zhang zhao zhou".split()  # noqa: SIM905
)
_AFTER_HEAD = frozenset("against at by for from in near of on to who which with".split())  # noqa: SIM905

Words = tuple[str, ...]


@dataclass(frozen=True)
class Fact:
    """A name, or an event's argument in its role."""

    label: tuple[str, ...]  # the event's type and the role; empty for a name
    text: str
    words: Words
    type: str | None  # the entity's type, if it is a name

    @property
    def head(self) -> str:
        end = next((at for at, word in enumerate(self.words) if at and word in _AFTER_HEAD), len(self.words))
        return "#" if self.words[end - 1].isdigit() else self.words[end - 1]


@dataclass(frozen=True)
class Agreement:
    matched: list[Fact]  # as the caption has them
    missed: list[Fact]
    invented: list[Fact]


def name_words(text: str) -> Words:
    """Without case, accents, punctuation, possessives, or leading titles and articles. "U.S." is "US"."""
    spelled = [word.text for word in words_of(text)]
    kept = [
        word
        for at, word in enumerate(spelled)
        if (word[0].isalnum() or word == "#") and (word, spelled[at - 1 : at]) != ("s", ["'"])
    ]
    words: list[str] = []
    for are_letters, run in groupby(kept, lambda word: len(word) == 1 and word.isalpha()):
        some = list(run)
        words += ["".join(some)] if are_letters else some
    return tuple(dropwhile(_BEFORE_NAMES.__contains__, words)) or tuple(words[-1:])


def names_of(knowledge: Knowledge) -> list[Fact]:
    return _distinct(Fact((), e["text"], name_words(e["text"]), e["type"]) for e in knowledge["entities"])


def triples_of(knowledge: Knowledge) -> list[Fact]:
    types = {name_words(entity["text"]): entity["type"] for entity in knowledge["entities"]}
    return _distinct(
        Fact(
            (event["type"], argument["role"]), argument["text"], words := name_words(argument["text"]), types.get(words)
        )
        for event in knowledge["events"]
        for argument in event["arguments"]
    )


def agreement(found: Sequence[Fact], wanted: Sequence[Fact]) -> Agreement:
    """The largest one-to-one matching, so that the order of the facts does not matter."""
    index, partner_of = _Index(wanted), dict[Fact, Fact]()

    def place(fact: Fact, tried: set[Fact]) -> bool:
        for other in index.matches(fact):
            if other not in tried:
                tried.add(other)
                if other not in partner_of or place(partner_of[other], tried):
                    partner_of[other] = fact
                    return True
        return False

    matched = {fact for fact in found if place(fact, set())}
    return Agreement(
        [fact for fact in found if fact in matched],
        [fact for fact in wanted if fact not in partner_of],
        [fact for fact in found if fact not in matched],
    )


def same(one: Fact, other: Fact) -> bool:
    if one.label != other.label:
        return False
    if one.type is None or other.type is None:
        return one.head == other.head
    short, full = sorted((one, other), key=lambda fact: len(fact.words))
    if short.words == full.words:
        return True
    if full.type != "PER" or short.type == "LOC":  # Washington, the city, is not George Washington
        return False
    if short.words == full.words[:1] and short.words[0] in _SURNAMES_FIRST:
        return True
    rest = iter(full.words)
    return short.words[-1] == full.words[-1] and all(word in rest for word in short.words)


class _Index:
    """Finds a fact's matches without comparing it with every other."""

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self._by_word: dict[tuple[Words, str], list[Fact]] = defaultdict(list)
        for fact in facts:
            self.add(fact)

    def add(self, fact: Fact) -> None:
        for key in self._keys(fact):
            self._by_word[key].append(fact)

    def matches(self, fact: Fact) -> list[Fact]:
        near = dict.fromkeys(other for key in self._keys(fact) for other in self._by_word.get(key, ()))
        return [other for other in near if same(fact, other)]

    @staticmethod
    def _keys(fact: Fact) -> list[tuple[Words, str]]:
        first = fact.words[:1] if fact.words[0] in _SURNAMES_FIRST else ()
        return [(fact.label, word) for word in dict.fromkeys((fact.head, fact.words[-1], *first))]


def _distinct(facts: Iterable[Fact]) -> list[Fact]:
    """Each fact once, in its fullest form."""
    given, index, kept = [fact for fact in facts if fact.words], _Index(), set()
    for fact in sorted(given, key=lambda fact: (fact.type is None, -len(fact.words), fact.words, fact.type != "PER")):
        if not index.matches(fact):
            index.add(fact)
            kept.add(fact)
    return [fact for fact in dict.fromkeys(given) if fact in kept]
