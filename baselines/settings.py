"""A model's settings: its recipe, a preset and the user's changes."""

import json
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from ..benchmark.errors import InputError

Preset = Literal["paper", "small"]

_FAMILIES = ("kavd", "pointer_generator", "s2vt", "t5")
_CHOICES = {
    "optimiser": ("adam", "adagrad"),
    "schedule": ("constant", "linear"),
    "precision": ("auto", "float32"),
    "stop_on": ("meteor", "rouge_l", "cider", "bleu_4", "loss"),
    "stages": ("video", "summaries", "lsmdc-star", "top-frozen", "no-coverage", "all"),
}
_RANGES = {
    "enough_samples": (0, 1_000_000_000),
    "dropout": (0, 0.95),
    "repetition_penalty": (0, 1),
    "seed": (0, 2**32),
    "beam": (1, 100),
}
_FIXED = ("family", "video", "pointer", "gate")  # these make a model what its name says


@dataclass(frozen=True)
class Settings:
    family: str
    video: bool = False
    pointer: bool = False
    gate: bool = False

    # What the model reads and writes
    features: tuple[str, ...] = ()  # preferred, where the dataset has several sets
    frames: int = 60
    articles: int = 3
    context_words: int = 400
    entities: int = 200
    caption_words: int = 60
    vocabulary: int = 20_000
    least_rows: int = 2  # that must hold a word for it to be in the vocabulary

    # Its size
    pretrained: str = ""
    embedding: int = 300
    frame_embedding: int = 500
    hidden: int = 512
    context_hidden: int = 256
    entity_hints: bool = True
    dropout: float = 0.5

    # Training
    stages: tuple[str, ...] = ("all",)
    optimiser: str = "adam"
    learning_rate: float = 1e-4
    schedule: str = "constant"
    largest_gradient: float = 5.0
    coverage: float = 0.0  # the weight of its loss
    batch_size: int = 32
    epochs: int = 100  # at most, for each stage
    enough_samples: int = 0  # a stage that has seen this many starts no new epoch; 0 for no limit
    patience: int = 10
    stop_on: str = "meteor"
    precision: str = "auto"
    seed: int = 0

    # Decoding
    beam: int = 1
    repetition_penalty: float = 1.0  # the factor on the probability of a word that the caption already has


def settings_for(
    model: str, preset: str = "paper", changes: Mapping[str, object] | None = None, *, films: bool = False
) -> Settings:
    if model not in recipes():
        raise InputError(f"There is no model {model!r} to train. Choose from: {', '.join(recipes())}.")
    if preset not in ("paper", "small"):
        raise InputError(f"There is no preset {preset!r}. Choose paper or small.")
    family, recipe = recipes()[model]
    values = {"family": family, **recipe["paper"]}
    values |= (recipe.get("films", {}) if films else {}) | (recipe["small"] if preset == "small" else {})
    changed = {name.strip().lower().replace("-", "_"): value for name, value in (changes or {}).items()}
    if fixed := [name for name in changed if name in _FIXED]:
        raise InputError(f"{fixed[0]} is fixed by the model's name. Choose from: {', '.join(recipes())}.")
    return checked_settings(values | recipe["models"][model] | changed)


def checked_settings(values: Mapping[str, object]) -> Settings:
    return Settings(**{name: _checked(name, value) for name, value in values.items()})


@cache
def recipes() -> dict[str, tuple[str, dict[str, Any]]]:
    """Each model's family, and that family's file."""
    folder = files(f"{__package__}.recipes")
    read = {family: tomllib.loads(folder.joinpath(f"{family}.toml").read_text("utf-8")) for family in _FAMILIES}
    return {model: (family, recipe) for family, recipe in read.items() for model in recipe["models"]}


def _checked(name: str, value: Any) -> Any:
    """The value in the setting's type. It may come as text, from the command line."""
    kinds = {field.name: field.type for field in fields(Settings)}
    if name not in kinds:
        raise InputError(
            f"There is no setting {name!r}. Choose from: {', '.join(n for n in kinds if n not in _FIXED)}."
        )
    kind = kinds[name]
    if kind in (int, float, bool):
        return _number(name, value, kind)
    texts = [value] if kind is str else value.split(",") if isinstance(value, str) else value
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"{name} cannot be {value!r:.50}. Give a text.")
    texts = tuple(text.strip().lower() if name in _CHOICES else text.strip() for text in texts)
    if name in _CHOICES and not (texts and set(texts) <= set(_CHOICES[name])):
        raise InputError(f"{name} cannot be {value!r:.50}. Choose from: {', '.join(_CHOICES[name])}.")
    return texts[0] if kind is str else texts


def _number(name: str, value: Any, kind: Any) -> Any:
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value.lower()) if kind is bool else kind(value)
    if kind is bool:
        if not isinstance(value, bool):
            raise InputError(f"{name} cannot be {value!r:.50}. Give true or false.")
        return value
    least, most = _RANGES.get(name, (1 if kind is int else 0, 1_000_000))
    if type(value) not in (int, kind) or not least <= value <= most:
        wanted = "whole number" if kind is int else "number"
        raise InputError(f"{name} cannot be {value!r:.50}. Give a {wanted} from {least} to {most:,}.")
    return kind(value)
