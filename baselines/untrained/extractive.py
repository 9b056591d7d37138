"""Baselines that need no training: each copies one sentence of the context."""

from collections.abc import Callable
from dataclasses import dataclass

from ...benchmark.dataset.manifest import Row
from ...benchmark.text.words import sentence_spans


@dataclass(frozen=True)
class Extractor:
    caption: Callable[[Row], str]
    columns: tuple[str, ...]  # the inputs that it reads


def _lead(row: Row) -> str:
    return _sentence_at(row, 0)


def _nearest(row: Row) -> str:
    return _sentence_at(row, row["context_position"])


def _sentence_at(row: Row, offset: int) -> str:
    context: str = row["contexts"][0] if row["contexts"] else ""
    return next((context[start:end] for start, end in sentence_spans(context) if end > offset), "")


EXTRACTORS = {
    "lead": Extractor(_lead, ("contexts",)),
    "nearest": Extractor(_nearest, ("contexts", "context_position")),
}
