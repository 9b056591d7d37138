"""One model a file. In the shapes, B is the batch, N frames, I words or entities of the context, and T steps."""

from pathlib import Path

from ..data.examples import Inputs
from ..data.vocabulary import Vocabulary
from ..settings import Settings
from .base import Captioner
from .kavd import KaVD
from .pointer_generator import PointerGenerator
from .s2vt import S2VT
from .words import WordModel

_WORD_MODELS: dict[str, type[WordModel]] = {"kavd": KaVD, "pointer_generator": PointerGenerator, "s2vt": S2VT}


def new_word_model(settings: Settings, inputs: Inputs, vocabulary: Vocabulary) -> WordModel:
    return _WORD_MODELS[settings.family](settings, inputs, vocabulary)


def load_model(folder: Path, settings: Settings, inputs: Inputs) -> Captioner:
    if settings.family in _WORD_MODELS:
        return _WORD_MODELS[settings.family].load(folder, settings, inputs)
    from .t5 import T5Context

    return T5Context.load(folder, settings, inputs)
