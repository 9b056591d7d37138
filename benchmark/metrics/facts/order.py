"""Whether a caption's words are in the order of a sentence, as the language model judges it."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...text.words import fold
from .claims import Claim
from .models import Models
from .statements import Statement
from .vocabulary import vocabulary

PRIOR = 8  # the log odds of a sentence before its order is seen; under 1% of honest captions have more against them
# The most that one word can add. A caption that was shuffled in runs of words has many that follow well.
MAX_EVIDENCE = 0.5
STOP_WEIGHT = 2  # an honest sentence can have any odd word, but hardly ends in "the" or "from"
_MARKS = (",", ".")
_MARK_FREQUENCY, _LEAST_FREQUENCY = 0.04, 1e-6
_PAUSE = re.compile("[,;:()–—]|--")
_ANY_CHARACTER = "john"  # the language model would not take Happy or Hawkeye for a person

_PRIOR_1, _ENTAILMENT_GAIN_1, _SHARED_TRIGRAM_1 = -1.5, 4, 1.5


def orders_of_captions(captions: Sequence[Sequence[Claim]], models: Models) -> list[list[float]]:
    """For each statement, the probability that it is a sentence.

    The evidence is how much likelier each word is after those before it than anywhere. A statement also answers for
    its whole caption, since a jumble's full stops cut it into parts that are too short to judge.
    """
    asked = [claim for caption in captions for claim in caption if not claim.is_verbatim]
    answers = iter(models.next_words([_words_and_marks(claim.statement) for claim in asked]))
    orders = []
    for caption in captions:
        evidence = [0 if claim.is_verbatim else _evidence(claim, next(answers).tolist()) for claim in caption]
        whole = sum(evidence)
        orders.append([_logistic(PRIOR + min(own, whole)) for own in evidence])
    return orders


def order_in_version_1(claim: Claim, entailment: float, evidence: float | None) -> float:
    """`evidence` is that against a shuffle of single words, if the language model was asked."""
    log_odds = _PRIOR_1 + _ENTAILMENT_GAIN_1 * entailment
    if evidence is not None:
        shared = claim.statement.trigrams & set().union(*(statement.trigrams for statement in claim.premise))
        log_odds += evidence + _SHARED_TRIGRAM_1 * len(shared)
    return _logistic(log_odds)


def _evidence(claim: Claim, log_probabilities: Sequence[float]) -> float:
    """Two words that also follow each other in the reference are in order, however odd the model finds them."""
    known = {pair for statement in claim.premise for pair in _pairs(statement)}
    *of_words, of_stop = (
        MAX_EVIDENCE if pair in known else min(MAX_EVIDENCE, log_probability - _log_frequency(pair[1]))
        for pair, log_probability in zip(_pairs(claim.statement), log_probabilities, strict=True)
    )
    return sum(of_words) + STOP_WEIGHT * of_stop


def _words_and_marks(statement: Statement) -> list[str]:
    """A pause is a comma, and other marks are dropped, so that hyphens or quotes cannot hide a jumble."""
    found = []
    text, spans = statement.text, statement.spans
    for at, (start, end) in enumerate(spans):
        if at and _PAUSE.search(text, spans[at - 1][1], start):
            found.append(",")
        word = fold(text[start:end])
        found.append(_ANY_CHARACTER + "'s" * word.endswith("'s") if statement.is_edited(at) else word)
    return [*found[:-1], found[-1].removesuffix("."), "."]  # "at 6 p.m." has one stop


def _pairs(statement: Statement) -> list[tuple[str, str]]:
    return list(pairwise([".", *_words_and_marks(statement)]))


def _log_frequency(word: str) -> float:
    frequency = _MARK_FREQUENCY if word in _MARKS else vocabulary().frequency(word.partition("'")[0])
    return float(np.log(frequency + _LEAST_FREQUENCY))


def _logistic(log_odds: float) -> float:
    return float(1 + np.tanh(log_odds / 2)) / 2  # which cannot overflow
