"""A run folder: a trained model, and all that is needed to use it."""

import json
import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError

from ... import __version__
from ...benchmark.dataset.manifest import Manifest, Row
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath, write_text
from ..data.examples import Inputs, check_config, example_of
from ..models import load_model
from ..models.base import Caption, Captioner
from ..prediction.predict import predict
from ..prediction.predictor import Job, Predictor
from ..settings import Settings, checked_settings
from .explanation import write_explanation

log = logging.getLogger(__name__)

FORMAT, FORMAT_VERSION = "ctxcap-run", 1
CONFIG = "config.json"  # written last, so a folder that has it is a whole run
CHECKPOINT = "checkpoint.safetensors"
_TRAINED_IDS = "trained-ids.json"


@dataclass(frozen=True)
class Description:
    """All that decides a run's weights."""

    model: str
    settings: Settings
    inputs: Inputs
    dataset_hash: str
    stages: list[str]  # those that were run
    summaries: list[str]  # the files' SHA-256
    word2vec: str | None

    def as_json(self) -> dict[str, Any]:
        return dict(json.loads(json.dumps(asdict(self))))


def save_run(folder: Path, description: Description, model: Captioner, trained_ids: list[str]) -> None:
    model.save(folder)
    write_text(folder / _TRAINED_IDS, json.dumps(trained_ids, indent=0))
    for weights in folder.rglob("*.safetensors"):  # safetensors writes them for their owner alone
        shutil.copymode(folder / _TRAINED_IDS, weights)
    header = {"format": FORMAT, "format_version": FORMAT_VERSION, "ctxcap_version": __version__}
    write_text(folder / CONFIG, json.dumps(header | {"run": description.as_json()}, indent=1) + "\n")


def read_description(folder: Path) -> Description:
    if (folder / CHECKPOINT).exists() and not (folder / CONFIG).exists():
        raise InputError(f"{folder} is an unfinished run. Repeat its `ctxcap train` command to resume it.")
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        if config["format"] == FORMAT and config["format_version"] == FORMAT_VERSION:
            run = config["run"]
            return Description(
                **run | {"settings": checked_settings(run["settings"]), "inputs": Inputs(**run["inputs"])}
            )
        version = f"{config['format']} {config['format_version']}"
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"{folder} has no readable {CONFIG} of a run. Give a folder made by `ctxcap train`."
        ) from error
    raise InputError(f"{folder} has the format {version}, and this ctxcap reads {FORMAT} 1. Upgrade ctxcap.")


class Baseline:
    """A trained model. Get one from `from_pretrained`."""

    def __init__(self, description: Description, model: Captioner, trained_ids: frozenset[str]) -> None:
        self._description, self._model, self._trained_ids = description, model, trained_ids

    @classmethod
    def from_pretrained(cls, run: StrPath) -> Self:
        """Load a folder made by `train`, onto the GPU if there is one."""
        folder = Path(run)
        description = read_description(folder)
        try:
            model = load_model(folder, description.settings, description.inputs)
            trained_ids = frozenset(json.loads((folder / _TRAINED_IDS).read_bytes()))
        except (OSError, json.JSONDecodeError, SafetensorError, RuntimeError) as error:
            raise InputError(f"{folder} is damaged: {str(error)[:300]}\nCopy the run again.") from error
        return cls(description, model.to("cuda" if torch.cuda.is_available() else "cpu"), trained_ids)

    def predict(
        self,
        dataset: StrPath,
        *,
        config: str | None = None,
        split: str = "test",
        explain: StrPath | None = None,
        shuffle_contexts: bool = False,
        shuffle_videos: bool = False,
        limit: int | None = None,
    ) -> dict[str, str]:
        """A caption for each id of the split. The options are those of `ctxcap.predict`."""
        return predict(
            self.predictor(),
            dataset,
            config=config,
            split=split,
            explain=explain,
            shuffle_contexts=shuffle_contexts,
            shuffle_videos=shuffle_videos,
            limit=limit,
        )

    def predictor(self) -> Predictor:
        """This model as `ctxcap.predict` takes one."""
        return RunPredictor(self._description, self._model, self._trained_ids)


class RunPredictor(Predictor):
    batch_size = 512  # many, since the model sorts them by length into smaller batches

    def __init__(self, description: Description, model: Captioner, trained_ids: frozenset[str]) -> None:
        self._description, self._model, self._trained_ids = description, model, trained_ids
        self._captions: dict[str, Caption] = {}
        self._their_types: list[str] = []
        self.name = description.model
        self.can_explain = description.settings.pointer
        self.inputs = ["features"] if description.inputs.features else []
        self.optional_inputs = ["contexts", "context_position", "context_entities", "knowledge_gate"]

    def choose_config(self, manifest: Manifest, config: str | None) -> str:
        settings, inputs = self._description.settings, self._description.inputs
        config = config or (inputs.task if inputs.task in manifest.configs else manifest.default_config)
        if config not in manifest.configs:
            return config
        task = manifest.configs[config].task
        chosen = check_config(self.name, settings, inputs, Path(manifest.source).parent, task)
        if config not in (task, chosen) and inputs.features:
            raise InputError(f"{self.name} was trained on {inputs.features} features. Give --config {chosen}.")
        self._their_types = manifest.gate_types
        return chosen if inputs.features else config

    def settings(self) -> dict[str, Any]:
        return self._description.as_json()

    def predict(self, rows: Sequence[Row]) -> list[str]:
        examples = [example_of(row, self._their_types, self._description.inputs.gate_types) for row in rows]
        captions = self._model.captions([sample for example in examples for sample in self._model.samples(example)])
        self._captions |= captions
        return [captions[row["id"]].text for row in rows]

    def write_explanation(self, page: Path, job: Job) -> None:
        write_explanation(page, self.name, self._captions)
