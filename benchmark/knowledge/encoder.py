"""The frozen encoder, `dslim/bert-base-NER-uncased`, which also tags names.

Its few operations are spelled out here, so that a branch can start from any layer with its own adapters, and so that
scoring does not wait for `transformers` to import. A test holds it equal to that library's.
"""

import os
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers.models import WordPiece
from torch import Tensor, nn
from torch.nn import functional

from ..errors import InputError
from ..files import file_hash

MODEL = "dslim/bert-base-NER-uncased"
_SHA256 = {
    "model.safetensors": "cb4581a5ae49cdb280c0cc111dd4f5ecb282526a3fe20fa2572827fc223a6e93",
    "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
}
_REVISION = "301540b48433e31000058882c971ddd7bc726547"

TAGS = ("O", "B-MISC", "I-MISC", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC")
WIDTH, LAYERS, _HEADS = 768, 12, 12
LINEARS = {
    "attention.self.query": (WIDTH, WIDTH),
    "attention.self.key": (WIDTH, WIDTH),
    "attention.self.value": (WIDTH, WIDTH),
    "attention.output.dense": (WIDTH, WIDTH),
    "intermediate.dense": (WIDTH, 4 * WIDTH),
    "output.dense": (4 * WIDTH, WIDTH),
}
_START, _END = 101, 102
_PIECES_A_WORD = 5  # so that the longest sentence fits the encoder's 512 positions


class Encoder:
    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.weights = load_file(_checked_file("model.safetensors"), str(device))
        self._pieces = lru_cache(1 << 17)(WordPiece.from_file(str(_checked_file("vocab.txt"))).tokenize)

    def pieces(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """A sentence's word pieces, and where each word's first one is."""
        ids, firsts = [_START], []
        for word in words:
            firsts.append(len(ids))
            ids += [piece.id for piece in self._pieces(word)[:_PIECES_A_WORD]]
        return [*ids, _END], firsts

    def embed(self, ids: Tensor, dtype: torch.dtype) -> Tensor:
        """sentences x pieces -> sentences x pieces x WIDTH."""
        word, position, segment = (
            self.weights[f"bert.embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        summed = word[ids].to(dtype) + position[: ids.shape[1]].to(dtype) + segment[0].to(dtype)
        return self._norm(summed, "bert.embeddings")

    def run(self, states: Tensor, mask: Tensor, layers: range, adapters: nn.ModuleDict | None = None) -> Tensor:
        """Pass sentences x pieces x WIDTH through some layers. `mask` is True where there is a piece."""
        for number in layers:
            states = self._layer(states, mask, number, adapters)
        return states

    def tag(self, states: Tensor) -> Tensor:
        """The last layer's states to logits over TAGS."""
        return functional.linear(states, *self._parameters("classifier", states))

    def _layer(self, states: Tensor, mask: Tensor, number: int, adapters: nn.ModuleDict | None) -> Tensor:
        prefix = f"bert.encoder.layer.{number}"

        def linear(inputs: Tensor, name: str) -> Tensor:
            outputs = _linear(inputs, *self._parameters(f"{prefix}.{name}", inputs))
            return outputs if adapters is None else outputs + adapters[adapter_name(number, name)](inputs)

        def dropped(inputs: Tensor) -> Tensor:
            return functional.dropout(inputs, 0.1, adapters is not None and adapters.training)

        query, key, value = (
            torch.unflatten(linear(states, f"attention.self.{name}"), -1, (_HEADS, -1)).transpose(1, 2)
            for name in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
        mixed = linear(attended.transpose(1, 2).flatten(2), "attention.output.dense")
        states = self._norm(states + dropped(mixed), f"{prefix}.attention.output")
        fed = linear(functional.gelu(linear(states, "intermediate.dense")), "output.dense")
        return self._norm(states + dropped(fed), f"{prefix}.output")

    def _norm(self, states: Tensor, prefix: str) -> Tensor:
        return functional.layer_norm(states, (WIDTH,), *self._parameters(f"{prefix}.LayerNorm", states), eps=1e-12)

    def _parameters(self, prefix: str, like: Tensor) -> tuple[Tensor, Tensor]:
        return self.weights[f"{prefix}.weight"].to(like.dtype), self.weights[f"{prefix}.bias"].to(like.dtype)


def _linear(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    if inputs.dtype != torch.float32 or inputs.is_cuda:  # where a convolution would be rounded to TF32
        return functional.linear(inputs, weight, bias)
    # As a 1 x 1 convolution it goes to oneDNN, which on AMD processors is nearly twice as fast as MKL's product.
    image = inputs.reshape(1, -1, 1, inputs.shape[-1]).permute(0, 3, 1, 2)
    outputs = functional.conv2d(image, weight[:, :, None, None], bias)
    return outputs.permute(0, 2, 3, 1).reshape(*inputs.shape[:-1], -1)


def adapter_name(layer: int, linear: str) -> str:
    return f"{layer}_{linear.replace('.', '_')}"


@cache
def _checked_file(name: str) -> Path:
    folder = os.environ.get("CTXCAP_ENCODER")
    path = Path(folder, name) if folder else _download(name)
    if not path.is_file() or file_hash(path) != _SHA256[name]:
        raise InputError(
            f"{path} is missing or is not the {name} of {MODEL} that the scores are defined by: its SHA-256 should "
            f"be {_SHA256[name]}. Delete it and download it again."
        )
    return path


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(MODEL, name, revision=_REVISION))  # once cached, a commit needs no network
    except Exception as error:  # the Hub's client raises its HTTP library's errors too
        raise InputError(
            f"The extractor's encoder, {MODEL} (440 MB), could not be downloaded: {error}\n"
            f"Try again, or put its {' and '.join(_SHA256)} in a folder and set CTXCAP_ENCODER to that."
        ) from error
