"""The register of trainable models: a file for each family, with its class, its models and their settings.

A file's later tables override earlier ones: `paper`, the task's genre, `small`, the genre's `small`,
`without_word2vec` if no word vectors are given, and the model's own.

Where the papers are silent, all families are alike in this:
- News is read as its scorer normalises it. Other text is in lower case, and keeps . , ! and ?.
- The vocabulary has the training captions' words first, then those of the training contexts and summaries.
- Attention is additive, with one hidden layer. A BiLSTM has the stated size in each direction.
- A long video keeps evenly spaced frames. A short one is masked, and not padded to a fixed length.
- Limits count the words between spaces and keep whole sentences, from an article's top or around a clip's place.
- Without a context, a pointer model generates every word.
- Decoding never gives the unknown word, and gives an empty caption only if no word is possible. Beams, and Rimle's
  "most confident" article, are ranked by mean log probability.
"""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from ...benchmark.errors import InputError
from ..settings import FIXED, Settings, checked_settings, setting_name

if TYPE_CHECKING:
    from ..models.base import Captioner


def trainable_models() -> dict[str, str]:
    """Each model's family."""
    return {model: family for family, recipe in recipes().items() for model in recipe["models"]}


def settings_for(
    model: str,
    preset: str = "paper",
    changes: Mapping[str, object] | None = None,
    *,
    genre: str = "",
    has_word2vec: bool = True,
) -> Settings:
    models = trainable_models()
    if model not in models:
        raise InputError(f"There is no model {model!r} to train. Choose from: {', '.join(models)}.")
    if preset not in ("paper", "small"):
        raise InputError(f"There is no preset {preset!r}. Choose paper or small.")
    changed = {setting_name(name): value for name, value in (changes or {}).items()}
    if fixed := [name for name in changed if name in FIXED]:
        raise InputError(f"{fixed[0]} is fixed by the model's name. Choose from: {', '.join(models)}.")

    recipe = recipes()[models[model]]
    of_genre = dict(recipe.get("genres", {}).get(genre, {}))
    small_of_genre = of_genre.pop("small", {})
    values = {"family": models[model]} | recipe["paper"] | of_genre
    if preset == "small":
        values |= recipe["small"] | small_of_genre
    if not has_word2vec:
        values |= recipe.get("without_word2vec", {})
    return checked_settings(values | recipe["models"][model] | changed)


def model_class(settings: Settings) -> "type[Captioner]":
    """The family's class. This imports torch."""
    if settings.family not in recipes():
        raise InputError(f"This ctxcap has no models of the family {settings.family!r:.50}. Upgrade ctxcap.")
    module, _, name = recipes()[settings.family]["class"].partition(":")
    found: type[Captioner] = getattr(import_module(f"..models.{module}", __package__), name)
    return found


@cache
def recipes() -> dict[str, dict[str, Any]]:
    """Each family's file."""
    paths = sorted((path for path in files(__package__).iterdir() if path.name.endswith(".toml")), key=str)
    return {path.name.removesuffix(".toml"): tomllib.loads(path.read_text("utf-8")) for path in paths}
