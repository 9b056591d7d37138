"""The second step: how far each claim is supported, given its word matches, their order, and entailment."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from .chance import above_chance
from .claims import RECALL_POWER, Claim, Comparison
from .guesses import adds_denial, count_guesses
from .models import Entailment, Models
from .order import order_in_version_1, orders_of_captions
from .versions import Version
from .vocabulary import vocabulary

MIN_SHARE = 0.2  # of a claim's words that must be matched for the entailment model to be asked about it
ENTAILMENT_GAIN = 0.9
CONTRADICTION_LOSS = 0.8


@dataclass(frozen=True, slots=True)
class Verdict:
    """The support and the models' probabilities, each None if that model was not asked, are from 0 to 1."""

    claim: Claim
    support: float
    entailment: float | None = None
    contradiction: float | None = None
    order: float | None = None  # the probability that the caption's words are a sentence
    guesses: int = 1
    consistency: float = 1  # what a contradiction leaves of a match


class _Order(NamedTuple):
    probability: float
    is_judged: bool  # by the language model


def judge_captions(comparisons: Sequence[Comparison], version: Version, models: Models) -> list[list[Verdict]]:
    """A verdict for each claim of each caption."""
    orders = _orders(comparisons, models) if version.finds_shuffled_runs else None
    return _judge([item.caption for item in comparisons], version, models, orders)


def judge_references(
    comparisons: Sequence[Comparison], captions: Sequence[Sequence[Verdict]], version: Version, models: Models
) -> list[list[list[Verdict]]]:
    """For each item, a verdict for each claim of each reference that counts. `captions` are the captions' verdicts."""
    if not version.pools_references:
        return [[verdicts] for verdicts in _judge([item.references[0] for item in comparisons], version, models)]
    # The models cannot be asked about every reference, so the verdict on the caption's statement stands for those
    # that it matches. They are asked again only about a likely paraphrase of all of the closest reference.
    pairs = []
    asked: list[Claim | None] = []
    for item, verdicts in zip(comparisons, captions, strict=True):
        of_wording = {verdict.claim.statement: verdict for verdict in reversed(verdicts)}
        for place, reference in enumerate(item.references):
            for claim in reference:
                wording = of_wording.get(claim.wording, Verdict(claim, 0))
                pairs.append((claim, wording))
                is_likely = place == 0 and len(reference) == 1 and (wording.entailment or 0) >= 0.5
                asked.append(claim if is_likely and _needs_entailment(claim) else None)
    recalled = (_recalled(*pair, answer) for pair, answer in zip(pairs, _entailments(asked, models), strict=True))
    return [[[next(recalled) for _ in reference] for reference in item.references] for item in comparisons]


def precision(caption: Sequence[Verdict]) -> float:
    return _mean([verdict.support for verdict in caption], caption)


def recall(references: Sequence[Sequence[Verdict]], agreement: float, version: Version) -> float:
    """Each reference counts alike, so what many of them say counts most."""
    if not version.pools_references:
        return precision(references[0])
    powers = [_mean([verdict.support**RECALL_POWER for verdict in text], text) for text in references]
    support = float(np.mean(np.power(powers, 1 / RECALL_POWER)))
    chance = _mean([verdict.claim.chance for verdict in references[0]], references[0])
    return above_chance(min(1, support / agreement), chance)


def _judge(
    texts: Sequence[Sequence[Claim]], version: Version, models: Models, orders: list[_Order] | None = None
) -> list[list[Verdict]]:
    """Without `orders`, they are those of version 1, which depend on entailment."""
    claims = [claim for text in texts for claim in text]
    entailments = _entailments([claim if _needs_entailment(claim) else None for claim in claims], models)
    if orders is None:
        orders = _orders_1(claims, entailments, models)
    guesses = (
        [count for text in texts for count in count_guesses(text)] if version.charges_guesses else [1] * len(claims)
    )
    verdicts = (_verdict(*parts, version) for parts in zip(claims, entailments, orders, guesses, strict=True))
    return [[next(verdicts) for _ in text] for text in texts]


def _mean(values: Sequence[float], verdicts: Sequence[Verdict]) -> float:
    """Weighted by the statements' words."""
    weights = np.array([verdict.claim.weights.sum() for verdict in verdicts])
    return float(weights @ values / weights.sum()) if verdicts else 0


def _needs_entailment(claim: Claim) -> bool:
    return claim.share > MIN_SHARE and not claim.is_verbatim


def _needs_order(item: Comparison) -> bool:
    """A caption that is little supported and recalls only by chance earns next to nothing in any order."""
    is_supported = any(claim.share > MIN_SHARE for claim in item.caption)
    recalls = any(claim.share > claim.chance * item.agreement for text in item.references for claim in text)
    return is_supported or recalls


def _orders(comparisons: Sequence[Comparison], models: Models) -> list[_Order]:
    captions = [item.caption for item in comparisons]
    is_asked = list(map(_needs_order, comparisons))
    answers = iter(orders_of_captions(list(compress(captions, is_asked)), models))
    return [
        _Order(probability, asked)
        for caption, asked in zip(captions, is_asked, strict=True)
        for probability in (next(answers) if asked else [1] * len(caption))
    ]


def _orders_1(claims: Sequence[Claim], entailments: Sequence[Entailment | None], models: Models) -> list[_Order]:
    evidence = iter(models.shuffle_evidence([claim.wording for claim in claims if _needs_entailment(claim)]))
    return [
        _Order(order_in_version_1(claim, answer.entailment, next(evidence)), is_judged=True)
        if answer
        else _Order(order_in_version_1(claim, 0, None), is_judged=False)
        for claim, answer in zip(claims, entailments, strict=True)
    ]


def _entailments(claims: Sequence[Claim | None], models: Models) -> list[Entailment | None]:
    answers = iter(models.entailments([(claim.premise, claim.statement) for claim in claims if claim]))
    return [next(answers) if claim else None for claim in claims]


def _verdict(claim: Claim, answer: Entailment | None, order: _Order, guesses: int, version: Version) -> Verdict:
    chance = 0 if version.pools_references else claim.chance
    if claim.is_verbatim:
        support = above_chance(claim.share, chance) / guesses
        return Verdict(claim, support, entailment=1, contradiction=0, order=1, guesses=guesses)
    entailment, contradiction = answer or (None, None)
    if version.charges_guesses and adds_denial(claim) and (entailment or 0) < 0.5:
        guesses += 1
    share = _share_with_limited_names(claim) if version.limits_names else claim.share
    support = above_chance(_with_entailment(share * claim.closeness, claim, entailment), chance)
    # The model also calls two merely different sentences contradictory, so it is believed most about near copies.
    consistency = 1 - CONTRADICTION_LOSS * ((contradiction or 0) * claim.share) ** 2
    return Verdict(
        claim,
        support * order.probability * consistency * (1 - version.doubt * (contradiction or 0)) / guesses,
        entailment=entailment,
        contradiction=contradiction,
        order=order.probability if order.is_judged else None,
        guesses=guesses,
        consistency=consistency,
    )


def _share_with_limited_names(claim: Claim) -> float:
    """Names and numbers can be copied from the context, so they earn no more than what is said of them."""
    is_name = np.array([vocabulary().is_name_or_number(word) for word in claim.statement.words])
    earned = claim.matched * claim.weights / claim.weights.sum()
    by_names, by_others = float(earned[is_name].sum()), float(earned[~is_name].sum())
    return by_others + min(by_names, by_others)


def _recalled(claim: Claim, wording: Verdict, answer: Entailment | None) -> Verdict:
    """On a reference's claim, given the verdict on the caption's statement that matches it best."""
    if claim.is_verbatim:
        return Verdict(claim, claim.share, entailment=1, contradiction=0, order=1)
    entailment = answer.entailment if answer else None
    support = _with_entailment(claim.share, claim, entailment) * (1 if wording.order is None else wording.order)
    if claim.statement not in wording.claim.premise:  # so the caption was not held against it
        return Verdict(claim, support, entailment, order=wording.order)
    support *= 1 - (1 - wording.consistency) * claim.share**2  # in full only if each is a near copy of the other
    return Verdict(claim, support, entailment, wording.contradiction, wording.order)


def _with_entailment(support: float, claim: Claim, entailment: float | None) -> float:
    """Entailment makes up for other wording, but not for few shared words, nor for words that were matched already."""
    if entailment is None:
        return support
    not_repeated = claim.share / float(np.average(claim.best, weights=claim.weights))
    return support + (1 - support) * ENTAILMENT_GAIN * entailment * min(1, 2 * claim.share) * not_repeated**2
