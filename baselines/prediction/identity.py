"""Telling one model from another, and one version of a user's model from the next."""

import inspect
import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from ...benchmark.files import StrPath, file_hash
from .predictor import Predictor

_WEIGHTS = (".bin", ".ckpt", ".gguf", ".h5", ".joblib", ".npy", ".npz", ".onnx", ".pkl", ".pt", ".pth", ".safetensors")


def is_built_in(predictor: Predictor) -> bool:
    """A built-in predictor's settings, with ctxcap's version, say all that decides its captions."""
    return type(predictor).__module__.partition(".")[0] == "ctxcap"


def as_json(settings: Mapping[str, object]) -> dict[str, object]:
    return dict(json.loads(json.dumps(dict(settings), default=str)))


def name_as_given(model: StrPath | Predictor) -> object:
    """What the user asked for. It stays the same when that model is edited or trained again."""
    if isinstance(model, str | os.PathLike):
        return str(Path(model).resolve()) if Path(model).is_dir() else os.fspath(model)
    if isinstance(model, Predictor):
        # Other attributes, such as those that `prepare` sets, may differ from one call to the next.
        kept = {*inspect.signature(type(model)).parameters, "folder"}
        arguments = {name: value for name, value in _attributes(model).items() if name.lstrip("_") in kept}
        return [type(model).__module__, type(model).__qualname__, arguments]
    return [getattr(model, name, type(model).__name__) for name in ("__module__", "__qualname__")]


def model_hash(predictor: Predictor) -> list[object]:
    """What can be seen of a user's predictor beyond its settings: its code, and the files of weights that it names."""
    if is_built_in(predictor):
        return []
    code = sorted(file_hash(path) for path in _source_files(predictor))
    named = _existing([*_attributes(predictor).values(), *predictor.settings().values()])
    files = [file for path in named for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    statuses = [file.stat() for file in files if file.suffix in _WEIGHTS and file.is_file()]
    weights = [(status.st_size, status.st_mtime_ns) for status in statuses]
    return [code, weights, None if predictor.settings() else _attributes(predictor)]


def paths_read(predictor: Predictor, *arguments: object) -> list[Path]:
    """The files and folders among a call's arguments, and the predictor's code."""
    return [*_existing(list(arguments)), *([] if is_built_in(predictor) else _source_files(predictor))]


def _attributes(predictor: Predictor) -> dict[str, object]:
    """Its texts, paths and numbers."""
    values = {name: str(value) if isinstance(value, Path) else value for name, value in vars(predictor).items()}
    return {name: value for name, value in values.items() if isinstance(value, str | int | float)}


def _existing(values: list[object]) -> list[Path]:
    # Unlike Path.exists, this takes any text, such as an empty one or a long prompt.
    return [Path(value) for value in values if isinstance(value, str | os.PathLike) and os.path.exists(value)]  # noqa: PTH110


def _source_files(predictor: Predictor) -> list[Path]:
    """The loaded modules of the class's own package, or those in and below its script's folder."""
    package = type(predictor).__module__.partition(".")[0]
    files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in list(sys.modules.items())}
    own = files.get(type(predictor).__module__)
    if not isinstance(own, str):  # a class that was typed at a prompt
        return []
    folder = f"{Path(files.get(package) or own).parent}{os.sep}"

    def is_own(name: str, file: str) -> bool:
        top = name.partition(".")[0]
        is_installed = "site-packages" in file or top == "ctxcap" or top in sys.stdlib_module_names
        return top == package or (file.startswith(folder) and not is_installed)

    paths = (Path(file) for name, file in files.items() if isinstance(file, str) and is_own(name, file))
    return [path for path in paths if path.is_file()]
