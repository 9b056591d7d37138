"""The stages of a recipe: what each trains on, and which weights it leaves alone."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...benchmark.dataset.manifest import read_manifest
from ...benchmark.errors import InputError
from ..data.examples import STAR, Example, Inputs, config_name, load_examples
from ..models.s2vt import TOP
from ..settings import Settings

log = logging.getLogger(__name__)

_VALIDATION_ROWS = 1000

Examples = tuple[list[Example], list[Example]]  # for training, and for validation


@dataclass(frozen=True)
class Stage:
    name: str
    training: Sequence[Example]
    validation: Sequence[Example]
    frozen: tuple[str, ...] = ()  # prefixes of parameters' names
    coverage: bool = True
    apart: bool = False  # all that is not frozen starts afresh


def stage_names(settings: Settings, inputs: Inputs, *, summaries: bool) -> list[str]:
    """The recipe's stages, without those for a part that the model lacks."""
    s2vt = settings.family == "s2vt"
    both, films = s2vt and settings.video and settings.pointer, inputs.task.startswith("lsmdc")
    applies = {
        "video": both,
        "summaries": summaries and settings.pointer and settings.family != "kavd",
        STAR: s2vt and settings.video and films,
        "top-frozen": both,
        "no-coverage": settings.pointer and settings.family != "kavd",
        # Rimle's video-only model for films writes SOMEONE: it has no way to know a name.
        "all": not (s2vt and films and not settings.pointer and STAR in settings.stages),
    }
    names = [name for name in dict.fromkeys(settings.stages) if applies[name]]
    if summaries and "summaries" not in names:
        raise InputError(
            "This recipe has no stage for --summaries. They are for article-only, and for s2vt-pointer and "
            "s2vt-article-only on news. Leave them out."
        )
    if not names:
        raise InputError(f"None of the stages {', '.join(settings.stages)} is for this model. Add all.")
    if not summaries and "summaries" in settings.stages and settings.pointer:
        log.info("No --summaries were given, so the pointer is not pretrained on any.")
    return names


def load_stages(names: Sequence[str], dataset: Path, inputs: Inputs, summaries: list[Example]) -> list[Stage]:
    own = _training_examples(dataset, inputs.config, inputs)
    stages: dict[str, Callable[[], Stage]] = {
        "video": lambda: Stage("video", _without_contexts(own[0]), _without_contexts(own[1])),
        # Merging two models that were trained apart: the video side comes from before, and the rest from this stage.
        "summaries": lambda: Stage("summaries", *_hold_out(summaries), frozen=(*TOP, "time."), apart=True),
        STAR: lambda: Stage(STAR, *_training_examples(dataset, config_name(STAR, inputs.features), inputs)),
        "top-frozen": lambda: Stage("top-frozen", *own, frozen=TOP),
        "no-coverage": lambda: Stage("no-coverage", *own, frozen=("pointer.attention.coverage",), coverage=False),
        "all": lambda: Stage("all", *own),
    }
    return [stages[name]() for name in names]


def _training_examples(dataset: Path, config: str, inputs: Inputs) -> Examples:
    training = load_examples(dataset, config, "train", inputs, targets=True)
    if "validation" in read_manifest(dataset).configs[config].splits:
        validation = load_examples(dataset, config, "validation", inputs, targets=True)
        return training, validation[:: -(-len(validation) // _VALIDATION_ROWS)]
    if len(training) < 2:
        raise InputError(f"{config} has one training row and none for validation. Build a larger dataset.")
    log.warning("%s has no validation split, so the last twentieth of its training rows stands in.", config)
    return _hold_out(training)


def _without_contexts(examples: Sequence[Example]) -> list[Example]:
    return [replace(example, contexts=()) for example in examples]


def _hold_out(examples: list[Example]) -> Examples:
    held = min(_VALIDATION_ROWS, -(-len(examples) // 20))
    return examples[:-held], examples[-held:]
