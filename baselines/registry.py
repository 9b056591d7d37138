"""Finding a predictor: by its built-in name, as `module:name`, or in a run folder."""

import inspect
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from ..benchmark.dataset.folder import open_split
from ..benchmark.errors import InputError
from ..benchmark.files import StrPath
from ..benchmark.options import Decorator
from ..benchmark.plugins import import_object, is_import_name
from .prediction.inputs import offers
from .prediction.predictor import Predictor
from .recipes import trainable_models
from .vlm.settings import flags as vlm_flags


@dataclass(frozen=True)
class BuiltIn:
    location: str  # module:class within baselines/, imported on first use
    summary: str  # for --help
    options: Decorator | None = None  # its own flags for `ctxcap predict`; those given become the class's arguments
    needs: str = "id"  # a column without which it tells nothing as a control, though it does not read it

    def load(self) -> type[Predictor]:
        module, _, name = self.location.partition(":")
        found: type[Predictor] = getattr(import_module(f".{module}", __package__), name)
        return found


PREDICTORS = {
    "lead": BuiltIn("untrained.extractive:Lead", "the context's first sentence"),
    "nearest": BuiltIn("untrained.extractive:Nearest", "the context's sentence at the clip's place"),
    "selection": BuiltIn("untrained.selection:Selection", "a clause of the context, chosen by a small fitted model"),
    "retrieval": BuiltIn("untrained.retrieval:Retrieval", "a caption of the training clips that look most alike"),
    "vlm": BuiltIn("vlm.predictor:Vlm", "a video-language model, here or on a server; needs --raw", vlm_flags),
    "constant": BuiltIn("untrained.controls:Constant", "a control: one caption for every row"),
    "template": BuiltIn("untrained.controls:Template", "a control: the context's commonest name, and a fixed phrase"),
    "names": BuiltIn("untrained.controls:Names", "a control: only the two likeliest characters' names", needs="names"),
    "context": BuiltIn("untrained.controls:PastedContext", "a control: the first context, whole"),
    "title": BuiltIn("untrained.controls:Title", "a control: the video's title"),
}
CONTROLS = ("constant", "template", "names", "context", "title")


def find_predictor(model: StrPath | Predictor, settings: Mapping[str, object]) -> Predictor:
    """`settings` are the arguments of a predictor's class, or of a function that makes one."""
    if not isinstance(model, str | os.PathLike):
        return _made(model, getattr(model, "__name__", type(model).__name__), settings)
    name = os.fspath(model)
    if isinstance(model, str) and name in PREDICTORS:
        return _made(PREDICTORS[name].load(), name, settings)
    if Path(name).is_dir():
        from .runs.predictor import RunPredictor
        from .runs.run import load_run

        return _made(RunPredictor(load_run(Path(name))), name, settings)
    if is_import_name(name):
        return _made(import_object(name, "predictor"), name, settings)
    if name in trainable_models():
        raise InputError(f"{name} needs training. Run `ctxcap train {name} DATASET --out RUN`, and predict with RUN.")
    raise InputError(
        f"There is no model or run folder {name!r}. Give a folder made by `ctxcap train`, your own predictor as "
        f"module:name, or one of: {', '.join(PREDICTORS)}."
    )


def controls_for(dataset: StrPath, config: str | None = None, split: str = "test") -> list[str]:
    """The names of the built-in controls whose inputs this dataset has."""
    found = open_split(dataset, config, split)
    fitting = (name for name in CONTROLS if PREDICTORS[name].needs in found.columns)
    return [name for name in fitting if all(offers(found, column) for column in PREDICTORS[name].load().inputs)]


def typed_value(text: str) -> object:
    """A setting from the command line: as JSON if it is valid JSON, and else as text."""
    try:
        return json.loads(text)
    except ValueError:
        return text


def _made(found: object, name: str, settings: Mapping[str, object]) -> Predictor:
    if isinstance(found, Predictor):
        if settings:
            raise InputError(f"{name} takes no settings, such as {next(iter(settings))}. Leave that option out.")
        return found
    advice = "Give a subclass of ctxcap.Predictor, an instance of one, or a function that returns one."
    if not callable(found):
        raise InputError(f"{name} is not a predictor. {advice}")
    signature = inspect.signature(found)
    try:
        signature.bind(**settings)
    except TypeError as error:
        known = ", ".join(signature.parameters) or "none"
        raise InputError(f"{name} cannot be made with these settings: {error}. Its settings are: {known}.") from error
    predictor = found(**settings)
    if not isinstance(predictor, Predictor):
        raise InputError(f"{name} gave a {type(predictor).__name__}, which is not a predictor. {advice}")
    return predictor
