"""The first step: each statement of a caption and of its references, with what the other side has for it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...output.progress import progress_bar
from ..base import Array
from .chance import OtherReferences
from .items import Item
from .models import Floats, Models
from .statements import Statement, Statements
from .versions import Version
from .words import RECALL_WEIGHT_POWER, Coverage, Matcher, Text, joined, read

SECOND_PREMISE = 0.1  # the share of a statement that a second statement must add to be part of its premise
# The power of the mean over a reference's statements: one that is said whole beats two that are half said.
RECALL_POWER = 2
_ITEMS_AT_ONCE = 1000  # whose word vectors are in memory


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement, and how the other side matches it."""

    statement: Statement
    weights: Array  # each word's share of the whole text
    matched: Floats  # each word's similarity to its partner
    best: Floats  # and to the most similar word, whether or not that is another word's partner
    premise: Sequence[Statement]  # the one or two statements of the other side that match it best
    closeness: float  # the cosine of the statement and the premise, each as a whole
    wording: Statement  # the caption's statement whose word order decides whether the match counts
    chance: float

    @property
    def share(self) -> float:
        """Of its words that are matched."""
        return float(self.matched @ self.weights / self.weights.sum())

    @property
    def is_verbatim(self) -> bool:
        return any(self.statement.words == statement.words for statement in self.premise)


@dataclass(frozen=True, slots=True)
class Comparison:
    caption: Sequence[Claim]
    references: Sequence[Sequence[Claim]]  # those that count, the closest first
    agreement: float = 1  # how much of each other those say, which is as much as a caption can be asked to


def compare(items: Sequence[Item], others: OtherReferences, version: Version, models: Models) -> list[Comparison]:
    distinct = sorted(set(items))  # so that the batches, and with them the last digits, ignore the order of rows
    comparisons = {}
    for start in progress_bar(range(0, len(distinct), _ITEMS_AT_ONCE), "fact_score", delay=2):
        part = distinct[start : start + _ITEMS_AT_ONCE]
        texts = read({text for item in part for text in item.references}, models, keep=True)
        texts |= read({item.caption for item in part if item.caption} - texts.keys(), models, keep=False)
        for item in part:
            if item.caption and item.references:
                references = [texts[text] for text in item.references]
                comparisons[item] = _compare(item, texts[item.caption], references, others, version)
            else:
                comparisons[item] = Comparison(_unmatched(item.caption), [_unmatched(min(item.references, default=()))])
    return [comparisons[item] for item in items]


def harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0


def _compare(
    item: Item, caption: Text, references: list[Text], others: OtherReferences, version: Version
) -> Comparison:
    matcher = Matcher(frozenset(item.names), knows_vague_words=version.charges_guesses)
    matches = [matcher.match(caption, reference) for reference in references]
    matches.sort(key=lambda pair: harmonic_mean(pair[0].share, pair[1].share), reverse=True)
    if not version.pools_references:
        return _with_best_reference(*matches[0], item, others, matcher)
    chance = others.lucky_match(caption, item.own_texts, matcher)
    pooled = _pooled([pair[0] for pair in matches])
    caption_claims = _claims(pooled, [chance] * len(caption.statements), matcher, is_caption=True)
    reference_claims = [
        _claims(coverage, [chance] * len(coverage.text.statements), matcher, weight_power=RECALL_WEIGHT_POWER)
        for _, coverage in matches
    ]
    agreement = _agreement(references, matcher) if len(references) > 1 else 1
    return Comparison(caption_claims, reference_claims, agreement)


def _with_best_reference(
    caption: Coverage, reference: Coverage, item: Item, others: OtherReferences, matcher: Matcher
) -> Comparison:
    """Version 1, in which each statement has a chance level of its own."""
    caption_chances = others.chances(caption.text, item.own_texts, matcher)
    caption_claims = _claims(caption, caption_chances, matcher, is_caption=True)
    # A caption that would fit any item recalls a reference by luck, however unusual the reference is.
    least = float(np.average(caption_chances, weights=[claim.weights.sum() for claim in caption_claims]))
    chances = [max(least, chance) for chance in others.chances(reference.text, item.own_texts, matcher)]
    return Comparison(caption_claims, [_claims(reference, chances, matcher)])


def _pooled(coverages: Sequence[Coverage]) -> Coverage:
    """Of one caption by several references: a word is supported if any of them supports it."""
    if len(coverages) == 1:
        return coverages[0]
    return Coverage(
        text=coverages[0].text,
        other=joined([coverage.other for coverage in coverages]),
        similarities=np.hstack([coverage.similarities for coverage in coverages]),
        matched=np.max([coverage.matched for coverage in coverages], axis=0),
    )


def _agreement(references: Sequence[Text], matcher: Matcher) -> float:
    """The recall by words that one of the references would have as the caption, on average."""
    everything = joined(references)
    starts = np.cumsum([0, *(len(reference.words) for reference in references)])[:-1]
    recalls = []
    for reference in references:
        best = np.maximum.reduceat(matcher.similarities(reference, everything), starts, axis=1)
        weights, matched = matcher.without_names(reference, best.T, RECALL_WEIGHT_POWER)  # references x words
        statement_starts = [words.start for words in reference.slices]
        sizes = np.add.reduceat(weights, statement_starts, axis=1)
        shares = np.add.reduceat(weights * matched, statement_starts, axis=1) / sizes
        recalls.append(np.average(shares**RECALL_POWER, axis=1, weights=sizes) ** (1 / RECALL_POWER))
    return float(np.mean(recalls))


def _claims(
    coverage: Coverage, chances: Sequence[float], matcher: Matcher, *, is_caption: bool = False, weight_power: float = 1
) -> list[Claim]:
    text, other = coverage.text, coverage.other
    weights, matched = matcher.without_names(text, coverage.matched, weight_power)
    claims = []
    for statement, words, chance in zip(text.statements, text.slices, chances, strict=True):
        places = _premise(coverage, statement, words)
        premise_vectors = np.concatenate([other.vectors[other.slices[place]] for place in places])
        claim = Claim(
            statement=statement,
            weights=weights[words],
            matched=matched[words],
            best=coverage.similarities[words].max(axis=1),
            premise=[other.statements[place] for place in sorted(places)],
            closeness=max(0, float(_direction(text.vectors[words]) @ _direction(premise_vectors))),
            wording=statement if is_caption else other.statements[places[0]],
            chance=chance,
        )
        claims.append(claim)
    return claims


def _premise(coverage: Coverage, statement: Statement, words: slice) -> list[int]:
    """The place of the other side's statement that best matches this one, and of a second if that adds enough."""
    if len(coverage.other.statements) == 1:
        return [0]
    weights = coverage.text.weights[words] / coverage.text.weights[words].sum()
    starts = [part.start for part in coverage.other.slices]
    best = np.maximum.reduceat(coverage.similarities[words], starts, axis=1)  # words x statements
    # Two statements can have the same words in other roles, and then the one in the same order is meant.
    copies = [place for place, other in enumerate(coverage.other.statements) if other.words == statement.words]
    first = copies[0] if copies else int(np.argmax(weights @ best))
    gains = weights @ np.maximum(best - best[:, [first]], 0)
    return [first, int(np.argmax(gains))] if gains.max() > SECOND_PREMISE else [first]


def _direction(vectors: Floats) -> Array:
    total: Array = vectors.sum(axis=0, dtype=np.float64)
    return total / max(float(np.linalg.norm(total)), 1e-9)


def _unmatched(text: Statements) -> list[Claim]:
    """The claims of a text when the other has no words."""
    claims = []
    for statement in text:
        zeros = np.zeros(len(statement.words), np.float32)
        weights = np.ones(len(statement.words))
        claims.append(
            Claim(statement, weights, matched=zeros, best=zeros, premise=(), closeness=0, wording=statement, chance=0)
        )
    return claims
