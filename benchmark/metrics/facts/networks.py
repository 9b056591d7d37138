"""What is asked of each of the three models. Each reads a batch of texts, and gives one array for each text."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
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
_COMMON_TOKENS = 4000  # the first of the vocabulary, which have most of the probability and cost a twelfth of it all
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


class ShuffleJudge(Network):
    """For each word, the log of how much likelier it is to come next than a random one of the words still to come.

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
        ids = torch.tensor(encoding.ids, device=states.device)[positions]
        # The last layer's bias holds how common each word is (Kobayashi et al. 2023), which says nothing about order.
        places = states[[position - 1 for position in positions]] - self._model.weights["ln_f.bias"]
        logits = places @ self._model.weights["wte.weight"][ids].T / _ORDER_TEMPERATURE  # places x words
        still_to_come = torch.ones_like(logits, dtype=torch.bool).triu()
        chosen = logits.masked_fill(~still_to_come, -torch.inf).softmax(dim=1).diagonal()
        ratios = _SURPRISE_SHARE + (1 - _SURPRISE_SHARE) * chosen * still_to_come.sum(dim=1)
        evidence: Output = ratios.log().cpu().numpy()
        return evidence


class WordPredictor(Network):
    """The log probability of each word's first token. A text has a space between its words, and marks are words."""

    def __init__(self, device: torch.device) -> None:
        super().__init__(LANGUAGE, device)
        self._model = Gpt2(LANGUAGE.file("model.safetensors"), device)

    def _encode(self, text: str) -> Encoding:
        words = [word if word in (",", ".") else f" {word}" for word in (_SENTENCE_START + text).split(" ")]
        return self._tokenizer.encode(words, is_pretokenized=True, add_special_tokens=False)

    def _outputs(self, batch: Sequence[Encoded]) -> list[Output]:
        ids, _ = self._padded(batch)
        states = self._model(ids)[:, :-1]
        embeddings = self._model.weights["wte.weight"]
        totals = (states @ embeddings[:_COMMON_TOKENS].T).logsumexp(dim=-1)
        of_next_tokens = ((states * embeddings[ids[:, 1:]]).sum(dim=-1) - totals).cpu().numpy()
        outputs = []
        for (text, encoding), tokens in zip(batch, of_next_tokens, strict=True):
            words = np.full(text.count(" ") + 1, -np.inf, np.float32)  # stays for those that there is no room for
            places, first_tokens = np.unique(np.array(encoding.word_ids[1:], int), return_index=True)
            words[places - 1] = tokens[first_tokens]
            outputs.append(words)
        return outputs


@cache
def load_network(kind: str, device: torch.device) -> Network:
    """The one that gives that kind of output."""
    networks: dict[str, Callable[[torch.device], Network]] = {
        "vectors": Embedder,
        "entailment": Entailer,
        "shuffle": ShuffleJudge,
        "next words": WordPredictor,
    }
    return networks[kind](device)
