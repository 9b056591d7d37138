"""DeBERTa v3's layers (He et al. 2021), frozen, each with low-rank adapters (Hu et al. 2022).

They are spelled out, as BERT's are, and a test holds them equal to those of `transformers`.
"""

import math
from collections.abc import Mapping
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...networks.linear import Linear, state_type

WIDTH = 768
_HEADS = 12
_SCALE = math.sqrt(3 * WIDTH / _HEADS)  # a score is the sum of three products
_RANK = 16
_DROPOUT = 0.1
_EPSILON = 1e-7
_NO_DISTANCE = 256  # the row of the table of relative positions that stands for a piece itself
_FURTHEST = 128  # pieces; DeBERTa tells greater distances apart only roughly, and here not at all

Weights = Mapping[str, Tensor]


class AdaptedLinear(nn.Module):
    """One or more of the encoder's linear layers side by side. Only the adapter is a parameter, and is saved."""

    def __init__(self, weights: Weights, *names: str) -> None:
        super().__init__()
        self._parts = [weights[f"{name}.weight"] for name in names]
        self._bias = torch.cat([weights[f"{name}.bias"] for name in names])
        inputs = self._parts[0].shape[1]
        self.down = nn.Parameter(torch.empty(_RANK, inputs).uniform_(-(inputs**-0.5), inputs**-0.5))
        self.up = nn.Parameter(torch.zeros(len(self._bias), _RANK))
        self._merged: Linear | None = None

    def train(self, mode: bool = True) -> Self:
        self._merged = None
        return super().train(mode)

    def forward(self, inputs: Tensor, dtype: torch.dtype, *, gelu: bool = False) -> Tensor:
        if self.training:
            adapted = functional.linear(functional.linear(inputs, self.down), self.up)
            outputs = functional.linear(inputs, torch.cat(self._parts), self._bias) + adapted
            return functional.gelu(outputs) if gelu else outputs
        if self._merged is None:  # added to the weight, the adapter costs nothing
            weight = torch.cat(self._parts).addmm_(self.up.detach(), self.down.detach())
            self._merged = Linear(weight, self._bias)
        return self._merged(inputs, dtype, gelu=gelu)


class Layer(nn.Module):
    def __init__(self, weights: Weights, number: int) -> None:
        super().__init__()
        self._weights = weights
        self._prefix = prefix = f"deberta.encoder.layer.{number}"
        query, key, value = (f"{prefix}.attention.self.{name}_proj" for name in ("query", "key", "value"))
        self.attention_in = AdaptedLinear(weights, query, key, value)
        self.attention_out = AdaptedLinear(weights, f"{prefix}.attention.output.dense")
        self.feed_in = AdaptedLinear(weights, f"{prefix}.intermediate.dense")
        self.feed_out = AdaptedLinear(weights, f"{prefix}.output.dense")
        table = weights["deberta.encoder.rel_embeddings.weight"]
        distances = _norm(table[_NO_DISTANCE - _FURTHEST : _NO_DISTANCE + _FURTHEST + 1], weights, "deberta.encoder")
        self._distance_queries, self._distance_keys = (
            _by_head(functional.linear(distances, weights[f"{name}.weight"], weights[f"{name}.bias"]))
            for name in (query, key)
        )

    def forward(self, states: Tensor, mask: Tensor, dtype: torch.dtype) -> Tensor:
        """Sentences x pieces x WIDTH, to the same. `mask` is True where there is a piece."""
        attended = self._attend(self.attention_in(states, dtype).to(states.dtype), mask)
        states = self._add_and_norm(states, self.attention_out(attended, dtype), "attention.output")
        fed = self.feed_out(self.feed_in(states, dtype, gelu=True), dtype)
        return self._add_and_norm(states, fed, "output")

    def _attend(self, projected: Tensor, mask: Tensor) -> Tensor:
        """Disentangled attention (section 3.1): content to content, content to distance, and distance to content."""
        queries, keys, values = map(_by_head, projected.chunk(3, -1))
        sentences, length = mask.shape
        reach = min(length - 1, _FURTHEST)
        used = slice(_FURTHEST - reach, _FURTHEST + reach + 1)
        places = torch.arange(length, device=mask.device)
        distance = ((places[:, None] - places).clamp(-reach, reach) + reach).expand(sentences, _HEADS, -1, -1)
        to_distance = torch.einsum("bhid,hrd->bhir", queries, self._distance_keys[:, used].to(keys.dtype))
        from_distance = torch.einsum("bhjd,hrd->bhrj", keys, self._distance_queries[:, used].to(keys.dtype))
        by_distance = (to_distance.gather(-1, distance) + from_distance.gather(-2, distance)) / _SCALE
        attended = functional.scaled_dot_product_attention(
            queries,
            keys,
            values,
            attn_mask=by_distance.masked_fill(~mask[:, None, None], -math.inf),
            dropout_p=_DROPOUT if self.training else 0,
            scale=1 / _SCALE,
        )
        return attended.transpose(1, 2).flatten(2)

    def _add_and_norm(self, states: Tensor, change: Tensor, name: str) -> Tensor:
        change = functional.dropout(change, _DROPOUT, self.training)
        return _norm(states + change, self._weights, f"{self._prefix}.{name}")


def embed(ids: Tensor, weights: Weights, dtype: torch.dtype) -> Tensor:
    """Sentences x pieces -> sentences x pieces x WIDTH."""
    vectors = weights["deberta.embeddings.word_embeddings.weight"][ids].to(state_type(dtype))
    return _norm(vectors, weights, "deberta.embeddings")


def _norm(states: Tensor, weights: Weights, prefix: str) -> Tensor:
    scale, shift = (weights[f"{prefix}.LayerNorm.{name}"].to(states.dtype) for name in ("weight", "bias"))
    return functional.layer_norm(states, (WIDTH,), scale, shift, _EPSILON)


def _by_head(states: Tensor) -> Tensor:
    """... x places x WIDTH -> ... x heads x places x a head's share of WIDTH."""
    return torch.unflatten(states, -1, (_HEADS, -1)).transpose(-3, -2)
