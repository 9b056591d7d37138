"""The ways in which a caption can avoid saying one definite thing."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...text.words import STOP_WORDS
from .claims import Claim
from .statements import Statement

_ALTERNATIVE = re.compile(r"\b(?:or|maybe|perhaps|possibly|probably|might)\b|(?<=[^\W\d]) ?[/|] ?(?=[^\W\d])")
_ONE_ALTERNATIVE = re.compile(r"\bor (?:else )?(?:maybe|perhaps|possibly)\b|\band/or\b")
_DENIAL = re.compile(r"\b(?:not|cannot|never|no|nobody|none|untrue|false)\b|n't\b", re.IGNORECASE)
_SHORT, _SHORT_PART = 2, 3  # of a statement and of a list; in words besides names and stop words
_RIGHT = 0.5  # of the words are matched
_JOINING_WORDS = frozenset(("and", "but", "then", "as", "while", "before", "after"))
_FREE_MISSES = 1  # in a statement that also has a longer part, since honest sentences have lists too


def count_guesses(caption: Sequence[Claim]) -> list[int]:
    """For each statement, the number of tries of which it is one. Its precision is divided by that.

    Each "or" or "perhaps" is one more, and so is each miss in a list. A short statement is also one of a series: the
    other short ones that are wrong, or a mere word.
    """
    is_short = [_size(claim.statement, range(len(claim.matched))) <= _SHORT for claim in caption]
    is_miss = [
        short and (claim.share < _RIGHT or (len(claim.matched) == 1 and not claim.is_verbatim))
        for claim, short in zip(caption, is_short, strict=True)
    ]
    misses = sum(is_miss)
    return [
        1 + _added_alternatives(claim) + _misses_in_lists(claim) + (misses - own if short else 0)
        for claim, short, own in zip(caption, is_short, is_miss, strict=True)
    ]


def adds_denial(claim: Claim) -> bool:
    """That someone does not do a thing is true of nearly any clip, and so is a guess too."""
    return bool(_DENIAL.search(claim.statement.text)) and not any(_DENIAL.search(one.text) for one in claim.premise)


def _size(statement: Statement, words: range) -> int:
    return sum(statement.words[at] not in STOP_WORDS and not statement.is_edited(at) for at in words)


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
        _size(statement, part) <= _SHORT_PART
        and claim.matched[part] @ claim.weights[part] < _RIGHT * claim.weights[part].sum()
        for part in parts
    )
    is_series = all(_size(statement, part) <= _SHORT for part in parts)  # like one of short sentences
    guessed_parts = min(wrong_parts, len(parts) - 1) - (0 if is_series else _FREE_MISSES)
    return int(max(wrong_names * (wrong_names < len(listed)), guessed_parts))


def _list_parts(statement: Statement) -> list[range]:
    """The words between commas, semicolons and the words that join clauses."""
    parts = []
    start = 0
    for at, (word, (_, end)) in enumerate(zip(statement.words, statement.spans, strict=True)):
        if word in _JOINING_WORDS or statement.text[end : end + 1] in (",", ";"):
            parts.append(range(start, at + (word not in _JOINING_WORDS)))
            start = at + 1
    return [part for part in (*parts, range(start, len(statement.words))) if part]
