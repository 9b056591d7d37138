"""The frozen BERT that tags names, and on which the first event network rests.

Its few operations are spelled out here, so that a branch can start from any layer with its own adapters, and so that
scoring does not wait for `transformers` to import. A test holds it equal to that library's.
"""

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from ...networks.linear import Arithmetic, Linear, state_type
from .downloads import BERT

TAGS = ("O", "B-MISC", "I-MISC", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC")
WIDTH = 768
LAYERS = 12
_HEADS = 12
LINEARS = {
    "attention.self.query": (WIDTH, WIDTH),
    "attention.self.key": (WIDTH, WIDTH),
    "attention.self.value": (WIDTH, WIDTH),
    "attention.output.dense": (WIDTH, WIDTH),
    "intermediate.dense": (WIDTH, 4 * WIDTH),
    "output.dense": (4 * WIDTH, WIDTH),
}


class Bert:
    def __init__(self, device: torch.device) -> None:
        self.device = device
        self._weights = load_file(BERT.file("model.safetensors"), str(device))
        self._linears = {
            (number, name): Linear(*self._parameters(f"bert.encoder.layer.{number}.{name}", torch.float32))
            for number in range(LAYERS)
            for name in LINEARS
        }

    def embed(self, ids: Tensor, arithmetic: Arithmetic) -> Tensor:
        """Sentences x pieces -> sentences x pieces x WIDTH."""
        dtype = state_type(arithmetic)
        word, position, segment = (
            self._weights[f"bert.embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        summed = word[ids].to(dtype) + position[: ids.shape[1]].to(dtype) + segment[0].to(dtype)
        return self._norm(summed, "bert.embeddings")

    def run(
        self, states: Tensor, mask: Tensor, arithmetic: Arithmetic, layers: range, adapters: nn.ModuleDict | None = None
    ) -> Tensor:
        """Pass sentences x pieces x WIDTH through some layers. `mask` is True where there is a piece."""
        for number in layers:
            states = self._layer(states, mask, arithmetic, number, adapters)
        return states

    def tag(self, states: Tensor) -> Tensor:
        """The last layer's states to logits over TAGS."""
        return functional.linear(states, *self._parameters("classifier", states.dtype))

    def _layer(
        self, states: Tensor, mask: Tensor, arithmetic: Arithmetic, number: int, adapters: nn.ModuleDict | None
    ) -> Tensor:
        prefix = f"bert.encoder.layer.{number}"
        dtype = states.dtype

        def linear(inputs: Tensor, name: str, *, gelu: bool = False) -> Tensor:
            if adapters is None:
                return self._linears[number, name](inputs, arithmetic, gelu=gelu)
            outputs: Tensor = self._linears[number, name](inputs, arithmetic)
            outputs = outputs + adapters[adapter_name(number, name)](inputs.to(dtype))
            return functional.gelu(outputs) if gelu else outputs

        query, key, value = (
            torch.unflatten(linear(states, f"attention.self.{name}").to(dtype), -1, (_HEADS, -1)).transpose(1, 2)
            for name in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
        mixed = linear(attended.transpose(1, 2).flatten(2), "attention.output.dense")
        states = self._norm(states + mixed, f"{prefix}.attention.output")
        fed = linear(linear(states, "intermediate.dense", gelu=True), "output.dense")
        return self._norm(states + fed, f"{prefix}.output")

    def _norm(self, states: Tensor, prefix: str) -> Tensor:
        scale, shift = self._parameters(f"{prefix}.LayerNorm", states.dtype)
        return functional.layer_norm(states, (WIDTH,), scale, shift, eps=1e-12)

    def _parameters(self, prefix: str, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
        return self._weights[f"{prefix}.weight"].to(dtype), self._weights[f"{prefix}.bias"].to(dtype)


def adapter_name(layer: int, linear: str) -> str:
    return f"{layer}_{linear.replace('.', '_')}"
