"""What is asked of each of the three models. Each reads a batch of texts, and gives one array for each text."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from ...networks.linear import Linear
from ...networks.threads import map_batches
from ...pretrained import PinnedModel
from .deberta import Deberta
from .downloads import EMBEDDING, ENTAILMENT, LANGUAGE
from .models import Floats, Kind
from .statements import word_spans

_MAX_TOKENS = 512  # all three models have room for this many
_ORDER_TEMPERATURE = 1.5
_SURPRISE_SHARE = 0.1  # of the words of a good sentence, which the language model cannot foresee


class Networks:
    """Each is loaded when it is first used."""

    def __init__(self, device: torch.device) -> None:
        self.device = device

    def run(self, kind: Kind, batches: Sequence[Sequence[str]]) -> Iterator[list[Floats]]:
        """The outputs of one of the networks for each batch in turn."""
        network: Callable[[Sequence[str]], list[Floats]]
        match kind:
            case "vectors":
                network = self.embedder
            case "entailment":
                network = self.entailer
            case "order":
                network = self.order_judge
        return map_batches(network, batches, self.device)

    @cached_property
    def embedder(self) -> "Embedder":
        return Embedder(self.device)

    @cached_property
    def entailer(self) -> "Entailer":
        return Entailer(self.device)

    @cached_property
    def order_judge(self) -> "OrderJudge":
        return OrderJudge(self.device)


@cache
def networks_on(device: str | None) -> Networks:
    return Networks(torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu")))


class Embedder:
    def __init__(self, device: torch.device) -> None:
        self._tokenizer = _load_tokenizer(EMBEDDING)
        self._model = _load_model(EMBEDDING, transformers.BertModel, device)

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> list[Floats]:
        """Words x 384: the mean of each word's tokens in the last layer. The texts have a space between words."""
        encodings = self._tokenizer.encode_batch([text.split(" ") for text in texts], is_pretokenized=True)
        states = _last_states(self._model, encodings).cpu().numpy()
        vectors = []
        for text, encoding, tokens in zip(texts, encodings, states, strict=True):
            sums = np.zeros((text.count(" ") + 1, tokens.shape[-1]), np.float32)
            for word, token in zip(encoding.word_ids, tokens, strict=False):  # the states go on into the padding
                if word is not None:
                    sums[word] += token
            vectors.append(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9))
        return vectors


class Entailer:
    def __init__(self, device: torch.device) -> None:
        self._tokenizer = _load_tokenizer(ENTAILMENT)
        self._model = Deberta(ENTAILMENT.file("model.safetensors"), device)
        self._device = device

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> list[Floats]:
        """Logits of contradiction, entailment and neither. Each text is a premise, a line break and a hypothesis."""
        encodings = self._tokenizer.encode_batch([tuple(text.split("\n")) for text in texts])
        return list(self._model(*_padded(encodings, self._device)).cpu().numpy())


class OrderJudge:
    def __init__(self, device: torch.device) -> None:
        self._tokenizer = _load_tokenizer(LANGUAGE)
        self._model = _load_model(LANGUAGE, transformers.GPT2Model, device)

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> list[Floats]:
        """For each word, the log of how much likelier it is to come next than a random one of the words still to come.

        The sum is the log likelihood ratio of "someone wrote these words in this order" to "they were shuffled".
        """
        prompts = [f". {text}" for text in texts]  # so that the first word is read as the start of a sentence
        encodings = self._tokenizer.encode_batch(prompts)
        states = _last_states(self._model, encodings)
        return [self._evidence(*row) for row in zip(prompts, encodings, states, strict=True)]

    def _evidence(self, text: str, encoding: Encoding, states: Tensor) -> Floats:
        # A word is known by its first token. The parts of "well-known" or "(so)" follow no space, and do not compete.
        starts = [start for start, _ in word_spans(text) if text[start - 1] == " "]
        positions = [position for position in map(encoding.char_to_token, starts) if position is not None]
        if not positions:
            return np.zeros(0, np.float32)
        ids = torch.tensor(encoding.ids, device=states.device)[positions]
        # The last layer's bias holds how common each word is (Kobayashi et al. 2023), which says nothing about order.
        places = states[[position - 1 for position in positions]] - self._model.ln_f.bias
        logits = places @ self._model.wte.weight[ids].T / _ORDER_TEMPERATURE  # places x words
        still_to_come = torch.ones_like(logits, dtype=torch.bool).triu()
        chosen = logits.masked_fill(~still_to_come, -torch.inf).softmax(dim=1).diagonal()
        ratios = _SURPRISE_SHARE + (1 - _SURPRISE_SHARE) * chosen * still_to_come.sum(dim=1)
        evidence: Floats = ratios.log().cpu().numpy()
        return evidence


class _QuickLinear(nn.Module):
    """Takes the place of a linear layer in a model of `transformers`."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self._linear = Linear(weight.detach().contiguous(), bias.detach())

    def forward(self, inputs: Tensor) -> Tensor:
        return self._linear(inputs)


def _load_tokenizer(model: PinnedModel) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(model.file("tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    tokenizer.encode_special_tokens = True  # "[SEP]" in a caption is text
    return tokenizer


def _load_model(model: PinnedModel, architecture: Any, device: torch.device) -> Any:
    logging: Any = transformers.logging  # not all of its functions are typed
    verbosity = logging.get_verbosity()
    had_bars = logging.is_progress_bar_enabled()
    logging.set_verbosity_error()  # it would list the weights that are not needed here
    logging.disable_progress_bar()
    try:
        network = architecture.from_pretrained(model.folder(), dtype=torch.float32, use_safetensors=True)
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
    network.to(device).eval()
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear):
            network.set_submodule(name, _QuickLinear(layer.weight, layer.bias))
        elif isinstance(layer, Conv1D):  # GPT-2's linear layer
            network.set_submodule(name, _QuickLinear(layer.weight.T, layer.bias))
    return network


def _padded(encodings: Sequence[Encoding], device: torch.device) -> tuple[Tensor, Tensor]:
    """Texts x tokens: the ids, and True where there is a token."""
    ids = nn.utils.rnn.pad_sequence([torch.tensor(encoding.ids) for encoding in encodings], batch_first=True)
    mask = torch.arange(ids.shape[1]) < torch.tensor([len(encoding) for encoding in encodings])[:, None]
    return ids.to(device), mask.to(device)


def _last_states(model: Any, encodings: Sequence[Encoding]) -> Tensor:
    ids, mask = _padded(encodings, model.device)
    states: Tensor = model(input_ids=ids, attention_mask=mask).last_hidden_state
    return states
