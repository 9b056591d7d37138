"""A frozen BERT (Devlin et al. 2019) or RoBERTa, as the extractor, fact_score and bert_score each have one.

Its few operations are spelled out here, so that a branch can start from any layer with its own adapters, and so that
scoring does not wait for `transformers` to import. A test holds it equal to that library's.
"""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from .linear import Linear, state_type

LINEARS = {  # each one's inputs and outputs, as multiples of the width
    "attention.self.query": (1, 1),
    "attention.self.key": (1, 1),
    "attention.self.value": (1, 1),
    "attention.output.dense": (1, 1),
    "intermediate.dense": (1, 4),
    "output.dense": (4, 1),
}


class Bert:
    def __init__(
        self,
        weights_file: Path,
        layers: int,
        device: torch.device,
        *,
        heads: int = 12,
        epsilon: float = 1e-12,
        first_position: int = 0,
    ) -> None:
        self.device = device
        self._heads = heads
        self._epsilon = epsilon
        self._first_position = first_position
        stored = load_file(weights_file, str(device))
        self._weights = {name.removeprefix("bert.").removeprefix("roberta."): weight for name, weight in stored.items()}
        self._linears = {
            (number, name): Linear(*self._parameters(f"encoder.layer.{number}.{name}", torch.float32))
            for number in range(layers)
            for name in LINEARS
        }

    def embed(self, ids: Tensor, dtype: torch.dtype) -> Tensor:
        """Sentences x pieces -> sentences x pieces x width."""
        wide = state_type(dtype)
        word, position, segment = (
            self._weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        summed = word[ids].to(wide) + position[self._first_position :][: ids.shape[1]].to(wide) + segment[0].to(wide)
        return self._norm(summed, "embeddings")

    def run(
        self, states: Tensor, mask: Tensor, dtype: torch.dtype, layers: range, adapters: nn.ModuleDict | None = None
    ) -> Tensor:
        """Pass sentences x pieces x width through some layers. `mask` is True where there is a piece."""
        for number in layers:
            states = self._layer(states, mask, dtype, number, adapters)
        return states

    def _layer(
        self, states: Tensor, mask: Tensor, dtype: torch.dtype, number: int, adapters: nn.ModuleDict | None
    ) -> Tensor:
        prefix = f"encoder.layer.{number}"
        wide = states.dtype

        def linear(inputs: Tensor, name: str, *, gelu: bool = False) -> Tensor:
            if adapters is None:
                return self._linears[number, name](inputs, dtype, gelu=gelu)
            outputs: Tensor = self._linears[number, name](inputs, dtype)
            outputs = outputs + adapters[adapter_name(number, name)](inputs.to(wide))
            return functional.gelu(outputs) if gelu else outputs

        query, key, value = (
            torch.unflatten(linear(states, f"attention.self.{name}").to(wide), -1, (self._heads, -1)).transpose(1, 2)
            for name in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
        mixed = linear(attended.transpose(1, 2).flatten(2), "attention.output.dense")
        states = self._norm(states + mixed, f"{prefix}.attention.output")
        fed = linear(linear(states, "intermediate.dense", gelu=True), "output.dense")
        return self._norm(states + fed, f"{prefix}.output")

    def _norm(self, states: Tensor, prefix: str) -> Tensor:
        scale, shift = self._parameters(f"{prefix}.LayerNorm", states.dtype)
        return functional.layer_norm(states, scale.shape, scale, shift, eps=self._epsilon)

    def _parameters(self, prefix: str, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
        return self._weights[f"{prefix}.weight"].to(dtype), self._weights[f"{prefix}.bias"].to(dtype)


def adapter_name(layer: int, linear: str) -> str:
    return f"{layer}_{linear.replace('.', '_')}"
