"""A trained model behind the predictor seam."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...benchmark.dataset.manifest import Manifest, Row, read_manifest
from ...benchmark.errors import InputError
from ..data.examples import example_of
from ..data.inputs import fitting_config
from ..models.base import Caption, Captioner
from ..prediction.predictor import Job, Predictor
from ..prediction.rows import FEATURES
from .description import Description
from .explanation import write_explanation

log = logging.getLogger(__name__)


class RunPredictor(Predictor):
    batch_size = 512  # many, since the model sorts them by length into smaller batches

    def __init__(self, folder: Path, description: Description, model: Captioner, trained_ids: frozenset[str]) -> None:
        self._folder = folder
        self._description = description
        self._model = model
        self._trained_ids = trained_ids
        self._reads = model.reads(description.settings)
        self._captions: dict[str, Caption] = {}
        self._dataset_gate_types: list[str] = []
        self.name = description.model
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

    def prepare(self, job: Job) -> None:
        manifest = read_manifest(job.dataset)
        self._dataset_gate_types = manifest.gate_types
        task = manifest.configs[job.config].task
        seen = self._trained_ids & {row.id for row in manifest.rows_of(task, job.split)}
        if seen and job.split != "train":
            log.warning(
                "%s was trained on %d rows that have the ids of these, in another build. If they are the same clips, "
                "its scores will be too high.",
                self.name,
                len(seen),
            )

    def settings(self) -> dict[str, Any]:
        return self._description.as_json()

    def predict(self, rows: Sequence[Row]) -> list[str]:
        gate_types = self._description.inputs.gate_types
        captions = self._model.captions([example_of(row, self._dataset_gate_types, gate_types) for row in rows])
        self._captions |= captions
        return [captions[row["id"]].text for row in rows]

    def write_explanation(self, page: Path, job: Job) -> None:
        write_explanation(page, job, self._captions, model=self.name, run=self._folder)
