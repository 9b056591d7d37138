"""The ways in which a caption can avoid saying one definite thing."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...text.words import STOP_WORDS
from .claims import Claim
from .statements import Statement

_ALTERNATIVE = re.compile(r"\b(?:or|maybe|perhaps|possibly|probably|might)\b|(?<=[^\W\d]) ?[/|] ?(?=[^\W\d])")
_ONE_ALTERNATIVE = re.compile(r"\bor (?:else )?(?:maybe|perhaps|possibly)\b|\band/or\b")
_SHORT = 2  # words, besides names and stop words
_RIGHT = 0.5  # of the words are matched
_FREE_MISSES = 2  # in one statement's list, since honest sentences have lists too


def count_guesses(caption: Sequence[Claim]) -> list[int]:
    """For each statement, the number of tries of which it is one. Its precision is divided by that.

    Each "or" or "perhaps" is one more, and so is each miss in a list. A short statement is also one of a series: the
    other short ones that are wrong, or a mere word.
    """
    is_short = [_is_short(claim.statement, range(len(claim.matched))) for claim in caption]
    is_miss = [
        short and (claim.share < _RIGHT or (len(claim.matched) == 1 and not claim.is_verbatim))
        for claim, short in zip(caption, is_short, strict=True)
    ]
    misses = sum(is_miss)
    return [
        1 + _added_alternatives(claim) + _misses_in_lists(claim) + (misses - own if short else 0)
        for claim, short, own in zip(caption, is_short, is_miss, strict=True)
    ]


def _is_short(statement: Statement, words: range) -> bool:
    return sum(statement.words[at] not in STOP_WORDS and not statement.is_edited(at) for at in words) <= _SHORT


def _added_alternatives(claim: Claim) -> int:
    """A doubt that the reference shares is no guess."""
    return max(0, _alternatives(claim.statement) - sum(map(_alternatives, claim.premise)))


def _alternatives(statement: Statement) -> int:
    return len(_ALTERNATIVE.findall(_ONE_ALTERNATIVE.sub("or", statement.text.lower())))


def _misses_in_lists(claim: Claim) -> int:
    """Characters who are listed beside the right one, and short parts of a list that are wrong."""
    statement = claim.statement
    parts = _list_parts(statement)
    neighbours = [(before[-1], after[0]) for before, after in pairwise(parts)]
    listed = {at for pair in neighbours if all(map(statement.is_edited, pair)) for at in pair}
    wrong_names = sum(claim.matched[at] < _RIGHT for at in listed)
    wrong_parts = sum(
        _is_short(statement, part) and claim.matched[part] @ claim.weights[part] < _RIGHT * claim.weights[part].sum()
        for part in parts
    )
    return int(max(wrong_names * (wrong_names < len(listed)), wrong_parts - _FREE_MISSES))


def _list_parts(statement: Statement) -> list[range]:
    """The words between commas, semicolons and "and"."""
    parts = []
    start = 0
    for at, (word, (_, end)) in enumerate(zip(statement.words, statement.spans, strict=True)):
        if word == "and" or statement.text[end : end + 1] in (",", ";"):
            parts.append(range(start, at + (word != "and")))
            start = at + 1
    return [part for part in (*parts, range(start, len(statement.words))) if part]
