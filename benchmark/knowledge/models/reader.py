"""The built-in extractors' networks at work: from sentences to names and events, by word offsets."""

import copy
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import torch
from safetensors.torch import load_file

from ...networks.linear import Arithmetic
from ..reading import Reading, Sentence
from ..schema import Precision
from ..spans import name_spans
from .bert import TAGS, Bert
from .decoding import add_events, choose
from .downloads import DEBERTA
from .events_1 import BertEvents
from .events_2 import DebertaEvents
from .opinions import Average, BertOpinion, DebertaOpinion, Opinion
from .passes import Decided, decide, passes_for
from .pieces import bert_vocabulary, deberta_vocabulary

BERT_EVENTS = Path(__file__).with_name("events-1.safetensors")
DEBERTA_EVENTS = Path(__file__).with_name("events-2.safetensors")


class Reader:
    """`bert-ace-1`: names from BERT, and events from its branches."""

    def __init__(self) -> None:
        self._bert = Bert(best_device())
        self._vocabulary = bert_vocabulary()
        self._events = BertEvents(self._bert).to(self._bert.device).eval()
        self._events.load_state_dict(load_file(BERT_EVENTS))

    def read(self, sentences: Sequence[Sentence], precision: Precision) -> dict[Sentence, Reading]:
        device = self._bert.device
        passes = passes_for(precision, device)
        return decide(sentences, self._read_batch, passes=passes, vocabulary=self._vocabulary, device=device)

    def _opinion_on_events(self, batch: Sequence[Sentence], of_bert: Opinion, arithmetic: Arithmetic) -> Opinion:
        return of_bert

    @cached_property
    def _events_in_float64(self) -> BertEvents:
        return copy.deepcopy(self._events, {id(self._bert): self._bert}).double()  # with the same BERT

    def _read_batch(self, arithmetic: Arithmetic, batch: Sequence[Sentence]) -> list[Decided[Reading]]:
        pieces = [self._vocabulary.pieces(sentence) for sentence in batch]
        events = self._events_in_float64 if arithmetic == "float64" else self._events
        of_bert = BertOpinion(self._bert, events, pieces, arithmetic)
        tags, leads = choose(of_bert.tag_logits)
        readings = []
        for row, (words, (_, firsts)) in enumerate(zip(batch, pieces, strict=True)):
            names = name_spans(words, [TAGS[tag] for tag in tags[row, firsts].tolist()])
            readings.append(Decided(Reading(names, events=[])))
        add_events(batch, readings, self._opinion_on_events(batch, of_bert, arithmetic), self._bert.device)
        for row, (reading, (ids, firsts)) in enumerate(zip(readings, pieces, strict=True)):
            # Names take the tag of a word's first piece, but the arguments' branch reads every piece's.
            used = range(len(ids)) if reading.result.events else firsts
            reading.note_calls(leads[row, list(used)].tolist())
        return readings


class DebertaReader(Reader):
    """The same names, and events from DeBERTa alone. Training measures this."""

    def __init__(self, network: DebertaEvents) -> None:
        super().__init__()
        self._deberta = network.eval()
        self._deberta_vocabulary = deberta_vocabulary()

    def _opinion_on_events(self, batch: Sequence[Sentence], of_bert: Opinion, arithmetic: Arithmetic) -> Opinion:
        pieces = [self._deberta_vocabulary.pieces(sentence) for sentence in batch]
        return DebertaOpinion(self._deberta, pieces, arithmetic)


class AveragingReader(DebertaReader):
    """`deberta-ace-2`: the same names, and events from both encoders."""

    def _opinion_on_events(self, batch: Sequence[Sentence], of_bert: Opinion, arithmetic: Arithmetic) -> Opinion:
        return Average(super()._opinion_on_events(batch, of_bert, arithmetic), of_bert)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def untrained_events(device: torch.device) -> DebertaEvents:
    return DebertaEvents(load_file(DEBERTA.file("model.safetensors"), str(device))).to(device)


@cache
def bert_ace_1() -> Reader:
    return Reader()


@cache
def deberta_ace_2() -> Reader:
    network = untrained_events(best_device())
    network.load_state_dict(load_file(DEBERTA_EVENTS))
    return AveragingReader(network)
