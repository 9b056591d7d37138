"""A frozen linear layer in each of the number formats that a pass can use. It is most of the extractor's time."""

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
    def __init__(self, weight: Tensor, bias: Tensor, *, pack_float32: bool = False) -> None:
        """`pack_float32` keeps a second copy of the weight, in oneDNN's own layout: more memory, less time."""
        self._weight = weight  # outputs x inputs
        self._bias = bias
        self._pack_float32 = pack_float32 and weight.is_cpu and bool(torch.cpu.get_capabilities().get("avx2"))

    def __call__(self, inputs: Tensor, arithmetic: Arithmetic, *, gelu: bool = False) -> Tensor:
        """In bfloat16, the result is bfloat16 too."""
        if arithmetic == "bfloat16" and inputs.is_cpu:
            return _packed_product(inputs.bfloat16(), *self._in_bfloat16, gelu=gelu)
        if arithmetic == "float32" and self._pack_float32:
            return _packed_product(inputs, self._packed_float32, self._bias, gelu=gelu)
        if arithmetic == "bfloat16":
            outputs = functional.linear(inputs.bfloat16(), *self._in_bfloat16)
        elif arithmetic == "float32" and inputs.is_cpu:  # on a GPU, a convolution would be rounded to TF32
            outputs = self._convolution(inputs)
        else:
            outputs = functional.linear(inputs, self._weight.to(inputs.dtype), self._bias.to(inputs.dtype))
        return functional.gelu(outputs) if gelu else outputs

    def _convolution(self, inputs: Tensor) -> Tensor:
        """A 1 x 1 convolution goes to oneDNN, which on AMD processors is nearly twice as fast as MKL's product."""
        image = inputs.reshape(1, -1, 1, inputs.shape[-1]).permute(0, 3, 1, 2)
        outputs = functional.conv2d(image, self._weight[:, :, None, None], self._bias)
        return outputs.permute(0, 2, 3, 1).reshape(*inputs.shape[:-1], -1)

    @cached_property
    def _in_bfloat16(self) -> tuple[Tensor, Tensor]:
        weight = self._weight.bfloat16()
        return _packed(weight) if weight.is_cpu else weight, self._bias.bfloat16()

    @cached_property
    def _packed_float32(self) -> Tensor:
        return _packed(self._weight)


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
