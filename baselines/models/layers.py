"""The layers that the papers' models share. None lets padding reach a result."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Two LSTMs over padded rows, one of them reversed. Packed sequences would miss the fused CPU kernel."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward, self.back = nn.LSTM(inputs, hidden, batch_first=True), nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        """B x steps x inputs to B x steps x 2 hidden."""
        steps = torch.arange(rows.shape[1], device=rows.device)
        mirror = torch.where(steps < lengths[:, None], lengths[:, None] - 1 - steps, steps)[..., None]
        with torch.autocast(rows.device.type, enabled=False):  # rounding errors would add up over hundreds of steps
            rows = rows.float()
            back = self.back(rows.gather(1, mirror.expand_as(rows)))[0]
            return torch.cat([self.onward(rows)[0], back.gather(1, mirror.expand_as(back))], -1)


class Cell(nn.Module):
    """An LSTM cell that also gives its output gate, which KaVD needs."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.gates = nn.Linear(inputs + hidden, 4 * hidden)

    def forward(self, inputs: list[Tensor], state: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The new state, memory cell and output gate, each B x hidden."""
        write, keep, output, new = self.gates(torch.cat([*inputs, state], -1)).float().chunk(4, -1)
        memory, output = keep.sigmoid() * memory + write.sigmoid() * new.tanh(), output.sigmoid()
        return output * memory.tanh(), memory, output


class Attention(nn.Module):
    """Bahdanau's: softmax of u . tanh(W_h h_i + W_s s + w_c c_i + b), with the coverage term optional."""

    def __init__(self, values: int, query: int, size: int, *, coverage: bool = False) -> None:
        super().__init__()
        self.keys = nn.Linear(values, size)  # W_h h_i + b is the same at every step, so the caller works it out once
        self.query, self.score = nn.Linear(query, size, bias=False), nn.Linear(size, 1, bias=False)
        if coverage:
            self.coverage = nn.Parameter(torch.zeros(size))

    def forward(
        self, values: Tensor, keys: Tensor, present: Tensor, query: Tensor, coverage: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The weighted sum (B x values) and the weights (B x I). Both are 0 for a row with nothing present."""
        energy = keys + self.query(query)[:, None]
        if coverage is not None:
            energy = energy.addcmul(coverage[..., None], self.coverage)
        scores = self.score(energy.tanh_()).squeeze(-1).float()
        weights = scores.masked_fill(~present, -1e9).softmax(-1) * present
        return torch.bmm(weights[:, None], values).squeeze(1), weights
