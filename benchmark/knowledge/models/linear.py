"""A frozen linear layer in each of the number formats that a pass can use. It is most of the extractor's time."""

import threading
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

Arithmetic = Literal["bfloat16", "float32", "float64"]


def state_type(arithmetic: Arithmetic) -> torch.dtype:
    """Only the products are rounded. Sums and norms cost little, and rounding them too would add to the error."""
    return torch.float64 if arithmetic == "float64" else torch.float32


class Linear:
    """On a processor, the weight is kept again in oneDNN's own layout. On AMD's, that is half as fast again as MKL."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight = weight  # outputs x inputs
        self._bias = bias
        self._can_pack = weight.is_cpu and bool(torch.cpu.get_capabilities().get("avx2"))
        self._copies: dict[torch.dtype, tuple[Tensor, Tensor]] = {}
        self._copying = threading.Lock()

    def __call__(self, inputs: Tensor, arithmetic: Arithmetic, *, gelu: bool = False) -> Tensor:
        """In bfloat16, the result is bfloat16 too."""
        inputs = inputs.to(getattr(torch, arithmetic))
        if arithmetic == "float64":  # so rare that no copy is kept
            outputs = functional.linear(inputs, self._weight.double(), self._bias.double())
        elif self._can_pack:
            return _packed_product(inputs, *self._parameters(inputs.dtype), gelu=gelu)
        else:
            outputs = functional.linear(inputs, *self._parameters(inputs.dtype))
        return functional.gelu(outputs) if gelu else outputs

    def _parameters(self, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
        with self._copying:
            if dtype not in self._copies:
                weight = self._weight.to(dtype)
                self._copies[dtype] = (_packed(weight) if self._can_pack else weight, self._bias.to(dtype))
            return self._copies[dtype]


def _packed(weight: Tensor) -> Tensor:
    packed: Tensor = torch.ops.mkldnn._reorder_linear_weight(weight, 1024)  # about the rows of a batch
    return packed


def _packed_product(inputs: Tensor, packed: Tensor, bias: Tensor, *, gelu: bool) -> Tensor:
    """With the operator that torch.compile uses, of which GELU can be a part."""
    if gelu:
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, packed, bias, "gelu", [], "none")
    else:
        outputs = torch.ops.mkldnn._linear_pointwise(inputs, packed, bias, "none", [], "")
    return outputs
