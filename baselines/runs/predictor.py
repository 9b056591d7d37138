"""A trained model behind the predictor seam."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...benchmark.dataset.folder import open_split
from ...benchmark.dataset.manifest import Manifest, Row, read_manifest
from ...benchmark.errors import InputError
from ..data.examples import example_of
from ..data.inputs import fitting_config
from ..data.rows import FEATURES
from ..models.base import Caption
from ..prediction.predictor import Job, Predictor
from .explanation import write_explanation
from .leaks import find_leaks
from .run import Run


class RunPredictor(Predictor):
    batch_size = 512  # many, since the model sorts them by length into smaller batches

    def __init__(self, run: Run) -> None:
        description = run.description
        self._run = run
        self._folder = run.folder.resolve()
        self._description = description
        self._reads = run.model.reads(description.settings)
        self._captions: dict[str, Caption] = {}
        self._dataset_gate_types: list[str] = []
        self.name = description.model
        self.training_leaks = run.trained.leaks
        self.can_explain = description.settings.pointer
        # Features that were optional in training are needed if it had them, and of no use if it had none.
        features = [FEATURES] if description.inputs.features else []
        self.inputs = [*self._reads.required, *features]
        self.optional_inputs = [name for name in self._reads.optional if name != FEATURES]

    def choose_config(self, manifest: Manifest, config: str | None) -> str:
        inputs = self._description.inputs
        config = config or (inputs.task if inputs.task in manifest.configs else manifest.default_config)
        if config not in manifest.configs:
            return config  # for `predict` to refuse, with the choices
        task = manifest.configs[config].task
        chosen = fitting_config(self.name, self._reads, inputs, manifest, task)
        if not inputs.features:
            return config
        if config not in (task, chosen):
            raise InputError(f"{self.name} was trained on {inputs.features} features. Give --config {chosen}.")
        return chosen

    def find_leaks(self, job: Job) -> list[str]:
        if job.split == "train":
            return []
        split = open_split(job.dataset, job.config, job.split)
        is_same_build = split.manifest.hash == self._description.dataset_hash
        return find_leaks(self.name, self._run.trained, split, is_same_build=is_same_build)

    def prepare(self, job: Job) -> None:
        self._dataset_gate_types = read_manifest(job.dataset).gate_types

    def settings(self) -> dict[str, Any]:
        return {**self._description.as_json(), "run_hash": self._run.hash}

    def predict(self, rows: Sequence[Row]) -> list[str]:
        gate_types = self._description.inputs.gate_types
        captions = self._run.model.captions([example_of(row, self._dataset_gate_types, gate_types) for row in rows])
        self._captions |= captions
        return [captions[row["id"]].text for row in rows]

    def write_explanation(self, page: Path, job: Job) -> None:
        write_explanation(page, job, self._captions, model=self.name, run=self._folder)
