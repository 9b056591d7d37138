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

VIDEO_SUFFIXES = (".mp4", ".webm", ".mkv", ".avi", ".mov", ".m4v", ".flv", ".3gp", ".mpg", ".ts")
_PAPERS: dict[str, tuple[str, Layer]] = {
    "vgg16-conv": ("vgg16.tv_in1k", "map"),
    "vgg16-fc2": ("vgg16.tv_in1k", "pooled"),
    "resnet152": ("resnet152.tv_in1k", "pooled"),
}


@dataclass(frozen=True)
class FeatureSet:
    name: str
    model: str  # timm's name
    layer: Layer


@dataclass(frozen=True)
class Options:
    sets: tuple[FeatureSet, ...]
    fps: float = 1
    precision: Precision = "auto"
    weights: Path | None = None
    engine: Engine = "local"
    ray_address: str | None = None

    @property
    def names(self) -> str:
        return ",".join(each.name for each in self.sets) or "none"


def feature_options(
    names: str | Sequence[str] | None,
    fps: float = 1,
    precision: Precision = "auto",
    weights: StrPath | None = None,
    engine: Engine = "local",
    ray_address: str | None = None,
) -> Options:
    given = [names or ""] if names is None or isinstance(names, str) else names
    parts = dict.fromkeys(part.strip().lower().removeprefix("timm/") for name in given for part in name.split(","))
    sets = tuple(_feature_set(name) for name in parts if name not in ("", "none"))
    if not 0 < fps <= 120:
        raise InputError(f"{fps} frames a second is out of range. Give more than 0 and at most 120.")
    if precision not in get_args(Precision) or engine not in get_args(Engine):
        raise InputError("The precision is auto or float32, and the engine local or ray. Choose from those.")
    if ray_address and engine != "ray":
        raise InputError("--ray-address is for the Ray engine. Add --engine ray.")
    file = None if weights is None else Path(weights)
    if file is not None:
        file = (file / "model.safetensors" if file.is_dir() else file).resolve()
        if not file.is_file():
            raise InputError(f"There is no file {file}. Give --weights a folder with the model's model.safetensors.")
        if len({each.model for each in sets}) != 1:
            raise InputError("--weights is for one network. Name its feature sets and no others.")
    return Options(sets, float(fps), precision, file, engine, ray_address)


def _feature_set(name: str) -> FeatureSet:
    if not re.fullmatch(r"[a-z0-9][\w.-]{0,100}", name):
        raise InputError(f"There is no feature set {name!r:.60}. Give {', '.join(_PAPERS)} or a timm model's name.")
    model = name.removesuffix("-map")
    return FeatureSet(name, *_PAPERS.get(name, (model, "pooled" if model == name else "map")))
