"""KaVD and its ablations. The equations are those of Whitehead et al. 2018, section 2.2."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ...benchmark.files import write_text
from ..data.examples import Example, TrainingData
from ..data.inputs import Inputs, Reads
from ..data.vocabulary import PAD, UNKNOWN, Vocabulary
from ..data.word2vec import read_vectors
from ..settings import Settings
from .base import Sample, Tensors
from .entities import HINTS, MAX_WORDS, entity_hints, with_entities
from .layers import Attention, BiLSTM, Cell
from .words import Step, WordModel

_ENTITY_WORDS = "entity-words.json"
_COMMONEST_WORDS = 50_000  # of word2vec, which a run keeps for the entities of other datasets


class KaVD(WordModel):
    reads_places = True
    former_names: ClassVar = {
        "space": "spatial_attention",
        "time": "temporal_attention",
        "entity": "entity_attention",
        "knowledge": "knowledge_projection",
    }
    entity_vectors: Tensor  # word2vec's, fixed, for entities' words that are outside the vocabulary

    def __init__(self, settings: Settings, inputs: Inputs, vocabulary: Vocabulary) -> None:
        super().__init__(settings, inputs, vocabulary)
        hidden = settings.hidden
        word = settings.embedding
        video = 2 * hidden if settings.video else 0
        if settings.video:
            self.spatial_attention = nn.Sequential(
                nn.Linear(inputs.feature_size, hidden), nn.Tanh(), nn.Linear(hidden, 1, bias=False)
            )
            self.temporal_encoder = BiLSTM(inputs.feature_size, hidden)
            self.temporal_attention = Attention(video, hidden, hidden)
        self.decoder = Cell(word + video, hidden)
        if settings.gate:
            types = max(1, len(inputs.gate_types))
            self.gate = nn.Linear(word + video + hidden, types)
            self.knowledge_projection = nn.Linear(types, hidden, bias=False)
        if settings.pointer:
            self.entity_attention = Attention(word, hidden + video, hidden)
            self.switch = nn.Linear(word + hidden + word + video, 1)
            if settings.entity_hints:
                self.hints = nn.Embedding(HINTS, word)
        self.output = nn.Linear(hidden + video, len(vocabulary))
        self._entity_word_ids: dict[str, int] = {}  # they follow the vocabulary's

    @classmethod
    def reads(cls, settings: Settings) -> Reads:
        columns = {"features": settings.video, "context_entities": settings.pointer, "knowledge_gate": settings.gate}
        required = tuple(name for name, is_read in columns.items() if is_read)
        # The contexts' text only adds to the vocabulary.
        return Reads(required, optional=("contexts", "context_position") if settings.pointer else ())

    def start_from_word2vec(self, path: Path, data: TrainingData) -> None:
        """Section 4.1: word2vec also gives the entities' embeddings, whether or not the vocabulary has their words."""
        if not self.settings.pointer:
            super().start_from_word2vec(path, data)
            return
        names = {entity["text"] for example in (*data.examples, *data.other_inputs()) for entity in example.entities}
        wanted = {*self.vocabulary.words, *(word for name in names for word in self.words(name))}
        vectors = read_vectors(path, wanted, self.settings.embedding, commonest=_COMMONEST_WORDS)
        scale = self.set_embeddings(vectors, path)
        if self.settings.entity_hints:
            self.hints.weight.data *= scale / 2  # so that their sum is no longer than a word's vector
        if words := self.vocabulary.lacking(vectors):
            self._add_entity_words(words, torch.from_numpy(np.stack([vectors[word] for word in words])))

    def save(self, folder: Path) -> list[Path]:
        if not self._entity_word_ids:
            return super().save(folder)
        write_text(folder / _ENTITY_WORDS, json.dumps(list(self._entity_word_ids), indent=0))
        return [*super().save(folder), folder / _ENTITY_WORDS]

    def load_own_files(self, folder: Path) -> None:
        if (folder / _ENTITY_WORDS).exists():
            words = json.loads((folder / _ENTITY_WORDS).read_bytes())
            self._add_entity_words(words, torch.zeros(len(words), self.settings.embedding))

    def samples(self, example: Example) -> list[Sample]:
        """An entity is one token, however many words it has, in the source and in the caption."""
        entities = entity_hints(example, self.settings, self.words) if self.settings.pointer else {}
        sample = self.sample(
            example,
            source=list(entities),
            targets=[with_entities(words, entities) for words in self.targets(example)],
            entity_words=torch.tensor([self._word_ids(name) for name in entities or [""]]),
            entity_hints=torch.tensor(list(entities.values()) or [[0, 0, 0]]),
            gate=torch.tensor(example.gate or [0], dtype=torch.float32),
        )
        return [sample]

    def encode(self, batch: Tensors) -> tuple[Tensors, Tensors]:
        memory = {"source": batch["source"]}
        if self.settings.video:
            places = self.frames(batch)  # B x N x places x dims
            weights = self.spatial_attention(places).softmax(2)  # equations 1 and 2
            frames = (weights.transpose(2, 3) @ places).squeeze(2)  # equation 3
            frames = self.dropout(self.temporal_encoder(frames, batch["frame_mask"].sum(1)))
            keys = self.temporal_attention.keys(frames)
            memory |= {"frames": frames, "frame_keys": keys, "frame_mask": batch["frame_mask"]}
        if self.settings.pointer:
            entities = self._embed_entities(batch)
            memory |= {"entities": entities, "entity_keys": self.entity_attention.keys(self.dropout(entities))}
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
        video = []
        if self.settings.video:  # equations 4 to 6
            frames, keys, mask = memory["frames"], memory["frame_keys"], memory["frame_mask"]
            video = [self.temporal_attention(frames, keys, mask, state["s"])[0]]
        s, cell, output_gate = self.decoder([word, *video], state["s"], state["cell"])
        k = state["k"]
        if self.settings.gate:
            k = self.gate(torch.cat([word, *video, s], -1)).sigmoid() * k  # equations 7 and 8
            s = s + output_gate * self.knowledge_projection(k).tanh()  # equation 9
        readout = torch.cat([self.dropout(s), *video], -1)
        state = {"s": s, "cell": cell, "k": k}
        if not self.settings.pointer:
            return Step(readout), state
        mask = memory["source"] != PAD
        context, attention = self.entity_attention(memory["entities"], memory["entity_keys"], mask, readout)  # 10 to 12
        return Step(readout, attention, self.switch(torch.cat([context, readout, word], -1))), state  # equation 13

    def _embed_entities(self, batch: Tensors) -> Tensor:
        """Section 2.1: an entity is the mean of its words. B x I x embedding."""
        ids = batch["entity_words"]
        words = super().embed(ids, {})
        if self._entity_word_ids:
            rows = ids - len(self.vocabulary)
            words = torch.where(rows[..., None] >= 0, self.entity_vectors[rows.clamp(min=0)], words)
        mask = (ids != PAD)[..., None]
        entities = words.masked_fill(~mask, 0).sum(2) / mask.sum(2).clamp(min=1)
        if self.settings.entity_hints:
            hints = batch["entity_hints"] if self.settings.entity_type_hints else batch["entity_hints"][..., 1:]
            entities = entities + self.hints(hints).sum(2)
        return entities

    def _word_ids(self, name: str) -> list[int]:
        words = name.split()
        known = zip(words, self.vocabulary.ids(words), strict=True)
        ids = [self._entity_word_ids.get(word, UNKNOWN) if number == UNKNOWN else number for word, number in known]
        return ids + [PAD] * (MAX_WORDS - len(ids))

    def _add_entity_words(self, words: Sequence[str], vectors: Tensor) -> None:
        self._entity_word_ids = {word: number for number, word in enumerate(words, start=len(self.vocabulary))}
        self.register_buffer("entity_vectors", vectors)
