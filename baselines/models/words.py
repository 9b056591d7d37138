"""What the papers' models share: a vocabulary, a decoder that goes step by step, and a switch to a pointer."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from ...benchmark.files import write_text
from ..data.examples import Example, Inputs
from ..data.text import words_of
from ..data.vocabulary import END, PAD, START, UNKNOWN, Vocabulary
from ..settings import Settings
from .base import WEIGHTS, Caption, Captioner, Sample, Tensors, Word
from .beam import NOT_IN_SOURCE, Choices, Hypothesis, beam_search

_VOCABULARY = "vocabulary.json"


class Step(NamedTuple):
    readout: Tensor  # B x any: what the output layer reads
    attention: Tensor | None = None  # B x I, over what can be copied
    switch: Tensor | None = None  # B x 1: p_gen before its sigmoid


class WordModel(Captioner):
    output: nn.Module  # readouts to the vocabulary's logits

    def __init__(self, settings: Settings, inputs: Inputs, vocabulary: Vocabulary) -> None:
        super().__init__(settings, inputs)
        self.vocabulary = vocabulary
        self.embedding = nn.Embedding(len(vocabulary), settings.embedding, PAD)
        self.dropout = nn.Dropout(settings.dropout)

    def encode(self, batch: Tensors) -> tuple[Tensors, Tensors]:
        """What stays the same while decoding, and the decoder's first state."""
        raise NotImplementedError

    def step(self, word: Tensor, number: int, memory: Tensors, state: Tensors) -> tuple[Step, Tensors]:
        """`word` is the previous one's embedding, B x embedding."""
        raise NotImplementedError

    def words(self, text: str) -> list[str]:
        return words_of(text, self.inputs.normalisation)

    def sample(self, example: Example, source: Sequence[str], target: Sequence[str]) -> Sample:
        extension = self.vocabulary.lacking(source)
        ids = {
            "source": self.vocabulary.ids(source, extension) or [PAD],
            "target": [*self.vocabulary.ids(target, extension), END][: self.settings.caption_words],
        }
        return Sample(example, {name: torch.tensor(row) for name, row in ids.items()}, extension)

    def embed(self, ids: Tensor, memory: Tensors) -> Tensor:
        return self.embedding(ids.masked_fill(ids >= len(self.vocabulary), UNKNOWN))  # type: ignore[no-any-return]

    def forward(self, samples: Sequence[Sample], coverage_weight: float = 0) -> Tensor:
        """Rimle's equation 14. Only the target's probability is needed, so no step builds a whole distribution."""
        batch = self.collate(samples)
        memory, state = self.encode(batch)
        source, target, steps = batch["source"], batch["target"], []
        previous = self.dropout(self.embed(functional.pad(target[:, :-1], (1, 0), value=START), memory))
        for number, word in enumerate(previous.unbind(1)):
            step, state = self.step(word, number, memory, state)
            steps.append(step)

        real, known = target != PAD, target < len(self.vocabulary)
        logits = self.output(torch.stack([step.readout for step in steps], 1)[real]).float()
        loss = functional.cross_entropy(logits, (target * known)[real], reduction="none")
        if not self.settings.pointer:
            return loss.mean()
        attention = torch.stack([step.attention for step in steps if step.attention is not None], 1)  # B x T x I
        p_gen = _p_gen(torch.cat([step.switch for step in steps if step.switch is not None], 1), source)[real]
        copied = (attention * (source[:, None] == target[..., None])).sum(-1)[real]
        loss = -(p_gen * (-loss).exp() * known[real] + (1 - p_gen) * copied + 1e-12).log()
        if coverage_weight:
            loss = loss + coverage_weight * attention.minimum(attention.cumsum(1) - attention).sum(-1)[real]
        return loss.mean()

    def choices(self, previous: Tensor, number: int, memory: Tensors, state: Tensors) -> tuple[Choices, Tensors]:
        """Whitehead's equation 14 and Rimle's 13: P(w) = p_gen P_vocab(w) + (1 - p_gen) (attention on w)."""
        step, state = self.step(self.embed(previous[:, None], memory)[:, 0], number, memory, state)
        source, generated = memory["source"], self.output(step.readout).float().softmax(-1)
        if step.attention is None or step.switch is None:
            return Choices(generated, torch.ones_like(generated[:, :1]), torch.zeros_like(source).float()), state
        p_gen = _p_gen(step.switch, source)
        extended = functional.pad(p_gen * generated, (0, source.shape[1]))
        return Choices(extended.scatter_add_(1, source, (1 - p_gen) * step.attention), p_gen, step.attention), state

    def decode(self, samples: Sequence[Sample]) -> list[Caption]:
        found = beam_search(self.choices, *self.encode(self.collate(samples)), self.settings)
        return [self._caption(sample, hypothesis) for sample, hypothesis in zip(samples, found, strict=True)]

    def _caption(self, sample: Sample, hypothesis: Hypothesis) -> Caption:
        texts = self.vocabulary.spell(hypothesis.ids, sample.extension)
        words = [
            Word(text, p_gen, copy_share, source=None if position == NOT_IN_SOURCE else int(position))
            for text, (p_gen, copy_share, position) in zip(texts, hypothesis.trace, strict=False)
        ]
        source_ids = [word for word in sample.tensors["source"].tolist() if word != PAD]
        source = self.vocabulary.spell(source_ids, sample.extension)
        coverage = list(zip(source, hypothesis.coverage, strict=False))
        return Caption(" ".join(texts), hypothesis.confidence, words, coverage)

    def save(self, folder: Path) -> None:
        write_text(folder / _VOCABULARY, json.dumps(self.vocabulary.words, indent=0))
        save_file({name: weight.cpu().clone() for name, weight in self.state_dict().items()}, folder / WEIGHTS)

    @classmethod
    def load(cls, folder: Path, settings: Settings, inputs: Inputs) -> Self:
        model = cls(settings, inputs, Vocabulary(json.loads((folder / _VOCABULARY).read_bytes())))
        model.load_state_dict(load_file(folder / WEIGHTS))
        return model


def _p_gen(switch: Tensor, source: Tensor) -> Tensor:
    """1 where there is nothing to copy."""
    return switch.float().sigmoid().masked_fill(source[:, :1] == PAD, 1)
