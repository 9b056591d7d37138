"""A frozen linear layer in each of the number formats that a pass can use. It is most of an encoder's time."""

from functools import cached_property
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

Arithmetic = Literal["bfloat16", "float32", "float64"]


def state_type(arithmetic: Arithmetic) -> torch.dtype:
    """Only the products are rounded. Sums and norms cost little, and rounding them too would add to the error."""
    return torch.float64 if arithmetic == "float64" else torch.float32


class Linear:
    """On a processor the product goes to oneDNN, which on AMD's is half as fast again as torch's default, MKL."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight = weight  # outputs x inputs
        self._bias = bias
        self._uses_onednn = weight.is_cpu and bool(torch.cpu.get_capabilities().get("avx2"))

    def __call__(self, inputs: Tensor, arithmetic: Arithmetic = "float32", *, gelu: bool = False) -> Tensor:
        """In bfloat16, the result is bfloat16 too."""
        dtype = getattr(torch, arithmetic)
        weight = self._in_bfloat16 if arithmetic == "bfloat16" else self._weight.to(dtype)
        if self._uses_onednn and arithmetic != "float64":
            return _onednn_product(inputs.to(dtype), weight, self._bias.to(dtype), gelu=gelu)
        outputs = functional.linear(inputs.to(dtype), weight, self._bias.to(dtype))
        return functional.gelu(outputs) if gelu else outputs

    @cached_property
    def _in_bfloat16(self) -> Tensor:
        """This is a copy anyway, so it takes oneDNN's own layout, for about the rows of a batch."""
        weight = self._weight.bfloat16()
        return torch.ops.mkldnn._reorder_linear_weight(weight, 1024) if self._uses_onednn else weight


def _onednn_product(inputs: Tensor, weight: Tensor, bias: Tensor, *, gelu: bool) -> Tensor:
    """With the operator that torch.compile uses, of which GELU can be a part."""
    if gelu:
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "gelu", [], "none")
    else:
        outputs = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return outputs
