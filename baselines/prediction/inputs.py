"""Matching what a predictor declares with what a dataset has."""

from collections.abc import Sequence
from pathlib import Path

from ...benchmark.dataset.folder import Split, split_of
from ...benchmark.dataset.manifest import read_manifest
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath
from ...benchmark.tasks.base import Source
from ..data.rows import FEATURES, VIDEO, has_column
from .predictor import Job, Predictor


def name_of(predictor: Predictor) -> str:
    return predictor.name or type(predictor).__name__


def choose_split(predictor: Predictor, dataset: StrPath, config: str | None, split: str) -> Split:
    if Path(dataset).is_file():
        raise InputError(f"{dataset} is a file and not a dataset folder. Give a folder made by `ctxcap build`.")
    manifest = read_manifest(dataset)
    return split_of(Path(dataset), manifest, predictor.choose_config(manifest, config), split)


def checked_leaks(predictor: Predictor, job: Job, split: Split, *, allow_leaks: bool) -> list[str]:
    """Those that the datasets were built with have been allowed once, and are only passed on."""
    found = list(predictor.find_leaks(job))
    if found and not allow_leaks:
        raise InputError(
            f"{' '.join(found)} Its scores would be too high. Train it again on this dataset's own training split, or "
            "on one without those rows. --allow-leaks goes on, and is recorded with the predictions."
        )
    return list(dict.fromkeys([*split.manifest.leaks, *predictor.training_leaks, *found]))


def inputs_for(predictor: Predictor, split: Split) -> tuple[str, ...]:
    """The columns that the predictor will get, or an error that says which one the dataset lacks."""
    name = name_of(predictor)
    if isinstance(predictor.inputs, str) or isinstance(predictor.optional_inputs, str):
        raise InputError(f'{name} gives its inputs as one text. Give a list, such as ["contexts"].')
    for column in predictor.inputs:
        if not offers(split, column):
            raise InputError(
                f"{name} reads {column}, which {split.config} in {split.folder} lacks. {_advice(split, column)}"
            )
    optional = [column for column in predictor.optional_inputs_for(split.task) if offers(split, column)]
    return tuple(dict.fromkeys(column for column in (*predictor.inputs, *optional) if column != "id"))


def control_reasons(predictor: Predictor, split: Split, inputs: Sequence[str], shuffled: Sequence[Source]) -> list[str]:
    """Why these predictions are a control and not a result. There is no reason if they are a result."""
    reasons = ["It is declared a control."] if predictor.is_control else []
    for column in inputs:
        if column != VIDEO and split.readable_columns[column].role != "input":
            reasons.append(f"It reads the {split.columns[column].role} column {column}, which no model may see.")
    return reasons + [f"Each row was given another row's {source}." for source in shuffled]


def offers(split: Split, column: str) -> bool:
    if column == "contexts" and column in split.columns:
        return any(row["contexts"] for row in split.rows("contexts"))
    is_hidden = split.name in split.manifest.hidden_splits and column in split.columns
    return has_column(split, column) and not (is_hidden and split.readable_columns[column].role == "target")


def _advice(split: Split, column: str) -> str:
    if column in split.columns and split.readable_columns[column].role == "target":
        return "It was published without its references. Choose a model that reads the inputs alone."
    if column == FEATURES:
        return "Build the dataset with --features."
    if column == VIDEO:
        return "Build the dataset from a raw folder that has its videos."
    configs = split.manifest.configs
    others = [
        name for name in split.manifest.text_configs if name != split.task.name and column in configs[name].columns
    ]
    if others:
        return f"Choose another config, such as --config {others[0]}."
    return f"Its columns are: {', '.join(name for name in split.columns if name != column)}."
