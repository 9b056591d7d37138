"""Verdicts in words that a person can check: the phrases that were supported, missed and unsupported."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ...text.words import STOP_WORDS
from ..base import Finding, Outcome
from .claims import Claim
from .verdicts import Verdict

_HALF = 0.5
_NEAR_COPY = 0.7  # of a statement's words are matched
_JUMBLED = {"invented": "not in the order of a sentence", "missed": "the caption has its words out of order"}


def findings(caption: Sequence[Verdict], reference: Sequence[Verdict]) -> list[Finding]:
    """A public site shows all but what was missed, so only that is given in the reference's words."""
    found = [finding for verdict in caption for finding in _findings(verdict, "invented")]
    missed = [finding for verdict in reference for finding in _findings(verdict, "missed")]
    return found + [finding for finding in missed if finding.outcome == "missed"]


def _findings(verdict: Verdict, failure: Outcome) -> list[Finding]:
    """The whole statement if it stands or falls as a whole, and otherwise its phrases."""
    claim = verdict.claim
    text = claim.statement.text
    if verdict.support >= _HALF and (verdict.entailment or 0) >= _HALF:
        return [Finding("matched", text)]
    if verdict.order is not None and verdict.order < _HALF:
        return [Finding(failure, text, (_JUMBLED[failure],))]
    if claim.share >= _NEAR_COPY and (verdict.contradiction or 0) >= _HALF:
        return [Finding(failure, text, ("contradicted",))]
    return list(_phrases(claim, failure)) or [Finding("matched" if verdict.support >= _HALF else failure, text)]


def _phrases(claim: Claim, failure: Outcome) -> Iterator[Finding]:
    """Runs of words that have a partner, and runs that have none. A stop word neither begins nor ends a run."""

    def outcome(place: int) -> tuple[Outcome, tuple[str, ...]]:
        if claim.matched[place] > _HALF:
            return "matched", (
                "no more than chance would match",
            ) if claim.share * claim.closeness <= claim.chance else ()
        return failure, ("repeated",) if claim.best[place] == 1 else ()

    statement = claim.statement
    places = [place for place, word in enumerate(statement.words) if word not in STOP_WORDS]
    for (result, label), group in groupby(places, outcome):
        run = list(group)
        start, end = statement.spans[run[0]][0], statement.spans[run[-1]][1]
        yield Finding(result, statement.text[start:end], label)
