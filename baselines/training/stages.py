"""The stages of a run: which of a model's plans apply, and the rows of each."""

import logging
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from ...benchmark.dataset.folder import Split, split_of
from ...benchmark.errors import InputError
from ..data.examples import Example, load_examples
from ..data.inputs import Inputs
from ..models.base import StagePlan
from ..recipes import model_class
from ..settings import Settings

log = logging.getLogger(__name__)

_VALIDATION_ROWS = 1000

Examples = tuple[list[Example], list[Example]]  # for training, and for validation


@dataclass(frozen=True)
class Stage:
    plan: StagePlan
    training: Sequence[Example]
    validation: Sequence[Example]


def choose_plans(
    model: str, settings: Settings, inputs: Inputs, split: Split, *, has_summaries: bool
) -> list[StagePlan]:
    """The `stages` setting, without those that the model does not offer or that have no data."""
    pretraining = split.task.pretraining
    can_pretrain = pretraining is not None and inputs.config_of(pretraining) in split.manifest.configs
    offered = {plan.name: plan for plan in model_class(settings).stage_plans(settings, can_pretrain=can_pretrain)}
    plans = [offered[name] for name in dict.fromkeys(settings.stages) if name in offered]
    takes_summaries = any(plan.data == "summaries" for plan in plans)
    if has_summaries and not takes_summaries:
        raise InputError(f"The recipe of {model} for {split.task.name} has no stage for --summaries. Leave them out.")
    if takes_summaries and not has_summaries:
        log.info("No --summaries were given, so the pointer is not pretrained on any.")
        plans = [plan for plan in plans if plan.data != "summaries"]
    if not plans:
        raise InputError(f"None of the stages {', '.join(settings.stages)} is for this model. Add all.")
    return plans


def load_stages(
    plans: Sequence[StagePlan], settings: Settings, inputs: Inputs, split: Split, summaries: list[Example]
) -> list[Stage]:
    @cache
    def examples_of(data: str) -> Examples:
        if data == "summaries":
            return _hold_out(summaries)
        task = str(split.task.pretraining) if data == "pretraining" else inputs.task
        return _training_examples(split, inputs.config_of(task), settings, inputs)

    stages = []
    for plan in plans:
        training, validation = examples_of(plan.data)
        if not plan.contexts:
            training = [replace(example, contexts=()) for example in training]
            validation = [replace(example, contexts=()) for example in validation]
        stages.append(Stage(plan, training, validation))
    return stages


def other_inputs(split: Split, settings: Settings, inputs: Inputs) -> list[Example]:
    """The rows of the dataset's other splits, with their text inputs alone."""
    names = [name for name in split.manifest.configs[inputs.task].splits if name != split.name]
    splits = (split_of(split.folder, split.manifest, inputs.task, name) for name in names)
    columns = model_class(settings).reads(settings).columns
    return [example for other in splits for example in load_examples(other, columns, inputs.gate_types, targets=False)]


def _training_examples(split: Split, config: str, settings: Settings, inputs: Inputs) -> Examples:
    def load(name: str) -> list[Example]:
        found = split_of(split.folder, split.manifest, config, name)
        return load_examples(found, model_class(settings).reads(settings).columns, inputs.gate_types, targets=True)

    training = load("train")
    if "validation" in split.manifest.configs[config].splits and "validation" not in split.manifest.hidden_splits:
        validation = load("validation")
        validation = validation[:: math.ceil(len(validation) / _VALIDATION_ROWS)]
    elif len(training) < 2:
        raise InputError(f"{config} has one training row and none for validation. Build a larger dataset.")
    else:
        log.info("%s has no validation split, so the last twentieth of its training rows stands in.", config)
        training, validation = _hold_out(training)
    if 0 < settings.training_rows < len(training):
        training = random.Random(settings.seed).sample(training, settings.training_rows)
    return training, validation


def _hold_out(examples: list[Example]) -> Examples:
    held = min(_VALIDATION_ROWS, math.ceil(len(examples) / 20))
    return examples[:-held], examples[-held:]
