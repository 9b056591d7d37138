"""The tokens of texts, as roberta-large's 17th layer has them."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ...hardware import choose_device
from ...networks.batches import batches_by_size, map_batches
from ...networks.bert import Bert
from ...networks.precision import full_precision
from .model import ROBERTA, Encoded

LAYERS = 17

_MAX_TOKENS = 512
_START_AND_END = (0, 2)


def encode(texts: Sequence[str]) -> list[Encoded]:
    tokens = [encoding.ids for encoding in _tokenizer().encode_batch(list(map(_as_read, texts)))]
    with full_precision():
        network = _network(choose_device())

        def run(places: list[int]) -> list[Encoded]:
            ids = pad_sequence([torch.tensor(tokens[place]) for place in places], batch_first=True).to(network.device)
            lengths = torch.tensor([len(tokens[place]) for place in places])
            mask = (torch.arange(ids.shape[1]) < lengths[:, None]).to(network.device)
            states = network.run(network.embed(ids, torch.float32), mask, torch.float32, range(LAYERS))
            vectors = functional.normalize(states, dim=-1).cpu().numpy()
            return [
                Encoded(rows[: len(tokens[place])].copy(), ~np.isin(tokens[place], _START_AND_END))
                for place, rows in zip(places, vectors, strict=True)
            ]

        by_size = sorted((len(ids), place) for place, ids in enumerate(tokens))
        batches = list(batches_by_size(by_size, network.device))
        found: dict[int, Encoded] = {}
        for places, results in zip(batches, map_batches(run, batches, network.device), strict=True):
            found.update(zip(places, results, strict=True))
    return [found[place] for place in range(len(texts))]


def _as_read(text: str) -> str:
    """The package asks for a space before the first word. Transformers 4 adds it, and transformers 5 does not."""
    bare = text.strip().encode(errors="replace").decode()  # half an emoji is no text to the tokenizer
    return f" {bare}" if bare else ""


@cache
def _tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(ROBERTA.file("tokenizer.json")))
    tokenizer.enable_truncation(_MAX_TOKENS)
    return tokenizer


@cache
def _network(device: torch.device) -> Bert:
    return Bert(ROBERTA.file("model.safetensors"), LAYERS, device, heads=16, epsilon=1e-5, first_position=2)
