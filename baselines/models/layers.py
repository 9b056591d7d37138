"""The layers that the papers' models share. None lets padding reach a result."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

_MIN_STD_SHARE = 0.1  # of the mean deviation: a dimension that hardly varies in training must not explode later


class Standardiser(nn.Module):
    """Centres and scales each dimension of the features. Until it is fitted, it changes nothing.

    A network's features share a large mean and differ little between videos, so that a model which reads them as they
    are learns one caption for all. Normalising each frame by itself does not remove that mean.
    """

    mean: Tensor
    std: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("std", torch.ones(size))

    def fit(self, videos: Iterable[Tensor]) -> None:
        """The last axis of each video is the dimensions."""
        count = 0
        total = torch.zeros(len(self.mean), dtype=torch.float64)
        squares = torch.zeros_like(total)
        for video in videos:
            vectors = video.flatten(0, -2).double()
            count += len(vectors)
            total += vectors.sum(0)
            squares += vectors.square().sum(0)
        mean = total / count
        std = (squares / count - mean.square()).clamp(min=0).sqrt()
        self.mean.copy_(mean)
        if std.any():
            self.std.copy_(std.clamp(min=_MIN_STD_SHARE * float(std.mean())))

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.mean).div_(self.std)


class BiLSTM(nn.Module):
    """Two LSTMs over padded rows, one of them reversed. Packed sequences would miss the fused CPU kernel."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.forward_lstm = nn.LSTM(inputs, hidden, batch_first=True)
        self.backward_lstm = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        """B x steps x inputs to B x steps x 2 hidden."""
        steps = torch.arange(rows.shape[1], device=rows.device)
        mirror = torch.where(steps < lengths[:, None], lengths[:, None] - 1 - steps, steps)[..., None]
        with torch.autocast(rows.device.type, enabled=False):  # rounding errors would add up over hundreds of steps
            rows = rows.float()
            backward, _ = self.backward_lstm(rows.gather(1, mirror.expand_as(rows)))
            forward, _ = self.forward_lstm(rows)
            return torch.cat([forward, backward.gather(1, mirror.expand_as(backward))], -1)


class Cell(nn.Module):
    """An LSTM cell that also gives its output gate, which KaVD needs."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.gates = nn.Linear(inputs + hidden, 4 * hidden)

    def forward(self, inputs: list[Tensor], state: Tensor, cell: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The new state, memory cell and output gate, each B x hidden."""
        gates = self.gates(torch.cat([*inputs, state], -1)).float()
        input_gate, forget_gate, output_gate, candidate = gates.chunk(4, -1)
        cell = forget_gate.sigmoid() * cell + input_gate.sigmoid() * candidate.tanh()
        output_gate = output_gate.sigmoid()
        return output_gate * cell.tanh(), cell, output_gate


class Attention(nn.Module):
    """Bahdanau's: softmax of u . tanh(W_h h_i + W_s s + w_c c_i + b), with the coverage term optional."""

    def __init__(self, values: int, query: int, size: int, *, coverage: bool = False) -> None:
        super().__init__()
        self.keys = nn.Linear(values, size)  # W_h h_i + b is the same at every step, so the caller works it out once
        self.query = nn.Linear(query, size, bias=False)
        self.score = nn.Linear(size, 1, bias=False)
        if coverage:
            self.coverage = nn.Parameter(torch.zeros(size))

    def forward(
        self, values: Tensor, keys: Tensor, mask: Tensor, query: Tensor, coverage: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The weighted sum (B x values) and the weights (B x I). Both are 0 for a row that is all padding."""
        energy = keys + self.query(query)[:, None]
        if coverage is not None:
            energy = energy.addcmul(coverage[..., None], self.coverage)
        scores = self.score(energy.tanh_()).squeeze(-1).float()
        weights = scores.masked_fill(~mask, -1e9).softmax(-1) * mask
        return torch.bmm(weights[:, None], values).squeeze(1), weights
