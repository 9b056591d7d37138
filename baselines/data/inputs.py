"""Matching what a trainable model reads with what a dataset has."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.manifest import Manifest
from ...benchmark.errors import InputError
from ...benchmark.tasks.columns import KNOWLEDGE_COLUMNS
from ..settings import Settings
from .rows import FEATURES


@dataclass(frozen=True)
class Reads:
    """The columns that a model declares. It gets the optional ones where the dataset has them."""

    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.required, *self.optional)


@dataclass(frozen=True)
class Inputs:
    """The form of the inputs that a run was trained on, which every dataset must then give it."""

    task: str
    normalisation: str
    features: str | None
    feature_settings: dict[str, Any]
    gate_types: list[str]

    @property
    def feature_size(self) -> int:
        return int(self.feature_settings["shape"][-1])

    def config_of(self, task: str) -> str:
        """The task's config that has these features."""
        return f"{task}.{self.features}" if self.features else task


def choose_inputs(model: str, settings: Settings, reads: Reads, split: Split, *, config_is_named: bool) -> Inputs:
    """A config without features stands for its twin with them, unless the user names it and they are optional."""
    manifest = split.manifest
    task, _, features = split.config.partition(".")
    wants_features = FEATURES in reads.required or (FEATURES in reads.optional and not config_is_named)
    if FEATURES not in reads.columns:
        features = ""
    elif wants_features and not features:
        built = [name.partition(".")[2] for name in manifest.configs if name.startswith(f"{task}.")]
        preferred = [name for name in settings.features if name in built]
        features = next(iter(preferred + built), "")
    if FEATURES in reads.required and not features:
        raise _no_features(model, split.folder, settings.features[0] if settings.features else "NAME")
    return Inputs(
        task=task,
        normalisation=split.task.normalisation,
        features=features or None,
        feature_settings=dict(manifest.configs[f"{task}.{features}"].features or {}) if features else {},
        gate_types=manifest.gate_types if "knowledge_gate" in reads.columns else [],
    )


def fitting_config(model: str, reads: Reads, inputs: Inputs, manifest: Manifest, task: str) -> str:
    """The task's config that has all that the model needs, or an error that says how to build it."""
    dataset = Path(manifest.source).parent
    config = inputs.config_of(task)
    if config not in manifest.configs:
        raise _no_features(model, dataset, str(inputs.features))
    built_with = manifest.configs[config].features or {}
    for name, value in inputs.feature_settings.items():
        # Neither changes what a feature means: a later version only reads more files rightly.
        if name not in ("precision", "version") and built_with.get(name) != value:
            raise InputError(
                f"{model} was trained on features whose {name} is {value}, and {dataset} has {built_with.get(name)}. "
                "Build it with the same --features, --fps and --weights."
            )
    for column in KNOWLEDGE_COLUMNS:
        if column.name in reads.required and column.name not in manifest.configs[config].columns:
            raise InputError(
                f"{model} reads the contexts' entities and events, which {dataset} lacks. "
                "Build it with an extractor: see --knowledge in the build command's --help."
            )
    needs_contexts = "contexts" in reads.required or ("contexts" in reads.optional and not inputs.features)
    if needs_contexts and not manifest.task(config).has_contexts:
        others = [name for name in manifest.text_configs if manifest.task(name).has_contexts]
        advice = f"Give --config {others[0]}." if others else "Choose a model that reads the video's features alone."
        raise InputError(f"{model} reads contexts, which {task} in {dataset} lacks. {advice}")
    return config


def _no_features(model: str, dataset: Path, name: str) -> InputError:
    return InputError(f"{model} reads frame features, which {dataset} lacks. Build it with --features {name}.")
