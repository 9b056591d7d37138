"""The second step: how far each claim is supported, given its word matches, their order, and entailment."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base import Array
from .claims import Claim
from .models import Models

MIN_SHARE = 0.2  # of a claim's words that must be matched for the two larger models to be asked about it
TEMPERATURE = 2.5  # the entailment model is too sure of itself
ENTAILMENT_GAIN = 0.9
CONTRADICTION_LOSS = 0.8
BELOW_CHANCE = 0.005  # what a match below the chance level is still worth, so that such captions keep their order
# The log odds that some words are a sentence, before their order is seen. A very short sentence has little order to
# show, and is told from a list of words by entailment.
ORDER_PRIOR, ORDER_PRIOR_IF_ENTAILED = -1.5, 2.5
SHARED_TRIGRAM = 1.5  # added to those log odds, since the language model is unsure of rare words in any order


@dataclass(frozen=True, slots=True)
class Verdict:
    """All from 0 to 1. The last three are None if too few words matched for the models to be asked."""

    claim: Claim
    support: float
    entailment: float | None = None
    contradiction: float | None = None
    order: float | None = None  # the probability that the caption's words are a sentence


def judge(texts: Sequence[Sequence[Claim]], models: Models) -> list[list[Verdict]]:
    """A verdict for each claim of each text."""
    asked = [claim for text in texts for claim in text if _needs_models(claim)]
    logits = models.entailment_logits([(claim.premise, claim.statement) for claim in asked])
    evidence = models.order_evidence([claim.wording for claim in asked])
    answers = map(_with_models, asked, logits, evidence)
    return [[next(answers) if _needs_models(claim) else _by_words(claim) for claim in text] for text in texts]


def mean_support(verdicts: Sequence[Verdict]) -> float:
    if not verdicts:
        return 0
    weights = [verdict.claim.weights.sum() for verdict in verdicts]
    return float(np.average([verdict.support for verdict in verdicts], weights=weights))


def _needs_models(claim: Claim) -> bool:
    return claim.share > MIN_SHARE and not _is_verbatim(claim)


def _is_verbatim(claim: Claim) -> bool:
    return any(claim.statement.words == statement.words for statement in claim.premise)


def _by_words(claim: Claim) -> Verdict:
    if _is_verbatim(claim):
        return Verdict(claim, _above_chance(claim.share, claim.chance), entailment=1, contradiction=0, order=1)
    return Verdict(claim, _above_chance(claim.share * claim.closeness, claim.chance) * _sigmoid(ORDER_PRIOR))


def _with_models(claim: Claim, logits: Array, order_evidence: float) -> Verdict:
    odds = np.exp(logits / TEMPERATURE)
    contradiction, entailment, _ = (odds / odds.sum()).tolist()
    prior = ORDER_PRIOR + entailment * (ORDER_PRIOR_IF_ENTAILED - ORDER_PRIOR)
    order = _sigmoid(prior + order_evidence + SHARED_TRIGRAM * _shared_trigrams(claim))
    share = claim.share
    support = share * claim.closeness

    # Entailment makes up for other wording, but not for few shared words, nor for words that were matched already.
    not_repeated = share / float(np.average(claim.best, weights=claim.weights))
    support += (1 - support) * ENTAILMENT_GAIN * entailment * min(1, 2 * share) * not_repeated**2
    support = _above_chance(support, claim.chance)
    # The model also calls two merely different sentences contradictory, so it is believed most about near copies.
    support *= 1 - CONTRADICTION_LOSS * (contradiction * share) ** 2
    return Verdict(claim, support * order, entailment=entailment, contradiction=contradiction, order=order)


def _shared_trigrams(claim: Claim) -> int:
    """How many runs of three words the claim and its premise both have."""
    return len(claim.statement.trigrams & set().union(*(statement.trigrams for statement in claim.premise)))


def _above_chance(support: float, chance: float) -> float:
    return float(np.interp(support, [0, chance, 1], [0, BELOW_CHANCE * chance, 1]))


def _sigmoid(log_odds: float) -> float:
    return float(1 / (1 + np.exp(-log_odds)))
