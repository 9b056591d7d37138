"""All that an unfinished run needs to go on, in one file that is replaced whole."""

import hashlib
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
from ..models.base import Captioner, Tensors
from ..runs.description import FORMAT_VERSION, Description, description_from


@dataclass
class Progress:
    """The random state needs no saving: every step is seeded by these counts."""

    stage: int = 0
    epoch: int = 0
    step: int = 0  # within the epoch
    loss: float = 0  # the sum over those steps
    best: float | None = None  # the stage's best validation figure; higher is better
    best_epoch: int = 0
    collapsed_epoch: int = 0  # the last one whose validation captions were nearly all alike
    history: list[dict[str, Any]] = field(default_factory=list)

    @property
    def epochs_without_gain(self) -> int:
        """A model first learns one caption for all rows, and can stay there for many epochs. Those don't count."""
        return self.epoch - max(self.best_epoch, self.collapsed_epoch)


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
    run: Description

    def save(self, progress: Progress, model: nn.Module, best: Tensors, optimiser: Optimizer) -> None:
        parts = {"weights": weights_of(model), "best": best, **optimiser.state_dict()["state"]}
        tensors = {f"{part}/{name}": value.cpu() for part, values in parts.items() for name, value in values.items()}
        header = {
            "format_version": str(FORMAT_VERSION),
            "run": json.dumps(self.run.as_json()),
            "progress": json.dumps(asdict(progress)),
            "sha256": _hash(tensors),
        }
        with replacing(self.path) as partial:
            save_file(tensors, partial, header)

    def restore(self, model: Captioner, optimiser: Optimizer) -> Tensors:
        """Set the weights and the optimiser's state, and return the best weights so far."""
        parts: dict[str, Tensors] = defaultdict(dict)
        for key, value in load_file(self.path).items():
            part, _, name = key.partition("/")
            parts[part][name] = value.clone()  # off the file, which is about to be replaced
        set_weights(model, model.with_current_names(parts.pop("weights")))
        best = model.with_current_names(parts.pop("best", {}))
        optimiser.load_state_dict(optimiser.state_dict() | {"state": {int(n): state for n, state in parts.items()}})
        return best


def read_header(path: Path) -> tuple[Description, Progress]:
    """The description of the run that wrote a checkpoint, and how far it got."""
    try:
        with safe_open(path, "pt") as file:
            header = file.metadata()
        description = description_from(json.loads(header["run"]), int(header.get("format_version", 1)))
        return description, Progress(**json.loads(header["progress"]))
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise _damaged(path) from error


def check_tensors(path: Path) -> None:
    with safe_open(path, "pt") as file:
        recorded = file.metadata().get("sha256")  # version 1 has none
    if recorded and recorded != _hash(load_file(path)):
        raise _damaged(path)


def _hash(tensors: Tensors) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].numpy().tobytes())
    return digest.hexdigest()


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged. Pass --overwrite to train from the start.")
