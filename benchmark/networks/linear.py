"""A frozen linear layer in each of the dtypes that a pass can use. It is most of an encoder's time."""

from functools import cached_property

import torch
from torch import Tensor
from torch.nn import functional


def state_type(dtype: torch.dtype) -> torch.dtype:
    """Only the products are rounded. Sums and norms cost little, and rounding them too would add to the error."""
    return torch.promote_types(dtype, torch.float32)


def _prefers_onednn() -> bool:
    """Torch's default, MKL, leaves AVX-512 unused on AMD's processors. Without AVX-512, MKL is the quicker."""
    return torch.backends.cpu.get_cpu_capability() == "AVX512" and bool(torch.backends.mkldnn.is_available())  # type: ignore[no-untyped-call]


class Linear:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight = weight  # outputs x inputs
        self._bias = bias
        self._uses_onednn = weight.is_cpu and _prefers_onednn()

    def __call__(self, inputs: Tensor, dtype: torch.dtype = torch.float32, *, gelu: bool = False) -> Tensor:
        """The result has that dtype too."""
        inputs = inputs.to(dtype)
        if dtype == torch.float32 and self._uses_onednn and not inputs.requires_grad:
            outputs = functional.linear(inputs.contiguous().to_mkldnn(), self._weight, self._bias).to_dense()
        else:
            weight = self._in_bfloat16 if dtype == torch.bfloat16 else self._weight.to(dtype)
            outputs = functional.linear(inputs, weight, self._bias.to(dtype))
        return functional.gelu(outputs) if gelu else outputs

    @cached_property
    def _in_bfloat16(self) -> Tensor:
        return self._weight.bfloat16()
