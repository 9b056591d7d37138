"""A run folder: a trained model, and all that is needed to use it."""

import json
import logging
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError

from ... import __version__
from ...benchmark.dataset.folder import open_split
from ...benchmark.dataset.manifest import read_manifest
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath, write_text
from ..data.examples import Inputs, check_config, load_examples
from ..models import load_model
from ..models.base import Captioner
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
    ) -> dict[str, str]:
        """A caption for each id of the split. The options are those of `ctxcap.predict`."""
        name, settings, inputs = self._description.model, self._description.settings, self._description.inputs
        if explain is not None and not settings.pointer:
            raise InputError(f"{name} has no pointer, so there is no p_gen to show. Leave --explain out.")
        if config is None and inputs.task in read_manifest(Path(dataset)).configs:
            config = inputs.task
        asked = open_split(dataset, config, split)
        chosen = check_config(name, settings, inputs, dataset, asked.task.name)
        if asked.config not in (asked.task.name, chosen) and inputs.features:
            raise InputError(f"{name} was trained on {inputs.features} features. Give --config {chosen}.")
        chosen = chosen if inputs.features else asked.config
        examples = load_examples(dataset, chosen, split, inputs, shuffled=shuffle_contexts)
        if lacking := len(asked.rows("id")) - len(examples):
            log.warning("%d rows have no features, and so no caption. Score with --config %s.", lacking, chosen)
        if split != "train" and (seen := sum(example.id in self._trained_ids for example in examples)):
            log.warning("%s was trained on %d of these rows, in another build. Scores will be too high.", name, seen)

        captions = self._model.captions([sample for example in examples for sample in self._model.samples(example)])
        if explain is not None:
            write_explanation(Path(explain), name, captions)
        return {key: caption.text for key, caption in captions.items()}
