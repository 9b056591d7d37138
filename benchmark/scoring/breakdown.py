"""Scores for each value of a column, such as each film."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from ..errors import InputError
from ..formats.references import References
from ..formats.tables import column_name
from ..metrics.base import Array, Metric

NO_VALUE = "(none)"


@dataclass(frozen=True)
class Part:
    """The items that have one value in a column."""

    n: int
    scores: dict[str, float | None]


def items_by_value(references: References, column: str) -> dict[str, list[int]]:
    """The places of the items that have each value, sorted by value. An item with a list counts under each of it."""
    by_id = references.read_column(_find_column(references, column))
    places: dict[str, list[int]] = defaultdict(list)
    for place, item in enumerate(references.items):
        cell = by_id[item.id]
        values = cell if isinstance(cell, list | tuple) else [cell]
        if not all(isinstance(value, str | int | float | None) for value in values):
            raise InputError(
                f"The column {column} of {references.source} holds neither texts nor numbers, so scores cannot be "
                "broken down by it. Give --by another column."
            )
        labels = [str(value).strip() for value in values if value is not None]
        for label in dict.fromkeys(filter(None, labels)) or [NO_VALUE]:
            places[label].append(place)
    return {label: places[label] for label in sorted(places, key=_numbers_first)}


def scores_by_value(
    metrics: Mapping[str, Metric], statistics: Mapping[str, Array], places: Mapping[str, list[int]]
) -> dict[str, Part]:
    """From the statistics of the whole set, so that CIDEr's weights and the like are the same in every part."""
    return {
        label: Part(len(rows), {key: metric.score_of(statistics[key][rows]) for key, metric in metrics.items()})
        for label, rows in places.items()
    }


def _find_column(references: References, column: str) -> str:
    if column in references.columns:
        return column
    for name in references.columns:
        if column_name(name) == column_name(column):
            return name
    if not references.columns:
        raise InputError(
            f"There are no columns in {references.source} to break the scores down by. "
            f"Score against a dataset, or against a file of references that has the column {column!r:.70}."
        )
    raise InputError(
        f"There is no column {column!r:.70} in {references.source}. Choose from: {', '.join(references.columns)}."
    )


def _numbers_first(label: str) -> tuple[float, str]:
    """So that 9 comes before 10."""
    is_number = label.removeprefix("-").replace(".", "", 1).isdecimal()
    return float(label) if is_number else float("inf"), label
