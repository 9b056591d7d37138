"""The built-in extractors' networks at work: from sentences to names and events, by word offsets."""

import copy
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import torch
from safetensors.torch import load_file

from ...hardware import choose_device
from ..reading import Reading, Sentence
from ..schema import Precision
from ..spans import name_spans
from .bert import TAGS, NameTagger
from .decoding import add_events, choose
from .downloads import DEBERTA
from .ensemble import BertLogits, DebertaLogits, Ensemble, EventLogits
from .events_1 import BertEvents
from .events_2 import DebertaEvents
from .passes import Prediction, passes_for, predict_in_passes
from .pieces import bert_vocabulary, deberta_vocabulary

BERT_EVENTS = Path(__file__).with_name("events-1.safetensors")
DEBERTA_EVENTS = Path(__file__).with_name("events-2.safetensors")


class Reader:
    """`bert-ace-1`: names from BERT, and events from its branches."""

    def __init__(self) -> None:
        self._bert = NameTagger(best_device())
        self._vocabulary = bert_vocabulary()
        self._events = BertEvents(self._bert).to(self._bert.device).eval()
        self._events.load_state_dict(load_file(BERT_EVENTS))

    def read(self, sentences: Sequence[Sentence], precision: Precision) -> dict[Sentence, Reading]:
        device = self._bert.device
        passes = passes_for(precision, device)
        return predict_in_passes(sentences, self._read_batch, passes=passes, vocabulary=self._vocabulary, device=device)

    def _event_logits(self, batch: Sequence[Sentence], of_bert: EventLogits, dtype: torch.dtype) -> EventLogits:
        return of_bert

    @cached_property
    def _events_in_float64(self) -> BertEvents:
        return copy.deepcopy(self._events, {id(self._bert): self._bert}).double()  # with the same BERT

    def _read_batch(self, dtype: torch.dtype, batch: Sequence[Sentence]) -> list[Prediction[Reading]]:
        pieces = [self._vocabulary.pieces(sentence) for sentence in batch]
        events = self._events_in_float64 if dtype == torch.float64 else self._events
        of_bert = BertLogits(self._bert, events, pieces, dtype)
        tags, margins = choose(of_bert.tag_logits)
        readings = []
        for row, (words, (_, firsts)) in enumerate(zip(batch, pieces, strict=True)):
            names = name_spans(words, [TAGS[tag] for tag in tags[row, firsts].tolist()])
            readings.append(Prediction(Reading(names, events=[])))
        add_events(batch, readings, self._event_logits(batch, of_bert, dtype), self._bert.device)
        for row, (reading, (ids, firsts)) in enumerate(zip(readings, pieces, strict=True)):
            # Names take the tag of a word's first piece, but the arguments' branch reads every piece's.
            used = range(len(ids)) if reading.result.events else firsts
            reading.note_margins(margins[row, list(used)].tolist())
        return readings


class DebertaReader(Reader):
    """The same names, and events from DeBERTa alone. Training measures this."""

    def __init__(self, network: DebertaEvents) -> None:
        super().__init__()
        self._deberta = network.eval()
        self._deberta_vocabulary = deberta_vocabulary()

    def _event_logits(self, batch: Sequence[Sentence], of_bert: EventLogits, dtype: torch.dtype) -> EventLogits:
        pieces = [self._deberta_vocabulary.pieces(sentence) for sentence in batch]
        return DebertaLogits(self._deberta, pieces, dtype)


class EnsembleReader(DebertaReader):
    """`deberta-ace-2`: the same names, and events from both encoders."""

    def _event_logits(self, batch: Sequence[Sentence], of_bert: EventLogits, dtype: torch.dtype) -> EventLogits:
        return Ensemble(super()._event_logits(batch, of_bert, dtype), of_bert)


def best_device() -> torch.device:
    device = choose_device()
    return torch.device("cpu") if device.type == "mps" else device  # which lacks the float64 of the last pass


def untrained_events(device: torch.device) -> DebertaEvents:
    return DebertaEvents(load_file(DEBERTA.file("model.safetensors"), str(device))).to(device)


@cache
def bert_ace_1() -> Reader:
    return Reader()


@cache
def deberta_ace_2() -> Reader:
    network = untrained_events(best_device())
    network.load_state_dict(load_file(DEBERTA_EVENTS))
    return EnsembleReader(network)
