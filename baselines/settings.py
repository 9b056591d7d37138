"""The settings of a trainable model, and the checks on their values."""

# ruff: noqa: RUF009 (`_setting` makes a field)

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
from msgspec import Meta

from ..benchmark.errors import InputError

Preset = Literal["paper", "small"]
Value = TypeVar("Value")

Positive = Annotated[int, Meta(ge=1, le=1_000_000)]
Count = Annotated[int, Meta(ge=0, le=1_000_000_000)]
Number = Annotated[float, Meta(ge=0, le=1_000_000)]
Seed = Annotated[int, Meta(ge=0, le=2**32)]
StageName = Literal["video", "summaries", "pretraining", "top-frozen", "no-coverage", "all"]

FIXED = ("family", "video", "pointer", "gate")  # these make a model what its name says


def _setting(default: Value, description: str) -> Value:
    return field(default=default, metadata={"help": description})


@dataclass(frozen=True)
class Settings:
    family: str
    video: bool = False
    pointer: bool = False
    gate: bool = False

    # What the model reads and writes
    features: tuple[str, ...] = _setting((), "The feature sets to prefer, where the dataset has several.")
    standardise: bool = _setting(True, "Centre and scale each dimension of the features by the training rows'.")
    frames: Positive = _setting(60, "A video with more frames than this keeps evenly spaced ones.")
    articles: Count = _setting(3, "How many of a row's contexts are read; 0 for all.")
    context_words: Positive = _setting(400, "The most words of context that the model reads at once.")
    entities: Positive = _setting(200, "The most entities that KaVD can point to.")
    caption_words: Positive = _setting(60, "The most words of a caption.")
    vocabulary: Positive = _setting(20_000, "The most words in the vocabulary.")
    min_count: Positive = _setting(2, "How many captions or contexts must have a word for it to be in the vocabulary.")

    # Its size
    pretrained: str = _setting("", "The name or folder of the language model to fine-tune.")
    embedding: Positive = _setting(300, "The size of a word's embedding.")
    frame_embedding: Positive = _setting(500, "The size of a frame's embedding in S2VT.")
    hidden: Positive = _setting(512, "The size of the LSTMs' states.")
    context_hidden: Positive = _setting(256, "The size of the context encoder's state, in each direction.")
    entity_hints: bool = _setting(False, "Add to each of KaVD's entities learnt vectors for its rank and its articles.")
    entity_type_hints: bool = _setting(False, "With entity_hints, also add a learnt vector for the entity's type.")
    dropout: Annotated[float, Meta(ge=0, le=0.95)] = _setting(0.5, "The dropout rate.")

    # Training
    stages: Annotated[tuple[StageName, ...], Meta(min_length=1)] = _setting(
        ("all",),
        "The stages of training, in order. Those that do not apply to the model are left out.",
    )
    training_rows: Count = _setting(0, "Train on a random sample of this many rows; 0 for all.")
    optimiser: Literal["adam", "adagrad"] = _setting("adam", "The optimiser.")
    learning_rate: Number = _setting(1e-4, "The learning rate.")
    schedule: Literal["constant", "linear"] = _setting("constant", "With linear, the rate falls to 0 over the epochs.")
    max_grad_norm: Number = _setting(5.0, "Gradients are clipped to this norm; 0 for no clipping.")
    coverage: Number = _setting(0.0, "The weight of the coverage loss.")
    batch_size: Positive = _setting(32, "The rows in a batch, over all GPUs together.")
    references_a_row: Positive = _setting(
        4, "How many of a row's references share its place in a batch. An epoch still goes through all of them."
    )
    epochs: Positive = _setting(100, "The most epochs of each stage.")
    max_samples: Count = _setting(0, "A stage that has seen this many captions starts no new epoch; 0 for no limit.")
    patience: Positive = _setting(10, "A stage ends after this many epochs without a better validation figure.")
    stop_on: Literal["meteor", "rouge_l", "cider", "bleu_4", "loss"] = _setting("meteor", "The validation figure.")
    precision: Literal["auto", "float32"] = _setting("auto", "With auto, bfloat16 where the hardware has it.")
    seed: Seed = _setting(0, "The seed of the first weights, the batches and the dropout.")

    # Decoding
    beam: Annotated[int, Meta(ge=1, le=100)] = _setting(1, "The width of the beam search; 1 is greedy.")
    repetition_penalty: Annotated[float, Meta(ge=0, le=1)] = _setting(
        1.0, "The factor on the probability of a word that the caption already has."
    )


_FIELDS = {each.name: each for each in fields(Settings)}


def setting_name(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def checked_settings(values: Mapping[str, object]) -> Settings:
    """Values may be text from the command line."""
    named = {setting_name(name): value for name, value in values.items()}
    return Settings(**{name: _checked(name, value) for name, value in named.items()})


def _checked(name: str, value: object) -> Any:
    if name not in _FIELDS:
        known = ", ".join(each for each in _FIELDS if each not in FIXED)
        raise InputError(f"There is no setting {name!r}. Choose from: {known}.")
    kind = _FIELDS[name].type
    try:
        return msgspec.convert(_typed(name, value) if isinstance(value, str) else value, kind, strict=False)
    except msgspec.ValidationError as error:
        choices = _choices(kind)
        advice = f"Choose from: {', '.join(choices)}" if choices else str(error).replace("`", "")
        raise InputError(f"{name} cannot be {value!r:.50}. {advice}.") from error


def _typed(name: str, text: str) -> object:
    """From the ways in which people type a value, such as " ADAM", ".5" or "video, all"."""
    setting = _FIELDS[name]
    text = text.strip().lower() if _choices(setting.type) else text.strip()
    if isinstance(setting.default, tuple):
        return [part.strip() for part in text.split(",")]
    if type(setting.default) in (int, float):
        with suppress(ValueError):
            return float(text)
    return text


def _choices(kind: object) -> list[str]:
    return [kind] if isinstance(kind, str) else [choice for part in get_args(kind) for choice in _choices(part)]
