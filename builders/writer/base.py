"""What a builder hands to the writer: a `datasets` builder for each config, and a report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import datasets

from ...benchmark.dataset.manifest import Dropped, Row
from ...benchmark.files import MEGABYTE, read_text, value_hash
from ...benchmark.tasks.base import SPLITS, Column, Task
from ...benchmark.tasks.registry import TASKS


class TaskBuilder(datasets.GeneratorBasedBuilder):  # type: ignore[misc]
    """A `datasets` builder whose configs are tasks, and whose features are the task's columns."""

    @property
    def task(self) -> Task:
        return TASKS[self.config.name]

    @property
    def feature_settings(self) -> dict[str, Any] | None:
        """How the `features` column was made, and the `shape` of one frame's."""
        return None

    def video_hash(self, row: Row) -> str:
        return value_hash([row[column] for column in self.task.video_columns])

    def replay_facts(self, row: Row) -> Row:
        """What the manifest must say for the row to be made again without searching. Never the sources' text."""
        return {}

    def splits(self) -> list[str]:
        """The splits that have rows; `datasets` cannot load an empty one."""
        raise NotImplementedError

    def rows(self, split: str) -> Iterator[Row]:
        """The split's rows, in an order that depends on nothing but the rows."""
        raise NotImplementedError

    def _info(self) -> datasets.DatasetInfo:
        features = datasets.Features({column.name: self._feature(column) for column in self.task.columns})
        return datasets.DatasetInfo(self.task.description, self.task.citation, features=features)

    def _feature(self, column: Column) -> object:
        if column.type == "features" and self.feature_settings:
            shape = (None, *self.feature_settings["shape"])
            array = datasets.Array2D if len(shape) == 2 else datasets.Array3D
            return array(shape, "float16")
        text = datasets.Value("string")
        number = datasets.Value("int32")
        arguments = datasets.List({"role": text, "text": text})
        items = {
            "strings": text,
            "int32s": number,
            "entities": {"context": number, "text": text, "type": text, "subtype": text},
            "events": {"context": number, "type": text, "trigger": text, "arguments": arguments},
        }
        return datasets.List(items[column.type]) if column.type in items else datasets.Value(column.type)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split, {"split": split}) for split in self.splits()]

    def _generate_examples(self, split: str) -> Iterator[tuple[str, Row]]:
        return ((row["id"], row) for row in self.rows(split))


class InMemoryBuilder(TaskBuilder):
    """One task's config, from a list of rows for each split."""

    def __init__(self, task: Task, splits: Mapping[str, Sequence[Row]], cache_dir: Path) -> None:
        self._task = task
        self._splits = splits
        super().__init__(str(cache_dir), task.name, task.name)

    @property
    def task(self) -> Task:
        return self._task

    def splits(self) -> list[str]:
        return [split for split in SPLITS if self._splits.get(split)]

    def rows(self, split: str) -> Iterator[Row]:
        return iter(self._splits[split])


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


def read_notice(raw: Path) -> str:
    """What the raw folder's NOTICE.txt, if there is one, says about these sources."""
    path = raw / "NOTICE.txt"
    return " ".join(read_text(path, MEGABYTE).split()) if path.is_file() else ""
