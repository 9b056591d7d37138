"""What a builder hands to the writer: a `datasets` builder for each config, and a report."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import datasets

from ..benchmark.dataset import Row
from ..benchmark.tasks import TASKS, Column, Task


class TaskBuilder(datasets.GeneratorBasedBuilder):  # type: ignore[misc]
    """A `datasets` builder whose configs are tasks, and whose features are the task's columns."""

    @property
    def task(self) -> Task:
        return TASKS[self.config.name]

    def splits(self) -> list[str]:
        """The splits that have rows; `datasets` cannot load an empty one."""
        raise NotImplementedError

    def rows(self, split: str) -> Iterator[Row]:
        """The split's rows, in an order that depends on nothing but the rows."""
        raise NotImplementedError

    def _info(self) -> datasets.DatasetInfo:
        features = datasets.Features({column.name: _feature(column) for column in self.task.columns})
        return datasets.DatasetInfo(self.task.description, self.task.citation, features=features)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split, {"split": split}) for split in self.splits()]

    def _generate_examples(self, split: str) -> Iterator[tuple[str, Row]]:
        return ((row["id"], row) for row in self.rows(split))


@dataclass(frozen=True)
class Dropped:
    item: str  # the id of a row, or of a group of rows such as a film
    config: str
    rows: int
    reason: str  # a fixed word or two, to count by
    detail: str


@dataclass
class Report:
    """What only the builder knows, for the manifest and the card."""

    dataset: str
    options: dict[str, Any]
    inputs: dict[str, str] = field(default_factory=dict)  # SHA-256 by path within the raw folder
    dropped: list[Dropped] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    notice: str = ""  # heads the card
    card_sections: dict[str, str] = field(default_factory=dict)  # Markdown by title


def _feature(column: Column) -> object:
    return datasets.List(datasets.Value("string")) if column.type == "strings" else datasets.Value(column.type)
