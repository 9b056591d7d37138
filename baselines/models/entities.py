"""KaVD's entities: which ones a row has, and how a caption is cut into words and whole entities."""

from collections.abc import Callable, Collection, Sequence

from ...benchmark.knowledge.ontology import ENTITY_TYPES
from ..data.examples import Example
from ..settings import Settings

MAX_WORDS = 8  # of a name

_RANKS = 12  # later ones share the last hint
_ARTICLES = 3  # likewise
_FIRST_RANK_HINT = len(ENTITY_TYPES)
_FIRST_ARTICLES_HINT = _FIRST_RANK_HINT + _RANKS
HINTS = _FIRST_ARTICLES_HINT + 2**_ARTICLES


def entity_hints(example: Example, settings: Settings, words_of: Callable[[str], list[str]]) -> dict[str, list[int]]:
    """Each name, with the ids of three hints: its type, its rank by first mention, and the articles that have it."""
    types: dict[str, str] = {}
    articles: dict[str, set[int]] = {}
    for entity in example.entities:
        words = words_of(entity["text"])
        is_read = not settings.articles or entity["context"] < settings.articles
        if is_read and 0 < len(words) <= MAX_WORDS:
            name = " ".join(words)
            types.setdefault(name, entity["type"])
            articles.setdefault(name, set()).add(min(entity["context"], _ARTICLES - 1))
    return {
        name: [
            ENTITY_TYPES.index(types[name]),
            _FIRST_RANK_HINT + min(rank, _RANKS - 1),
            _FIRST_ARTICLES_HINT + sum(2**article for article in articles[name]),
        ]
        for rank, name in enumerate(list(types)[: settings.entities])
    }


def with_entities(words: Sequence[str], entities: Collection[str]) -> list[str]:
    """The words, with those of each entity joined into one token. The longest entity wins."""
    tokens = []
    start = 0
    while start < len(words):
        spans = (" ".join(words[start : start + size]) for size in range(MAX_WORDS, 1, -1))
        tokens.append(next((span for span in spans if span in entities), words[start]))
        start += tokens[-1].count(" ") + 1
    return tokens
