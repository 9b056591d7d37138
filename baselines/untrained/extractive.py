"""Baselines that copy one sentence of the first context."""

from collections.abc import Sequence

from ...benchmark.dataset.manifest import Row
from ...benchmark.text.words import sentence_spans
from ..prediction.predictor import Predictor


class Lead(Predictor):
    """The first sentence, which is an article's headline if it has one."""

    name = "lead"
    inputs = ("contexts",)

    def predict(self, rows: Sequence[Row]) -> list[str]:
        return [_sentence_at(row, 0) for row in rows]


class Nearest(Predictor):
    """The sentence at the clip's place."""

    name = "nearest"
    inputs = ("contexts", "context_position")

    def predict(self, rows: Sequence[Row]) -> list[str]:
        return [_sentence_at(row, row["context_position"]) for row in rows]


def _sentence_at(row: Row, offset: int) -> str:
    context: str = row["contexts"][0] if row["contexts"] else ""
    return next((context[start:end] for start, end in sentence_spans(context) if end > offset), "")
