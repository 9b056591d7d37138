"""ROUGE-L as pycocoevalcap computes it."""

from collections.abc import Sequence

from .base import Array, Corpus, Metric, ratio, with_count

_BETA = 1.2


def _statistics(corpus: Corpus) -> Array:
    items = zip(corpus.captions, corpus.tokenized_captions, corpus.tokenized_references, strict=True)
    return with_count([_item(tokens, references) if text.strip() else 0 for text, tokens, references in items])


def _item(caption: str, references: Sequence[str]) -> float:
    tokens = caption.split(" ")
    places: dict[str, int] = {}
    for place, token in enumerate(tokens):
        places[token] = places.get(token, 0) | 1 << place
    precision = recall = 0.0
    for reference in references:
        other = reference.split(" ")
        common = _common_subsequence(places, len(tokens), other)
        precision = max(precision, common / len(tokens))
        recall = max(recall, common / len(other))
    return (1 + _BETA**2) * precision * recall / (recall + _BETA**2 * precision) if precision else 0.0


def _common_subsequence(places: dict[str, int], length: int, other: Sequence[str]) -> int:
    """The longest one's length, with a row of the usual table held in the bits of one integer."""
    row = everything = (1 << length) - 1
    for token in other:
        if matched := row & places.get(token, 0):
            row = (row + matched | row - matched) & everything
    return length - row.bit_count()


ROUGE_L = Metric(
    "rouge_l",
    "ROUGE-L",
    "coco-1",
    _statistics,
    ratio,
    counts_words=True,
    about="The longest sequence of words that the caption and a reference have in the same order.",
    scores_batches=True,
)
