"""Texts that say the same in the same words: leaked descriptions, duplicate articles and repeated captions."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache

from ..disjoint_sets import DisjointSets
from .words import fold

Grams = frozenset[tuple[str, ...]]
_LENGTH = 4
_COMMON = 200  # captions that share a 4-gram; a formula that is commoner links no more of them


def leaks(description: str, text: str) -> bool:
    """Whether the text holds half of the description's 4-grams, or the whole of a shorter description."""
    # With and without accents folded, so that neither way of counting finds half.
    for ours, theirs in {(description.lower(), text.lower()), (fold(description), fold(text))}:
        words = _words(ours)
        wanted = _grams(ours, min(_LENGTH, len(words)))
        if words and 2 * len(wanted & _grams(theirs, min(_LENGTH, len(words)))) >= len(wanted):
            return True
    return False


def are_duplicates(one: str, other: str) -> bool:
    """Whether four fifths of the shorter are in the longer, as when a story is sent again with a correction."""
    first = _grams(fold(one))
    second = _grams(fold(other))
    return 5 * len(first & second) >= 4 * min(len(first), len(second))


def story_groups(captions: Mapping[str, str]) -> dict[str, str]:
    """For each id, the least id that it is linked to by captions which have half of their 4-grams in common."""
    grams = {key: _grams(fold(caption)) for key, caption in sorted(captions.items())}
    stories = DisjointSets[str]()
    holders = defaultdict[tuple[str, ...], list[str]](list)
    for key, own in grams.items():
        for other, shared in Counter(other for gram in own for other in holders[gram]).items():
            if 3 * shared >= len(own) + len(grams[other]):
                stories.join((key, other))
        for gram in own:
            if len(holders[gram]) < _COMMON:
                holders[gram].append(key)
    return {key: stories.least(key) for key in grams}


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text) or re.findall(r"\w+", text)


@lru_cache(512)  # videos go by day, so the same articles come up again
def _grams(text: str, length: int = _LENGTH) -> Grams:
    words = _words(text)
    return frozenset(zip(*(words[start:] for start in range(length)), strict=False)) or frozenset([tuple(words)])
