"""KaVD and its ablations. The equations are those of Whitehead et al. 2018, section 2.2."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn

from ...benchmark.knowledge.ontology import ENTITY_TYPES
from ..data.examples import Example, Inputs
from ..data.vocabulary import PAD, Vocabulary
from ..settings import Settings
from .base import Sample, Tensors
from .layers import Attention, BiLSTM, Cell
from .words import Step, WordModel

_ENTITY_WORDS = 8  # the longest name
_RANKS, _ARTICLES = 12, 3  # later ones share the last hint
_HINTS = len(ENTITY_TYPES) + _RANKS + 2**_ARTICLES


class KaVD(WordModel):
    def __init__(self, settings: Settings, inputs: Inputs, vocabulary: Vocabulary) -> None:
        super().__init__(settings, inputs, vocabulary)
        hidden, word, video = settings.hidden, settings.embedding, 2 * settings.hidden * settings.video
        if settings.video:
            self.space = nn.Sequential(nn.Linear(inputs.feature_size, hidden), nn.Tanh(), nn.Linear(hidden, 1, False))
            self.temporal_encoder = BiLSTM(inputs.feature_size, hidden)
            self.time = Attention(video, hidden, hidden)
        self.decoder = Cell(word + video, hidden)
        if settings.gate:
            types = max(1, len(inputs.gate_types))
            self.gate, self.knowledge = nn.Linear(word + video + hidden, types), nn.Linear(types, hidden, bias=False)
        if settings.pointer:
            self.entity = Attention(word, hidden + video, hidden)
            self.switch = nn.Linear(word + hidden + word + video, 1)
            if settings.entity_hints:
                self.hints = nn.Embedding(_HINTS, word)
        self.output = nn.Linear(hidden + video, len(vocabulary))

    def samples(self, example: Example) -> list[Sample]:
        """An entity is one token, however many words it has, in the source and in the caption."""
        entities = self._entities(example) if self.settings.pointer else {}
        sample = self.sample(example, list(entities), _with_entities(self.words(example.caption), entities))
        words = [[*self.vocabulary.ids(name.split()), *[PAD] * _ENTITY_WORDS][:_ENTITY_WORDS] for name in entities]
        more = {
            "entity_words": torch.tensor(words or [[PAD] * _ENTITY_WORDS]),
            "entity_hints": torch.tensor(list(entities.values()) or [[0, 0, 0]]),
            "gate": torch.tensor(example.gate or [0], dtype=torch.float32),
        }
        return [replace(sample, tensors=sample.tensors | more)]

    def collate(self, samples: Sequence[Sample], *, places: bool = True) -> Tensors:
        return super().collate(samples, places=places)

    def encode(self, batch: Tensors) -> tuple[Tensors, Tensors]:
        memory = {"source": batch["source"]}
        if self.settings.video:
            places = batch["frames"]  # B x N x places x dims
            weights = self.space(places).softmax(2)  # equations 1 and 2
            frames = (weights.transpose(2, 3) @ places).squeeze(2)  # equation 3
            frames = self.dropout(self.temporal_encoder(frames, batch["has_frame"].sum(1)))
            memory |= {"frames": frames, "frame_keys": self.time.keys(frames), "has_frame": batch["has_frame"]}
        if self.settings.pointer:
            words = batch["entity_words"]  # section 2.1: an entity is the mean of its words
            present = (words != PAD)[..., None]
            entities = (self.embedding(words) * present).sum(2) / present.sum(2).clamp(min=1)
            if self.settings.entity_hints:
                entities = entities + self.hints(batch["entity_hints"]).sum(2)
            memory |= {"entities": entities, "entity_keys": self.entity.keys(self.dropout(entities))}
        zeros = batch["gate"].new_zeros(len(batch["gate"]), self.settings.hidden)
        return memory, {"s": zeros, "cell": zeros, "k": batch["gate"]}

    def embed(self, ids: Tensor, memory: Tensors) -> Tensor:
        """A previous word that is an entity comes as that entity's embedding."""
        words = super().embed(ids, memory)
        if not self.settings.pointer:
            return words
        is_entity = ids[..., None] == memory["source"][:, None]  # B x T x I
        return torch.where(is_entity.any(-1, keepdim=True), is_entity.float() @ memory["entities"], words)

    def step(self, word: Tensor, number: int, memory: Tensors, state: Tensors) -> tuple[Step, Tensors]:
        video, k = [], state["k"]
        if self.settings.video:  # equations 4 to 6
            video = [self.time(memory["frames"], memory["frame_keys"], memory["has_frame"], state["s"])[0]]
        s, cell, output_gate = self.decoder([word, *video], state["s"], state["cell"])
        if self.settings.gate:
            k = self.gate(torch.cat([word, *video, s], -1)).sigmoid() * k  # equations 7 and 8
            s = s + output_gate * self.knowledge(k).tanh()  # equation 9
        readout, state = torch.cat([self.dropout(s), *video], -1), {"s": s, "cell": cell, "k": k}
        if not self.settings.pointer:
            return Step(readout), state
        present = memory["source"] != PAD
        context, attention = self.entity(memory["entities"], memory["entity_keys"], present, readout)  # 10 to 12
        return Step(readout, attention, self.switch(torch.cat([context, readout, word], -1))), state  # equation 13

    def _entities(self, example: Example) -> dict[str, list[int]]:
        """Each name's hints: its type, its rank by first mention, and which of the articles have it.

        Without them all names outside the vocabulary would look alike.
        """
        kinds, articles = dict[str, str](), dict[str, int]()
        for entity in example.entities:
            words = self.words(entity["text"])
            if entity["context"] < self.settings.articles and 0 < len(words) <= _ENTITY_WORDS:
                kinds.setdefault(name := " ".join(words), entity["type"])
                articles[name] = articles.get(name, 0) | 1 << min(entity["context"], _ARTICLES - 1)
        first_rank, first_set = len(ENTITY_TYPES), len(ENTITY_TYPES) + _RANKS
        return {
            name: [ENTITY_TYPES.index(kinds[name]), first_rank + min(rank, _RANKS - 1), first_set + articles[name]]
            for rank, name in enumerate(list(kinds)[: self.settings.entities])
        }


def _with_entities(words: Sequence[str], entities: Collection[str]) -> list[str]:
    tokens, start = [], 0
    while start < len(words):
        spans = (" ".join(words[start : start + size]) for size in range(_ENTITY_WORDS, 1, -1))
        tokens.append(next((span for span in spans if span in entities), words[start]))
        start += tokens[-1].count(" ") + 1
    return tokens
