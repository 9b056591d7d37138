"""A dataset's rows as trainable models get them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.manifest import Row, captions_of
from ..settings import Settings
from .features import Features
from .rows import Rows
from .text import crop

_TARGET_COLUMNS = ("caption", "captions", "names")


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    contexts: Sequence[str] = ()
    position: int = 0  # where in the context the clip is, if the task says so
    entities: Sequence[Row] = ()
    gate: Sequence[int] = ()
    features: Features | None = None  # a view of the file on disk: all of them may be 30 GB
    captions: Sequence[str] = ()  # the references, only for training
    names: Sequence[str] = ()  # the characters in them

    def first_contexts(self, settings: Settings) -> Sequence[str]:
        return self.contexts[: settings.articles or None]

    def cropped_contexts(self, settings: Settings) -> list[str]:
        """Each within the word limit."""
        return [crop(text, settings.context_words, self.position) for text in self.first_contexts(settings)]

    def joined_contexts(self, settings: Settings) -> str:
        """The contexts share the word limit; what one leaves of its share goes to the next."""
        texts = self.first_contexts(settings)
        room = settings.context_words
        parts = []
        for number, text in enumerate(texts):
            parts.append(crop(text, math.ceil(room / (len(texts) - number)), self.position))
            room -= len(parts[-1].split())
        return "\n".join(parts)


@dataclass(frozen=True)
class TrainingData:
    """What a new model may take its vocabulary, first embeddings and feature statistics from."""

    examples: Sequence[Example]
    summaries: Sequence[Example] = ()
    word2vec: Path | None = None
    other_inputs: Callable[[], Sequence[Example]] = list  # the other splits' rows, without their captions


def load_examples(split: Split, inputs: Sequence[str], gate_types: Sequence[str], *, targets: bool) -> list[Example]:
    """With those of the `inputs` columns that the split has."""
    wanted = (*inputs, *_TARGET_COLUMNS) if targets else inputs
    rows = Rows(split, [name for name in wanted if name in split.columns])
    dataset_gate_types = split.manifest.gate_types
    return [example_of(row, dataset_gate_types, gate_types) for row in rows]


def example_of(row: Row, dataset_gate_types: Sequence[str], gate_types: Sequence[str]) -> Example:
    """The gate is put into the model's order of types, since another build may have other ones."""
    gate = dict(zip(dataset_gate_types, row.get("knowledge_gate", ()), strict=False))
    return Example(
        id=row["id"],
        contexts=row.get("contexts", ()),
        position=row.get("context_position", 0),
        entities=row.get("context_entities", ()),
        gate=[gate.get(kind, 0) for kind in gate_types],
        features=row.get("features"),
        captions=captions_of(row) if "caption" in row else (),
        names=row.get("names") or (),
    )
