"""The settings of a trainable model, and the checks on their values."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

from ..benchmark.errors import InputError

Preset = Literal["paper", "small"]
Value = TypeVar("Value")

FIXED = ("family", "video", "pointer", "gate")  # these make a model what its name says

# As version 0.1.0 spelt them, in `--set` and in a run's config.json.
_FORMER_NAMES = {"least_rows": "min_count", "largest_gradient": "max_grad_norm", "enough_samples": "max_samples"}
FORMER_STAGE_NAMES = {"lsmdc-star": "pretraining"}


def _setting(
    default: Value, description: str, *, choices: tuple[str, ...] = (), limits: tuple[float, float] | None = None
) -> Value:
    return field(default=default, metadata={"help": description, "choices": choices, "limits": limits})


_ZERO_OR_MORE = (0, 1_000_000_000)


@dataclass(frozen=True)
class Settings:
    family: str
    video: bool = False
    pointer: bool = False
    gate: bool = False

    # What the model reads and writes
    features: tuple[str, ...] = _setting((), "The feature sets to prefer, where the dataset has several.")
    standardise: bool = _setting(True, "Centre and scale each dimension of the features by the training rows'.")
    frames: int = _setting(60, "A video with more frames than this keeps evenly spaced ones.")
    articles: int = _setting(3, "How many of a row's contexts are read; 0 for all.", limits=_ZERO_OR_MORE)
    context_words: int = _setting(400, "The most words of context that the model reads at once.")
    entities: int = _setting(200, "The most entities that KaVD can point to.")
    caption_words: int = _setting(60, "The most words of a caption.")
    vocabulary: int = _setting(20_000, "The most words in the vocabulary.")
    min_count: int = _setting(2, "How many captions or contexts must have a word for it to be in the vocabulary.")

    # Its size
    pretrained: str = _setting("", "The name or folder of the language model to fine-tune.")
    embedding: int = _setting(300, "The size of a word's embedding.")
    frame_embedding: int = _setting(500, "The size of a frame's embedding in S2VT.")
    hidden: int = _setting(512, "The size of the LSTMs' states.")
    context_hidden: int = _setting(256, "The size of the context encoder's state, in each direction.")
    entity_hints: bool = _setting(False, "Add to each of KaVD's entities learnt vectors for its rank and its articles.")
    entity_type_hints: bool = _setting(False, "With entity_hints, also add a learnt vector for the entity's type.")
    dropout: float = _setting(0.5, "The dropout rate.", limits=(0, 0.95))

    # Training
    stages: tuple[str, ...] = _setting(
        ("all",),
        "The stages of training, in order. Those that do not apply to the model are left out.",
        choices=("video", "summaries", "pretraining", "top-frozen", "no-coverage", "all"),
    )
    training_rows: int = _setting(0, "Train on a random sample of this many rows; 0 for all.", limits=_ZERO_OR_MORE)
    optimiser: str = _setting("adam", "The optimiser.", choices=("adam", "adagrad"))
    learning_rate: float = _setting(1e-4, "The learning rate.")
    schedule: str = _setting(
        "constant", "With linear, the rate falls to 0 over the epochs.", choices=("constant", "linear")
    )
    max_grad_norm: float = _setting(5.0, "Gradients are clipped to this norm; 0 for no clipping.")
    coverage: float = _setting(0.0, "The weight of the coverage loss.")
    batch_size: int = _setting(32, "The rows in a batch, over all GPUs together.")
    references_a_row: int = _setting(
        4, "How many of a row's references share its place in a batch. An epoch still goes through all of them."
    )
    epochs: int = _setting(100, "The most epochs of each stage.")
    max_samples: int = _setting(
        0, "A stage that has seen this many captions starts no new epoch; 0 for no limit.", limits=_ZERO_OR_MORE
    )
    patience: int = _setting(10, "A stage ends after this many epochs without a better validation figure.")
    stop_on: str = _setting(
        "meteor", "The validation figure.", choices=("meteor", "rouge_l", "cider", "bleu_4", "loss")
    )
    precision: str = _setting("auto", "With auto, bfloat16 where the hardware has it.", choices=("auto", "float32"))
    seed: int = _setting(0, "The seed of the first weights, the batches and the dropout.", limits=(0, 2**32))

    # Decoding
    beam: int = _setting(1, "The width of the beam search; 1 is greedy.", limits=(1, 100))
    repetition_penalty: float = _setting(
        1.0, "The factor on the probability of a word that the caption already has.", limits=(0, 1)
    )


_FIELDS = {each.name: each for each in fields(Settings)}


def setting_name(typed: str) -> str:
    name = typed.strip().lower().replace("-", "_")
    return _FORMER_NAMES.get(name, name)


def checked_settings(values: Mapping[str, object]) -> Settings:
    """Names may be those of an earlier version, and values may be text from the command line."""
    named = {setting_name(name): value for name, value in values.items()}
    return Settings(**{name: _checked(name, value) for name, value in named.items()})


def _checked(name: str, value: Any) -> Any:
    if name not in _FIELDS:
        known = ", ".join(each for each in _FIELDS if each not in FIXED)
        raise InputError(f"There is no setting {name!r}. Choose from: {known}.")
    kind = _FIELDS[name].type
    if kind is bool:
        return _truth_value(name, value)
    if kind in (int, float):
        return _number(name, value, kind)
    if kind is str:
        return _texts(name, [value])[0]
    return _texts(name, value.split(",") if isinstance(value, str) else value)


def _texts(name: str, values: Any) -> tuple[str, ...]:
    if not isinstance(values, list | tuple) or not all(isinstance(text, str) for text in values):
        raise InputError(f"{name} cannot be {values!r:.50}. Give a text.")
    choices = _FIELDS[name].metadata.get("choices")
    if not choices:
        return tuple(text.strip() for text in values)
    typed = (text.strip().lower() for text in values)
    chosen = tuple(FORMER_STAGE_NAMES.get(text, text) for text in typed)
    if not chosen or not set(chosen) <= set(choices):
        raise InputError(f"{name} cannot be {','.join(values)!r:.50}. Choose from: {', '.join(choices)}.")
    return chosen


def _truth_value(name: str, value: Any) -> bool:
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value.lower())
    if not isinstance(value, bool):
        raise InputError(f"{name} cannot be {value!r:.50}. Give true or false.")
    return value


def _number(name: str, value: Any, kind: Any) -> Any:
    if isinstance(value, str):
        with suppress(ValueError):
            value = kind(value)
    least, most = _FIELDS[name].metadata["limits"] or (1 if kind is int else 0, 1_000_000)
    if type(value) not in (int, kind) or not least <= value <= most:
        wanted = "whole number" if kind is int else "number"
        raise InputError(f"{name} cannot be {value!r:.50}. Give a {wanted} from {least} to {most:,}.")
    return kind(value)
