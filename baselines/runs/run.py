"""A run folder: a trained model, and all that is needed to use it."""

import json
import shutil
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError

from ...benchmark.errors import InputError
from ...benchmark.files import StrPath, write_text
from ..models.base import Captioner
from ..prediction.predict import predict
from ..prediction.predictor import Predictor
from ..recipes import model_class
from .description import Description, read_config, write_config
from .predictor import RunPredictor

_TRAINED_IDS = "trained-ids.json"


def save_run(folder: Path, description: Description, model: Captioner, trained_ids: list[str]) -> None:
    files = model.save(folder)
    write_text(folder / _TRAINED_IDS, json.dumps(trained_ids, indent=0))
    for weights in folder.rglob("*.safetensors"):  # safetensors writes them for their owner alone
        shutil.copymode(folder / _TRAINED_IDS, weights)
    write_config(folder, description, [*files, folder / _TRAINED_IDS])


class Baseline:
    """A trained model. Get one from `from_pretrained`."""

    def __init__(
        self, description: Description, model: Captioner, trained_ids: frozenset[str], folder: Path = Path()
    ) -> None:
        self._description = description
        self._model = model
        self._trained_ids = trained_ids
        self._folder = folder

    @classmethod
    def from_pretrained(cls, run: StrPath) -> Self:
        """Load a folder made by `train`, onto the GPU if there is one."""
        folder = Path(run)
        description = read_config(folder)
        try:
            model = model_class(description.settings).load(folder, description.settings, description.inputs)
            trained_ids = frozenset(json.loads((folder / _TRAINED_IDS).read_bytes()))
        except (OSError, json.JSONDecodeError, SafetensorError, RuntimeError) as error:
            raise InputError(f"{folder} is damaged: {str(error)[:300]}\nCopy the run again.") from error
        return cls(description, model.to("cuda" if torch.cuda.is_available() else "cpu"), trained_ids, folder)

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
        return RunPredictor(self._folder, self._description, self._model, self._trained_ids)
