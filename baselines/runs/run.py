"""A run folder: a trained model, and all that is needed to use it."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import msgspec
from safetensors import SafetensorError

from ...benchmark.errors import InputError
from ...benchmark.files import file_hash, write_text
from ...benchmark.hardware import choose_device
from ...benchmark.networks.precision import full_precision
from ..models.base import WEIGHTS, Captioner
from ..recipes import model_class
from .description import CONFIG, Description, read_config, write_config
from .leaks import TrainedRows

_TRAINED_IDS = "trained-ids.json"
_TRAINED_ROWS = "trained-rows.json"


@dataclass(frozen=True)
class Run:
    folder: Path
    description: Description
    model: Captioner
    trained: TrainedRows
    hash: str  # tells apart runs whose descriptions are the same


def save_run(folder: Path, description: Description, model: Captioner, trained: TrainedRows) -> None:
    files = model.save(folder)
    write_text(folder / _TRAINED_IDS, json.dumps(trained.ids, indent=0))
    write_text(folder / _TRAINED_ROWS, json.dumps({"hashes": trained.hashes, "leaks": trained.leaks}, indent=0))
    for weights in files:  # safetensors writes them for their owner alone
        shutil.copymode(folder / _TRAINED_IDS, weights)
    write_config(folder, description, [*files, folder / _TRAINED_IDS, folder / _TRAINED_ROWS])


def load_run(folder: Path) -> Run:
    description = read_config(folder)
    device = choose_device()
    try:
        with full_precision():
            model = model_class(description.settings).load(folder, description.settings, description.inputs)
        stored = json.loads((folder / _TRAINED_ROWS).read_bytes()) if description.format_version >= 3 else {}
        trained = msgspec.convert({"ids": json.loads((folder / _TRAINED_IDS).read_bytes()), **stored}, TrainedRows)
    except (OSError, json.JSONDecodeError, msgspec.ValidationError, SafetensorError, RuntimeError) as error:
        raise InputError(f"{folder} is damaged: {str(error)[:300]}\nCopy the run again.") from error
    # From version 2, the config holds the hashes of all files.
    hashed = folder / (CONFIG if description.format_version > 1 else WEIGHTS)
    return Run(folder, description, model.to(device), trained, file_hash(hashed)[:16])
