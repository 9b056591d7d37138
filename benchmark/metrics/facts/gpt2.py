"""The language model's forward pass (Radford et al. 2019). A test holds it equal to that of `transformers`."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from ...networks.linear import Linear

_WIDTH, _LAYERS, _HEADS = 768, 6, 12
_LINEARS = ("attn.c_attn", "attn.c_proj", "mlp.c_fc", "mlp.c_proj")


class Gpt2:
    def __init__(self, weights_file: Path, device: torch.device) -> None:
        stored = load_file(weights_file, str(device))
        self.weights = {name.removeprefix("transformer."): weight for name, weight in stored.items()}
        names = [f"h.{layer}.{linear}" for layer in range(_LAYERS) for linear in _LINEARS]
        self._linears = {
            name: Linear(self.weights[f"{name}.weight"].T.contiguous(), self.weights[f"{name}.bias"]) for name in names
        }

    def __call__(self, ids: Tensor) -> Tensor:
        """Texts x tokens -> texts x tokens x width. No token sees those after it, so padding needs no mask."""
        states = self.weights["wte.weight"][ids] + self.weights["wpe.weight"][: ids.shape[1]]
        for layer in range(_LAYERS):
            attention_in, attention_out, feed_in, feed_out = (self._linears[f"h.{layer}.{name}"] for name in _LINEARS)
            projected = attention_in(self._norm(states, f"h.{layer}.ln_1"))
            query, key, value = torch.unflatten(projected, -1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
            attended = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
            states = states + attention_out(attended.transpose(1, 2).flatten(2))
            hidden = functional.gelu(feed_in(self._norm(states, f"h.{layer}.ln_2")), approximate="tanh")
            states = states + feed_out(hidden)
        return self._norm(states, "ln_f")

    def _norm(self, states: Tensor, prefix: str) -> Tensor:
        return functional.layer_norm(
            states, (_WIDTH,), self.weights[f"{prefix}.weight"], self.weights[f"{prefix}.bias"]
        )
