"""What a model gets of a dataset: the config that has what it needs, and that config's rows as examples."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...benchmark.dataset.folder import open_split
from ...benchmark.dataset.manifest import Row, read_manifest
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath
from ..settings import Settings

STAR = "lsmdc-star"
_FROM_CONTEXTS = ("contexts", "context_position", "context_entities", "knowledge_gate")


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    contexts: Sequence[str] = ()
    position: int = 0  # where in a film's context the clip is
    entities: Sequence[Row] = ()
    gate: Sequence[int] = ()
    frames: Callable[[], NDArray[np.float32]] | None = None  # read when needed: all of them may be 30 GB
    caption: str = ""  # only for training
    names: Sequence[str] = ()  # the caption's characters


@dataclass(frozen=True)
class Inputs:
    """The form of the inputs that a run was trained on, which every dataset must then give it."""

    task: str
    normalisation: str
    features: str | None
    feature_settings: dict[str, Any]
    gate_types: list[str]

    @property
    def config(self) -> str:
        return config_name(self.task, self.features)

    @property
    def feature_size(self) -> int:
        return int(self.feature_settings["shape"][-1])


def config_name(task: str, features: str | None) -> str:
    return f"{task}.{features}" if features else task


def choose_inputs(model: str, settings: Settings, dataset: StrPath, config: str | None) -> Inputs:
    """A config without features stands for its twin with them, if the model reads video."""
    found, manifest = open_split(dataset, config, "train"), read_manifest(Path(dataset))
    task, _, named = found.config.partition(".")
    built = [name.partition(".")[2] for name in manifest.configs if name.startswith(f"{task}.")]
    features = None
    # T5 takes features where there are some, unless the user asks for the config without.
    if settings.video or (settings.family == "t5" and (named or not config)):
        features = named or next(iter([name for name in settings.features if name in built] + built), None)
    if settings.video and not features:
        raise _no_features(model, dataset, settings.features[0])
    return Inputs(
        task,
        found.task.normalisation,
        features,
        manifest.configs[config_name(task, features)].features or {},
        manifest.gate_types if settings.gate else [],
    )


def check_config(model: str, settings: Settings, inputs: Inputs, dataset: StrPath, task: str) -> str:
    """The task's config that this model reads, or an error that says how to build it."""
    configs, config = read_manifest(Path(dataset)).configs, config_name(task, inputs.features)
    if config not in configs:
        raise _no_features(model, dataset, str(inputs.features))
    theirs = configs[config].features or {}
    if differing := [k for k, v in inputs.feature_settings.items() if k != "precision" and theirs.get(k) != v]:
        raise InputError(
            f"{model} was trained on features whose {differing[0]} is {inputs.feature_settings[differing[0]]}, and "
            f"{dataset} has {theirs.get(differing[0])}. Build it with the same --features, --fps and --weights."
        )
    if settings.family == "kavd" and (settings.pointer or settings.gate):
        if "knowledge_gate" not in configs[config].columns:
            raise InputError(
                f"{model} reads entities and events, which {dataset} lacks. `ctxcap build news-video` supplies them "
                "unless it is given --knowledge none."
            )
    elif (settings.pointer or settings.family == "t5") and task == STAR:
        raise InputError(f"{model} reads contexts, which {STAR} lacks. Give --config lsmdc-context-ad.")
    return config


def load_examples(
    dataset: StrPath, config: str, split: str, inputs: Inputs, *, targets: bool = False, shuffled: bool = False
) -> list[Example]:
    """Without `targets`, only columns that the dataset declares as inputs are read."""
    found = open_split(dataset, config, split)
    columns = [name for name in (*_FROM_CONTEXTS, "features") if name in found.inputs]
    loaded = found.load("id", *columns, *(name for name in ("caption", "names") if targets and name in found.columns))
    rows = loaded.select_columns([name for name in loaded.column_names if name != "features"]).to_list()
    features = loaded.select_columns("features").with_format("numpy") if inputs.features else None
    their_types = found.manifest.gate_types if inputs.gate_types else []
    return [
        replace(
            _example(row, dict(zip(their_types, row.get("knowledge_gate", ()), strict=False)), inputs.gate_types),
            frames=None if features is None else partial(_frames, features, number),
        )
        for number, row in enumerate(shuffle_contexts(rows) if shuffled else rows)
    ]


def shuffle_contexts(rows: Sequence[Row]) -> list[Row]:
    """Each row with another's contexts, and all that was extracted from them. The same for every model."""
    order = random.Random(0).sample(range(len(rows)), len(rows))
    donors = dict(zip(order, order[1:] + order[:1], strict=True))
    return [
        row | {name: rows[donors[number]][name] for name in _FROM_CONTEXTS if name in row}
        for number, row in enumerate(rows)
    ]


def _example(row: Row, gate: Mapping[str, int], gate_types: Sequence[str]) -> Example:
    return Example(
        row["id"],
        row["contexts"],
        row.get("context_position", 0),
        row.get("context_entities", ()),
        [gate.get(kind, 0) for kind in gate_types],  # by name, since another build may have other types
        caption=row.get("caption", ""),
        names=row.get("names", ()),
    )


def example_of(row: Row, their_types: Sequence[str], gate_types: Sequence[str]) -> Example:
    gate = dict(zip(their_types, row.get("knowledge_gate", ()), strict=False))
    frames = partial(np.asarray, row["features"], np.float32) if "features" in row else None
    return replace(_example({"contexts": ()} | row, gate, gate_types), frames=frames)


def _frames(features: Any, number: int) -> NDArray[np.float32]:
    return np.asarray(features[number]["features"], np.float32)


def _no_features(model: str, dataset: StrPath, name: str) -> InputError:
    return InputError(f"{model} reads frame features, which {dataset} lacks. Build it with --features {name}.")
