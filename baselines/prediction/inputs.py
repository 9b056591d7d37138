"""Matching what a predictor declares with what a dataset has."""

from collections.abc import Sequence

from ...benchmark.dataset.folder import Split, open_split
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath
from ...benchmark.tasks.base import Source
from .predictor import Predictor
from .registry import CONTROLS, PREDICTORS
from .rows import FEATURES, VIDEO, has_column


def name_of(predictor: Predictor) -> str:
    return predictor.name or type(predictor).__name__


def inputs_for(predictor: Predictor, split: Split) -> tuple[str, ...]:
    """The columns that the predictor will get, or an error that says which one the dataset lacks."""
    name = name_of(predictor)
    if isinstance(predictor.inputs, str) or isinstance(predictor.optional_inputs, str):
        raise InputError(f'{name} gives its inputs as one text. Give a list, such as ["contexts"].')
    for column in predictor.inputs:
        if not _offers(split, column):
            raise InputError(
                f"{name} reads {column}, which {split.config} in {split.folder} lacks. {_advice(split, column)}"
            )
    optional = [column for column in predictor.optional_inputs if _offers(split, column)]
    return tuple(dict.fromkeys(column for column in (*predictor.inputs, *optional) if column != "id"))


def control_reasons(predictor: Predictor, split: Split, inputs: Sequence[str], shuffled: Sequence[Source]) -> list[str]:
    """Why these predictions are a control and not a result. There is no reason if they are a result."""
    reasons = ["It is declared a control."] if predictor.is_control else []
    for column in inputs:
        if column != VIDEO and split.columns[column].role != "input":
            reasons.append(f"It reads the {split.columns[column].role} column {column}, which no model may see.")
    return reasons + [f"Each row was given another row's {source}." for source in shuffled]


def controls_for(dataset: StrPath, config: str | None = None, split: str = "test") -> list[str]:
    """The names of the built-in controls whose inputs this dataset has."""
    found = open_split(dataset, config, split)
    return [name for name in CONTROLS if all(_offers(found, column) for column in PREDICTORS[name].load().inputs)]


def _offers(split: Split, column: str) -> bool:
    if column == "contexts" and column in split.columns:
        return any(row["contexts"] for row in split.rows("contexts"))
    return has_column(split, column)


def _advice(split: Split, column: str) -> str:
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
