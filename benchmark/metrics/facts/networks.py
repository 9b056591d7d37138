"""What is asked of each of the three models. Each reads a batch of texts, and gives one array for each text."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn

from ...networks.batches import batches_by_size, map_batches
from ...networks.bert import Bert
from ...pretrained import PinnedModel
from .deberta import Deberta
from .downloads import EMBEDDING, ENTAILMENT, LANGUAGE
from .gpt2 import Gpt2
from .statements import word_spans

Output = NDArray[np.float32]

_MAX_TOKENS = 512  # all three models have room for this many
_EMBEDDING_LAYERS = 6
_ORDER_TEMPERATURE = 1.5
_SURPRISE_SHARE = 0.1  # of the words of a good sentence, which the language model cannot foresee
_FULL_STOP = 13  # its token
_SENTENCE_START = ". "  # before a text, so that the language model reads its first word as the start of a sentence


class Encoded(NamedTuple):
    text: str
    encoding: Encoding


class Network(ABC):
    def __init__(self, model: PinnedModel, device: torch.device) -> None:
        self._device = device
        self._tokenizer = Tokenizer.from_file(str(model.file("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a caption is text

    def run(self, texts: Iterable[str]) -> Iterator[dict[str, Output]]:
        """The outputs, a batch at a time. The batches do not depend on the order of the texts."""
        encoded = (Encoded(text, self._encode(text)) for text in sorted(texts))
        by_size = sorted(((len(item.encoding), item) for item in encoded), key=lambda pair: pair[0])
        batches = list(batches_by_size(by_size, self._device))
        for batch, outputs in zip(batches, map_batches(self._outputs, batches, self._device), strict=True):
            yield {item.text: output for item, output in zip(batch, outputs, strict=True)}

    @abstractmethod
    def _encode(self, text: str) -> Encoding: ...

    @abstractmethod
    def _outputs(self, batch: Sequence[Encoded]) -> list[Output]: ...

    def _padded(self, batch: Sequence[Encoded]) -> tuple[Tensor, Tensor]:
        """Texts x tokens: the ids, and True where there is a token."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(item.encoding.ids) for item in batch], batch_first=True)
        mask = torch.arange(ids.shape[1]) < torch.tensor([len(item.encoding) for item in batch])[:, None]
        return ids.to(self._device), mask.to(self._device)


class Embedder(Network):
    """Words x 384: the mean of each word's tokens in the last layer. A text has a space between its words."""

    def __init__(self, device: torch.device) -> None:
        super().__init__(EMBEDDING, device)
        self._model = Bert(EMBEDDING.file("model.safetensors"), _EMBEDDING_LAYERS, device)

    def _encode(self, text: str) -> Encoding:
        return self._tokenizer.encode(text.split(" "), is_pretokenized=True)

    def _outputs(self, batch: Sequence[Encoded]) -> list[Output]:
        ids, mask = self._padded(batch)
        states = self._model.run(self._model.embed(ids, torch.float32), mask, torch.float32, range(_EMBEDDING_LAYERS))
        vectors = []
        for (text, encoding), tokens in zip(batch, states.cpu().numpy(), strict=True):
            sums = np.zeros((text.count(" ") + 1, tokens.shape[-1]), np.float32)
            for word, token in zip(encoding.word_ids, tokens, strict=False):  # the states go on into the padding
                if word is not None:
                    sums[word] += token
            vectors.append(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9))
        return vectors


class Entailer(Network):
    """Logits of contradiction, entailment and neither. A text is a premise, a line break and a hypothesis."""

    def __init__(self, device: torch.device) -> None:
        super().__init__(ENTAILMENT, device)
        self._model = Deberta(ENTAILMENT.file("model.safetensors"), device)

    def _encode(self, text: str) -> Encoding:
        premise, hypothesis = text.split("\n")
        return self._tokenizer.encode(premise, hypothesis)

    def _outputs(self, batch: Sequence[Encoded]) -> list[Output]:
        return list(self._model(*self._padded(batch)).cpu().numpy())


class OrderJudge(Network):
    """For each word, the log of how much likelier it is to come next than a random one of the words still to come.

    One more value follows: how much likelier the full stop is after the last word than after a random one.
    The sum is the log likelihood ratio of "someone wrote these words in this order" to "they were shuffled".
    """

    def __init__(self, device: torch.device) -> None:
        super().__init__(LANGUAGE, device)
        self._model = Gpt2(LANGUAGE.file("model.safetensors"), device)

    def _encode(self, text: str) -> Encoding:
        return self._tokenizer.encode(_SENTENCE_START + text)

    def _outputs(self, batch: Sequence[Encoded]) -> list[Output]:
        ids, _ = self._padded(batch)
        return [
            self._evidence(_SENTENCE_START + text, encoding, states)
            for (text, encoding), states in zip(batch, self._model(ids), strict=True)
        ]

    def _evidence(self, text: str, encoding: Encoding, states: Tensor) -> Output:
        # A word is known by its first token. The parts of "well-known" or "(so)" follow no space, and do not compete.
        starts = [start for start, _ in word_spans(text) if text[start - 1] == " "]
        positions = [position for position in map(encoding.char_to_token, starts) if position is not None]
        if not positions:
            return np.zeros(0, np.float32)
        ids = torch.tensor([*(encoding.ids[position] for position in positions), _FULL_STOP], device=states.device)
        before = [position - 1 for position in (*positions, len(encoding) - 1)]
        # The last layer's bias holds how common each word is (Kobayashi et al. 2023), which says nothing about order.
        places = states[before] - self._model.weights["ln_f.bias"]
        logits = places @ self._model.weights["wte.weight"][ids].T / _ORDER_TEMPERATURE  # places x words, and the stop
        of_words = logits[:-1, :-1]
        still_to_come = torch.ones_like(of_words, dtype=torch.bool).triu()
        chosen = of_words.masked_fill(~still_to_come, -torch.inf).softmax(dim=1).diagonal()
        stop_odds = logits[1:, -1] - logits[1:, :-1].logsumexp(dim=1)  # after each word
        ratios = torch.cat([chosen * still_to_come.sum(dim=1), stop_odds.softmax(dim=0)[-1:] * len(positions)])
        evidence: Output = (_SURPRISE_SHARE + (1 - _SURPRISE_SHARE) * ratios).log().cpu().numpy()
        return evidence


@cache
def load_network(kind: str, device: torch.device) -> Network:
    """The one that gives that kind of output."""
    if kind == "vectors":
        return Embedder(device)
    return Entailer(device) if kind == "entailment" else OrderJudge(device)
