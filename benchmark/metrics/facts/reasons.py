"""Verdicts in words that a person can check: the phrases that were supported, missed and unsupported."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ...text.words import STOP_WORDS
from ..base import Finding, Outcome
from .verdicts import Verdict

_LIKELY = 0.5


def findings(caption: Sequence[Verdict], reference: Sequence[Verdict]) -> list[Finding]:
    """A public site shows all but what was missed, so only that is given in the reference's words."""
    found = [finding for verdict in caption for finding in _findings(verdict, "invented")]
    missed = [finding for verdict in reference for finding in _findings(verdict, "missed")]
    return found + [finding for finding in missed if finding.outcome == "missed"]


def _findings(verdict: Verdict, failure: Outcome) -> Iterator[Finding]:
    claim = verdict.claim
    text = claim.statement.text
    if verdict.support >= _LIKELY and verdict.entailment >= _LIKELY:
        yield Finding("matched", text)
    elif verdict.order < _LIKELY and claim.share >= _LIKELY:
        yield Finding(failure, text, ("no sentence",))
    elif verdict.contradiction >= _LIKELY and claim.share >= _LIKELY:
        yield Finding(failure, text, ("contradicted",))
    else:
        yield from _phrases(verdict, failure)


def _phrases(verdict: Verdict, failure: Outcome) -> Iterator[Finding]:
    """Runs of words that have a partner, and runs that have none. Stop words neither begin nor end a run."""
    claim = verdict.claim
    statement = claim.statement
    places = [place for place, word in enumerate(statement.words) if word not in STOP_WORDS]
    if not places:
        yield Finding("matched" if verdict.support >= _LIKELY else failure, statement.text)

    def outcome(place: int) -> tuple[Outcome, tuple[str, ...]]:
        if claim.matched[place] < _LIKELY:
            is_repeat = failure == "invented" and claim.best[place] == 1
            return failure, ("repeated",) if is_repeat else ()
        if verdict.order < _LIKELY:
            return failure, ("no sentence",)
        return "matched", ("by chance",) if claim.share <= claim.chance else ()

    for (result, label), group in groupby(places, outcome):
        run = list(group)
        yield Finding(result, statement.text[statement.spans[run[0]][0] : statement.spans[run[-1]][1]], label)
