"""Verdicts in words that a person can check: the phrases that were supported, missed and unsupported."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from ...text.words import STOP_WORDS
from ..base import Finding, Outcome
from .claims import Claim
from .kinds import Kind, kinds_of
from .verdicts import Verdict
from .versions import Version

_HALF = 0.5
_NEAR_COPY = 0.7  # of a statement's words are matched
_JUMBLED = {"invented": "not in the order of a sentence", "missed": "the caption has its words out of order"}
_GUESSED = "one of several guesses"


def findings(caption: Sequence[Verdict], reference: Sequence[Verdict], version: Version) -> list[Finding]:
    """Only what was missed is given in the reference's words, and the rest in the caption's."""
    found = [
        finding for verdict in caption for finding in _findings(verdict, "invented", with_kinds=version.names_errors)
    ]
    missed = [finding for verdict in reference for finding in _findings(verdict, "missed", with_kinds=False)]
    return found + [finding for finding in missed if finding.outcome == "missed"]


def _findings(verdict: Verdict, failure: Outcome, *, with_kinds: bool) -> list[Finding]:
    """The whole statement if it stands or falls as a whole, and otherwise its phrases."""
    claim = verdict.claim
    text = claim.statement.original
    if verdict.support >= _HALF and (verdict.entailment or 0) >= _HALF and verdict.guesses == 1:
        return [Finding("matched", text)]
    if verdict.order is not None and verdict.order < _HALF:
        return [Finding(failure, text, (_JUMBLED[failure],))]
    kinds = kinds_of(claim.statement) if with_kinds else [None] * len(claim.matched)
    # What is wrong with a statement as a whole is put down to its least supported word.
    worst_kind = (kinds[int(np.argmin(claim.matched))] or "action",) if with_kinds else ()
    if claim.share >= _NEAR_COPY and (verdict.contradiction or 0) >= _HALF:
        return [Finding(failure, text, (*worst_kind, "contradicted"))]
    if verdict.guesses > 1 and claim.share >= _HALF:
        return [Finding(failure, text, (*worst_kind, _GUESSED))]
    whole = Finding("matched", text) if verdict.support >= _HALF else Finding(failure, text, worst_kind)
    return list(_phrases(claim, failure, kinds)) or [whole]


def _phrases(claim: Claim, failure: Outcome, kinds: Sequence[Kind | None]) -> Iterator[Finding]:
    """Runs of words that have a partner, and runs of one kind that have none. No stop word begins or ends a run."""

    def outcome(place: int) -> tuple[Outcome, tuple[str, ...]]:
        if claim.matched[place] > _HALF:
            is_luck = claim.share * claim.closeness <= claim.chance
            return "matched", ("no more than chance would match",) if is_luck else ()
        if claim.best[place] == 1:
            return failure, ("repeated",)
        kind = kinds[place]
        return failure, (kind,) if kind else ()

    statement = claim.statement
    places = [place for place, word in enumerate(statement.words) if word not in STOP_WORDS]
    for (result, label), group in groupby(places, outcome):
        run = list(group)
        start, end = statement.original_spans[run[0]][0], statement.original_spans[run[-1]][1]
        yield Finding(result, statement.original[start:end], label)
