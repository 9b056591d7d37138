"""The first step: each statement of a caption and of its closest reference, with what the other text has for it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...output.progress import progress_bar
from ..base import Array
from .chance import OtherReferences
from .models import Floats, Models
from .statements import Statement, statements
from .words import Coverage, Text, match, read

SECOND_PREMISE = 0.1  # the share of a statement that a second statement must add to be part of its premise
_ITEMS_AT_ONCE = 200  # whose word vectors are in memory


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement, and how the other text matches it."""

    statement: Statement
    weights: Array  # each word's share of the whole text
    matched: Floats  # each word's similarity to its partner
    best: Floats  # and to the most similar word, whether or not that is another word's partner
    premise: Sequence[Statement]  # the one or two statements of the other text that match it best
    closeness: float  # the cosine of the statement and the premise, each as a whole
    wording: Statement  # the caption's statement whose word order decides whether the match counts
    chance: float

    @property
    def share(self) -> float:
        """Of its words that are matched."""
        return float(np.average(self.matched, weights=self.weights))


@dataclass(frozen=True, slots=True)
class Comparison:
    caption: Sequence[Claim]
    reference: Sequence[Claim]


def compare(captions: Sequence[str], references: Sequence[Sequence[str]], models: Models) -> list[Comparison]:
    others = OtherReferences(references, models)
    items = [(tuple(sorted(set(texts))), caption) for caption, texts in zip(captions, references, strict=True)]
    distinct = sorted(set(items))  # so that the batches, and with them the last digits, ignore the order of rows
    comparisons = {}
    for start in progress_bar(range(0, len(distinct), _ITEMS_AT_ONCE), "fact_score", delay=2):
        part = distinct[start : start + _ITEMS_AT_ONCE]
        read_references = read({text for texts, _ in part for text in texts}, models, keep=True)
        read_captions = read({caption for _, caption in part}, models, keep=False)
        for texts, caption in part:
            own = {text: read_references[text] for text in texts if text in read_references}
            if caption in read_captions and own:
                comparisons[texts, caption] = _compare(read_captions[caption], own, others)
            else:
                comparisons[texts, caption] = Comparison(_unmatched(caption), _unmatched(next(iter(own), "")))
    return [comparisons[item] for item in items]


def harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0


def _compare(caption: Text, references: dict[str, Text], others: OtherReferences) -> Comparison:
    matches = (match(caption, reference) for reference in references.values())
    of_caption, of_reference = max(matches, key=lambda pair: harmonic_mean(pair[0].share, pair[1].share))
    caption_chances = others.chances(caption, references)
    # A caption that would fit any item recalls this reference by luck, however unusual the reference is.
    least = float(np.average(caption_chances, weights=[caption.weights[words].sum() for words in caption.slices]))
    reference_chances = [max(least, chance) for chance in others.chances(of_reference.text, references)]
    return Comparison(
        _claims(of_caption, caption_chances, is_caption=True),
        _claims(of_reference, reference_chances, is_caption=False),
    )


def _claims(coverage: Coverage, chances: Sequence[float], *, is_caption: bool) -> list[Claim]:
    text, other = coverage.text, coverage.other
    claims = []
    for statement, words, chance in zip(text.statements, text.slices, chances, strict=True):
        places = _premise(coverage, statement, words)
        premise_vectors = np.concatenate([other.vectors[other.slices[place]] for place in places])
        claim = Claim(
            statement=statement,
            weights=text.weights[words],
            matched=coverage.matched[words],
            best=coverage.similarities[words].max(axis=1),
            premise=[other.statements[place] for place in sorted(places)],
            closeness=max(0, float(_direction(text.vectors[words]) @ _direction(premise_vectors))),
            wording=statement if is_caption else other.statements[places[0]],
            chance=chance,
        )
        claims.append(claim)
    return claims


def _premise(coverage: Coverage, statement: Statement, words: slice) -> list[int]:
    """The place of the other text's statement that best matches this one, and of a second if that adds enough."""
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


def _unmatched(text: str) -> list[Claim]:
    """The claims of a text when the other has no words."""
    claims = []
    for statement in statements(text):
        zeros = np.zeros(len(statement.words), np.float32)
        weights = np.ones(len(statement.words))
        claims.append(
            Claim(statement, weights, matched=zeros, best=zeros, premise=(), closeness=0, wording=statement, chance=0)
        )
    return claims
