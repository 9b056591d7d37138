"""The entailment model's forward pass (He et al. 2021, section 3.1).

It is spelled out because `transformers` attends to all 512 relative positions, however short the text, and projects
them anew for each batch, which doubles the time for a caption. A test holds the two equal.
"""

import math
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from ...networks.linear import Linear

_WIDTH, _LAYERS, _HEADS = 384, 12, 6
_BUCKETS, _MAX_DISTANCE = 256, 511
_SCALE = math.sqrt(3 * _WIDTH / _HEADS)  # attention is a sum of three products


class Deberta:
    def __init__(self, weights_file: Path, device: torch.device) -> None:
        self._weights = load_file(weights_file, str(device))
        names = [name.removesuffix(".bias") for name in self._weights if name.endswith(".bias")]
        self._linears = {
            name: Linear(self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])
            for name in names
            if not name.endswith("LayerNorm")
        }
        positions = self._norm(self._weights["deberta.encoder.rel_embeddings.weight"], "deberta.encoder")
        self._position_queries = [self._heads(positions, layer, "query") for layer in range(_LAYERS)]
        self._position_keys = [self._heads(positions, layer, "key") for layer in range(_LAYERS)]

    def __call__(self, ids: Tensor, mask: Tensor) -> Tensor:
        """Texts x tokens -> texts x 3 logits. `mask` is True where there is a token."""
        states = self._norm(self._weights["deberta.embeddings.word_embeddings.weight"][ids], "deberta.embeddings")
        buckets = _relative_buckets(ids.shape[1]).to(ids.device)
        for layer in range(_LAYERS):
            prefix = f"deberta.encoder.layer.{layer}"
            attended = self._linears[f"{prefix}.attention.output.dense"](self._attend(states, mask, buckets, layer))
            states = self._norm(states + attended, f"{prefix}.attention.output")
            hidden = self._linears[f"{prefix}.intermediate.dense"](states, gelu=True)
            states = self._norm(states + self._linears[f"{prefix}.output.dense"](hidden), f"{prefix}.output")
        return self._linears["classifier"](self._linears["pooler.dense"](states[:, 0], gelu=True))

    def _attend(self, states: Tensor, mask: Tensor, buckets: Tensor, layer: int) -> Tensor:
        query, key, value = (self._heads(states, layer, name) for name in ("query", "key", "value"))
        used = slice(int(buckets[0, -1]), int(buckets[-1, 0]) + 1)
        index = (buckets - used.start).expand(len(states), _HEADS, -1, -1)
        content_to_position = (query @ self._position_keys[layer][:, used].mT).gather(-1, index)
        position_to_content = (key @ self._position_queries[layer][:, used].mT).gather(-1, index.mT).mT
        bias = ((content_to_position + position_to_content) / _SCALE).masked_fill(~mask[:, None, None, :], -torch.inf)
        attended = functional.scaled_dot_product_attention(query, key, value, bias, scale=1 / _SCALE)
        return attended.transpose(1, 2).flatten(2)

    def _heads(self, states: Tensor, layer: int, name: str) -> Tensor:
        """... x tokens x width -> ... x heads x tokens x width of a head."""
        projected = self._linears[f"deberta.encoder.layer.{layer}.attention.self.{name}_proj"](states)
        return torch.unflatten(projected, -1, (_HEADS, -1)).transpose(-3, -2)

    def _norm(self, states: Tensor, prefix: str) -> Tensor:
        weight, bias = (self._weights[f"{prefix}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, (_WIDTH,), weight, bias, eps=1e-7)


def _relative_buckets(length: int) -> Tensor:
    """Queries x keys: the row of the position table. Near tokens have a row each, and far ones share rows."""
    offsets = torch.arange(length)[:, None] - torch.arange(length)
    near = _BUCKETS // 2
    far = torch.log(offsets.abs().clamp(min=near) / near) / math.log(_MAX_DISTANCE / near) * (near - 1)
    buckets = torch.where(offsets.abs() <= near, offsets, (far.ceil().long() + near) * offsets.sign())
    return (buckets + _BUCKETS).clamp(0, 2 * _BUCKETS - 1)
