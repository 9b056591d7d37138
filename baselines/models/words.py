"""What the papers' models share: a vocabulary, a decoder that goes step by step, and a switch to a pointer."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from ...benchmark.errors import InputError
from ...benchmark.files import write_text
from ..data.examples import Example, TrainingData
from ..data.inputs import Inputs
from ..data.text import words_of
from ..data.vocabulary import END, PAD, SPECIAL, START, UNKNOWN, Vocabulary, build_vocabulary
from ..data.word2vec import Vector, read_vectors
from ..settings import Settings
from .base import WEIGHTS, Caption, Captioner, Sample, Tensors, Word
from .beam import NOT_IN_SOURCE, Distribution, Hypothesis, beam_search

log = logging.getLogger(__name__)

_VOCABULARY = "vocabulary.json"


class Step(NamedTuple):
    readout: Tensor  # B x any: what the output layer reads
    attention: Tensor | None = None  # B x I, over what can be copied
    switch: Tensor | None = None  # B x 1: p_gen before its sigmoid


class WordModel(Captioner):
    takes_word2vec = True
    output: nn.Module  # readouts to the vocabulary's logits

    def __init__(self, settings: Settings, inputs: Inputs, vocabulary: Vocabulary) -> None:
        super().__init__(settings, inputs)
        self.vocabulary = vocabulary
        self.embedding = nn.Embedding(len(vocabulary), settings.embedding, PAD)
        self.dropout = nn.Dropout(settings.dropout)

    @classmethod
    def create(cls, settings: Settings, inputs: Inputs, data: TrainingData) -> Self:
        vocabulary = build_vocabulary(data.examples, data.summaries, settings, inputs.normalisation)
        if len(vocabulary) == len(SPECIAL):
            problem = f"No word is in {settings.min_count} captions, so the vocabulary is empty. Lower min_count."
            if not settings.pointer:
                raise InputError(problem)
            log.warning("%s Until then the model can only copy.", problem)
        model = cls(settings, inputs, vocabulary)
        if data.word2vec:
            model.start_from_word2vec(data.word2vec, data)
        return model

    @classmethod
    def load(cls, folder: Path, settings: Settings, inputs: Inputs) -> Self:
        model = cls(settings, inputs, Vocabulary(json.loads((folder / _VOCABULARY).read_bytes())))
        model.load_own_files(folder)
        model.load_state_dict(model.stored_weights(folder / WEIGHTS))
        return model

    def load_own_files(self, folder: Path) -> None:
        """For a model that saves more than its vocabulary and its weights."""

    def save(self, folder: Path) -> list[Path]:
        write_text(folder / _VOCABULARY, json.dumps(self.vocabulary.words, indent=0))
        save_file({name: weight.cpu().clone() for name, weight in self.state_dict().items()}, folder / WEIGHTS)
        return [folder / _VOCABULARY, folder / WEIGHTS]

    def start_from_word2vec(self, path: Path, data: TrainingData) -> None:
        self.set_embeddings(read_vectors(path, self.vocabulary, self.settings.embedding), path)

    @torch.no_grad()
    def set_embeddings(self, vectors: Mapping[str, Vector], source: Path) -> float:
        """Words without a vector start at random on the same scale, which is returned."""
        words = [word for word in vectors if word in self.vocabulary]
        if not words:
            raise InputError(f"{source} has none of the vocabulary's words. Check that it is the right file.")
        log.info("%s has vectors for %d of %d words.", source, len(words), len(self.vocabulary))
        known = torch.stack([torch.tensor(vectors[word]) for word in words])
        self.embedding.weight *= known.std()
        self.embedding.weight[self.vocabulary.ids(words)] = known
        return float(known.std())

    def encode(self, batch: Tensors) -> tuple[Tensors, Tensors]:
        """What stays the same while decoding, and the decoder's first state."""
        raise NotImplementedError

    def step(self, word: Tensor, number: int, memory: Tensors, state: Tensors) -> tuple[Step, Tensors]:
        """`word` is the previous one's embedding, B x embedding."""
        raise NotImplementedError

    def words(self, text: str) -> list[str]:
        return words_of(text, self.inputs.normalisation)

    def targets(self, example: Example) -> list[list[str]]:
        return [self.words(caption) for caption in example.captions]

    def sample(
        self, example: Example, source: Sequence[str], targets: Sequence[Sequence[str]], **more: Tensor
    ) -> Sample:
        extension = self.vocabulary.lacking(source)
        tensors = {"source": torch.tensor(self.vocabulary.ids(source, extension) or [PAD]), **more}
        target_ids = ([*self.vocabulary.ids(words, extension), END][: self.settings.caption_words] for words in targets)
        return Sample(example, tensors, [torch.tensor(ids) for ids in target_ids], extension)

    def embed(self, ids: Tensor, memory: Tensors) -> Tensor:
        return self.embedding(ids.masked_fill(ids >= len(self.vocabulary), UNKNOWN))  # type: ignore[no-any-return]

    def forward(self, batch: Tensors, coverage_weight: float = 0) -> Tensor:
        """Rimle's equation 14. Only the target's probability is needed, so no step builds a whole distribution."""
        memory, state = self.encode(batch)
        owners = batch["sample_of_target"]
        if len(owners) > len(batch["source"]):
            memory = {name: value.index_select(0, owners) for name, value in memory.items()}
            state = {name: value.index_select(0, owners) for name, value in state.items()}
        source = memory["source"]
        target = batch["target"]
        previous = self.dropout(self.embed(functional.pad(target[:, :-1], (1, 0), value=START), memory))
        steps = []
        for number, word in enumerate(previous.unbind(1)):
            step, state = self.step(word, number, memory, state)
            steps.append(step)

        real = batch["target_mask"]
        in_vocabulary = target < len(self.vocabulary)
        logits = self.output(torch.stack([step.readout for step in steps], 1)[real]).float()
        loss = functional.cross_entropy(logits, target.masked_fill(~in_vocabulary, PAD)[real], reduction="none")
        if not self.settings.pointer:
            return loss.mean()
        attention = torch.stack([step.attention for step in steps if step.attention is not None], 1)  # B x T x I
        p_gen = _p_gen(torch.cat([step.switch for step in steps if step.switch is not None], 1), source)[real]
        generated = (-loss).exp().masked_fill(~in_vocabulary[real], 0)
        copied = attention.masked_fill(source[:, None] != target[..., None], 0).sum(-1)[real]
        loss = -(p_gen * generated + (1 - p_gen) * copied + 1e-12).log()
        if coverage_weight:
            loss = loss + coverage_weight * attention.minimum(attention.cumsum(1) - attention).sum(-1)[real]
        return loss.mean()

    def next_word(self, previous: Tensor, number: int, memory: Tensors, state: Tensors) -> tuple[Distribution, Tensors]:
        """Whitehead's equation 14 and Rimle's 13: P(w) = p_gen P_vocab(w) + (1 - p_gen) (attention on w)."""
        step, state = self.step(self.embed(previous[:, None], memory)[:, 0], number, memory, state)
        source = memory["source"]
        generated = self.output(step.readout).float().softmax(-1)
        if step.attention is None or step.switch is None:
            return Distribution(generated, torch.ones_like(generated[:, :1]), torch.zeros_like(source).float()), state
        p_gen = _p_gen(step.switch, source)
        extended = functional.pad(p_gen * generated, (0, source.shape[1]))
        return Distribution(
            extended.scatter_add_(1, source, (1 - p_gen) * step.attention), p_gen, step.attention
        ), state

    def decode(self, samples: Sequence[Sample], batch: Tensors) -> list[Caption]:
        found = beam_search(self.next_word, *self.encode(batch), self.settings)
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


def _p_gen(switch: Tensor, source: Tensor) -> Tensor:
    """1 where there is nothing to copy."""
    return switch.float().sigmoid().masked_fill(source[:, :1] == PAD, 1)
