"""A frozen linear layer that is quick on any processor."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Linear(nn.Module):
    """On a processor the product goes to oneDNN, which on AMD's is about twice as fast as torch's default, MKL."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        weight = weight.detach().contiguous()  # outputs x inputs
        has_onednn = weight.is_cpu and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
        self._weight = weight.to_mkldnn() if has_onednn else weight
        self._bias = bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        if self._weight.is_mkldnn:
            return functional.linear(inputs.contiguous().to_mkldnn(), self._weight, self._bias).to_dense()
        return functional.linear(inputs, self._weight, self._bias)
