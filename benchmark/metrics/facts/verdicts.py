"""The second step: how far each claim is supported, given its word matches, their order, and entailment."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base import Array
from .claims import Claim
from .models import Models

MIN_SHARE = 0.2  # of a claim's words that are matched, below which the entailment model is not asked
TEMPERATURE = 1.5  # the entailment model is too sure of itself
ENTAILMENT_GAIN = 0.7
CONTRADICTION_LOSS = 0.5
ORDER_PRIOR = -1.5  # log odds that words are a sentence, before their order is seen
ORDER_PRIOR_IF_ENTAILED = 2.5
BELOW_CHANCE = 0.1  # what a match below the chance level is still worth, so that such captions keep their order


@dataclass(frozen=True, slots=True)
class Verdict:
    claim: Claim
    support: float  # from 0 to 1
    entailment: float
    contradiction: float
    order: float  # the probability that the matched words of the caption stand in a sentence


def judge(texts: Sequence[Sequence[Claim]], models: Models) -> list[list[Verdict]]:
    """A verdict for each claim of each text."""
    claims = [claim for text in texts for claim in text]
    is_asked = [claim.share > MIN_SHARE and not _is_verbatim(claim) for claim in claims]
    asked = [(claim.premise, claim.statement) for claim, ask in zip(claims, is_asked, strict=True) if ask]
    logits = iter(models.entailment_logits(asked))
    sources = list({claim.sources[place] for claim in claims for place in np.flatnonzero(claim.matched)})
    evidence = dict(zip(sources, models.order_evidence(sources), strict=True))
    verdicts = (
        _verdict(claim, next(logits) if ask else None, np.array([evidence.get(source, 0) for source in claim.sources]))
        for claim, ask in zip(claims, is_asked, strict=True)
    )
    return [[next(verdicts) for _ in text] for text in texts]


def mean_support(verdicts: Sequence[Verdict]) -> float:
    if not verdicts:
        return 0
    weights = [verdict.claim.weights.sum() for verdict in verdicts]
    return float(np.average([verdict.support for verdict in verdicts], weights=weights))


def _is_verbatim(claim: Claim) -> bool:
    return any(claim.statement.words == statement.words for statement in claim.premise)


def _verdict(claim: Claim, logits: Array | None, evidence: Array) -> Verdict:
    share = claim.share
    if share == 0:
        return Verdict(claim, support=0, entailment=0, contradiction=0, order=1)
    if _is_verbatim(claim):
        return Verdict(claim, _above_chance(share, claim.chance), entailment=1, contradiction=0, order=1)
    contradiction, entailment = 0.0, 0.0
    if logits is not None:
        odds = np.exp(logits / TEMPERATURE)
        contradiction, entailment, _ = (odds / odds.sum()).tolist()
    prior = ORDER_PRIOR + entailment * (ORDER_PRIOR_IF_ENTAILED - ORDER_PRIOR)
    order = float(np.average(1 / (1 + np.exp(-(evidence + prior))), weights=claim.matched * claim.weights))
    unspent = share / float(np.average(claim.best, weights=claim.weights))
    support = _above_chance(share, claim.chance)
    support += (1 - support) * ENTAILMENT_GAIN * entailment * unspent**2 * min(1, 2 * share)
    support *= (1 - CONTRADICTION_LOSS * contradiction) * order
    return Verdict(claim, support, entailment, contradiction, order)


def _above_chance(share: float, chance: float) -> float:
    return float(np.interp(share, [0, chance, 1], [0, BELOW_CHANCE * chance, 1]))
