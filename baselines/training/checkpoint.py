"""All that an unfinished run needs to go on, in one file that is replaced whole."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import nn
from torch.optim import Optimizer

from ...benchmark.errors import InputError
from ...benchmark.files import replacing
from ..models.base import Tensors


@dataclass
class Progress:
    """The random state needs no saving: every step is seeded by these counts."""

    stage: int = 0
    epoch: int = 0
    step: int = 0  # within the epoch
    loss: float = 0  # the sum over those steps
    best: float | None = None  # the stage's best validation figure; higher is better
    best_epoch: int = 0
    history: list[dict[str, Any]] = field(default_factory=list)


def weights_of(model: nn.Module) -> Tensors:
    return {name: weight.detach().to("cpu", copy=True) for name, weight in model.named_parameters()}


@torch.no_grad()
def set_weights(model: nn.Module, weights: Tensors) -> None:
    parameters = dict(model.named_parameters())
    for name, weight in weights.items():
        parameters[name].copy_(weight)


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    run: dict[str, Any]  # the run's description

    def read_header(self) -> tuple[dict[str, Any], Progress]:
        """The description of the run that wrote the file, and how far it got."""
        try:
            with safe_open(self.path, "pt") as file:
                header = file.metadata()
            return json.loads(header["run"]), Progress(**json.loads(header["progress"]))
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{self.path} is damaged. Delete it to train from the start.") from error

    def save(self, progress: Progress, model: nn.Module, best: Tensors, optimiser: Optimizer) -> None:
        parts = {"weights": weights_of(model), "best": best, **optimiser.state_dict()["state"]}
        tensors = {f"{part}/{name}": value.cpu() for part, values in parts.items() for name, value in values.items()}
        with replacing(self.path) as partial:
            save_file(tensors, partial, {"run": json.dumps(self.run), "progress": json.dumps(asdict(progress))})

    def restore(self, model: nn.Module, optimiser: Optimizer) -> Tensors:
        """Set the weights and the optimiser's state, and return the best weights so far."""
        parts: dict[str, Tensors] = defaultdict(dict)
        for key, value in load_file(self.path).items():
            part, _, name = key.partition("/")
            parts[part][name] = value.clone()  # off the file, which is about to be replaced
        set_weights(model, parts.pop("weights"))
        best = parts.pop("best", {})
        optimiser.load_state_dict(optimiser.state_dict() | {"state": {int(n): state for n, state in parts.items()}})
        return best
