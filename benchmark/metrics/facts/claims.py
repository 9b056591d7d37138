"""The first step: each statement of a caption and of its closest reference, with what the other text has for it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from ..base import Array
from .chance import OtherReferences
from .models import Models
from .statements import Statement, statements
from .words import Coverage, Text, match, premise, read

_ITEMS_AT_ONCE = 200  # whose word vectors are in memory


@dataclass(frozen=True, slots=True)
class Claim:
    statement: Statement
    weights: Array  # each word's share of the whole text
    matched: Array  # each word's similarity to its partner
    best: Array  # and to the most similar word, whether or not another word took that
    # For each word, the caption's statement that holds it or its partner. Its word order decides if the match counts.
    sources: Sequence[Statement]
    premise: Sequence[Statement]  # the part of the other text to ask the entailment model about
    chance: float

    @property
    def share(self) -> float:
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
    with tqdm(desc="Matching words", total=len(distinct), disable=None, leave=False, delay=2) as progress:
        for start in range(0, len(distinct), _ITEMS_AT_ONCE):
            part = distinct[start : start + _ITEMS_AT_ONCE]
            read_references = read((text for texts, _ in part for text in texts), models, keep=True)
            read_captions = read((caption for _, caption in part), models, keep=False)
            for texts, caption in part:
                own = {text: read_references[text] for text in texts if text in read_references}
                if caption in read_captions and own:
                    comparisons[texts, caption] = _compare(read_captions[caption], own, others)
                else:
                    comparisons[texts, caption] = Comparison(_unmatched(caption), _unmatched(next(iter(own), "")))
            progress.update(len(part))
    return [comparisons[item] for item in items]


def _compare(caption: Text, references: dict[str, Text], others: OtherReferences) -> Comparison:
    matches = [match(caption, reference) for reference in references.values()]
    of_caption, of_reference = max(matches, key=lambda pair: harmonic_mean(pair[0].share, pair[1].share))
    sources = [statement for statement in caption.statements for _ in statement.words]
    return Comparison(
        _claims(of_caption, sources, others, list(references)),
        _claims(of_reference, [sources[place] for place in of_reference.partners], others, list(references)),
    )


def _claims(
    coverage: Coverage, sources: Sequence[Statement], others: OtherReferences, own_references: Sequence[str]
) -> list[Claim]:
    text = coverage.text
    return [
        Claim(
            statement=statement,
            weights=text.weights[words],
            matched=coverage.matched[words],
            best=coverage.similarities[words].max(axis=1),
            sources=sources[words],
            premise=premise(coverage, words),
            chance=others.chance(text, words, own_references) if coverage.matched[words].any() else 0,
        )
        for statement, words in zip(text.statements, text.slices, strict=True)
    ]


def _unmatched(text: str) -> list[Claim]:
    """The claims of a text when the other has no words."""
    claims = []
    for statement in statements(text):
        zeros = np.zeros(len(statement.words))
        sources = [statement] * len(zeros)
        claims.append(Claim(statement, zeros + 1, matched=zeros, best=zeros, sources=sources, premise=(), chance=0))
    return claims


def harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0
