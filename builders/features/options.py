"""Feature sets by name, and the options of a run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from ...benchmark.errors import InputError
from ...benchmark.files import StrPath

Precision = Literal["auto", "float32"]
Engine = Literal["local", "ray"]
Layer = Literal["pooled", "map"]

SIGLIP = "google/siglip-base-patch16-224"
_PAPERS: dict[str, tuple[str, Layer]] = {
    "vgg16-conv": ("vgg16.tv_in1k", "map"),
    "vgg16-fc2": ("vgg16.tv_in1k", "pooled"),
    "resnet152": ("resnet152.tv_in1k", "pooled"),
}
_MODELS = {"siglip": SIGLIP, "siglip-base-patch16-224": SIGLIP}
NAMED_SETS = ", ".join(["siglip", *_PAPERS])


@dataclass(frozen=True)
class FeatureSet:
    name: str
    model: str  # timm's name, or SIGLIP
    layer: Layer


@dataclass(frozen=True)
class Options:
    sets: tuple[FeatureSet, ...]
    fps: float = 1
    precision: Precision = "float32"
    weights: Path | None = None
    engine: Engine = "local"
    ray_address: str | None = None

    @property
    def names(self) -> str:
        return ",".join(each.name for each in self.sets) or "none"


def feature_options(
    names: str | Sequence[str] | None,
    fps: float = 1,
    precision: Precision = "float32",
    weights: StrPath | None = None,
    engine: Engine = "local",
    ray_address: str | None = None,
) -> Options:
    sets = tuple(_feature_set(name) for name in _set_names(names))
    if not 0 < fps <= 120:
        raise InputError(f"{fps} frames a second is out of range. Give more than 0 and at most 120.")
    if precision not in get_args(Precision) or engine not in get_args(Engine):
        raise InputError("The precision is auto or float32, and the engine local or ray. Choose from those.")
    if ray_address and engine != "ray":
        raise InputError("--ray-address is for the Ray engine. Add --engine ray.")
    file = None if weights is None else _weights_file(Path(weights), sets)
    return Options(sets, fps=float(fps), precision=precision, weights=file, engine=engine, ray_address=ray_address)


def _set_names(names: str | Sequence[str] | None) -> list[str]:
    """Each once, and without its owner on the Hub, since it becomes part of a config's name."""
    listed = names if isinstance(names, str) else ",".join(names or ())
    plain = (name.strip().lower().removeprefix("timm/").removeprefix("google/") for name in listed.split(","))
    return [name for name in dict.fromkeys(plain) if name not in ("", "none")]


def _weights_file(weights: Path, sets: Sequence[FeatureSet]) -> Path:
    file = (weights / "model.safetensors" if weights.is_dir() else weights).resolve()
    if not file.is_file():
        raise InputError(f"There is no file {file}. Give --weights a folder with the model's model.safetensors.")
    if len({each.model for each in sets}) != 1:
        raise InputError("--weights is for one network. Name its feature sets and no others.")
    return file


def _feature_set(name: str) -> FeatureSet:
    if not re.fullmatch(r"[a-z0-9][\w.-]{0,100}", name):
        raise InputError(f"There is no feature set {name!r:.60}. Give {NAMED_SETS} or a timm model's name.")
    if name in _PAPERS:
        return FeatureSet(name, *_PAPERS[name])
    model = name.removesuffix("-map")
    return FeatureSet(name, _MODELS.get(model, model), "map" if name.endswith("-map") else "pooled")
