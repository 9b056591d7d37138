"""News Video as a `datasets` builder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import datasets

from ...benchmark.dataset.folder import Row
from ...benchmark.files import value_hash
from ...benchmark.tasks.base import KNOWLEDGE_COLUMNS, TASKS, Task
from ..writer.base import TaskBuilder

CONFIG = "news-video"


class NewsVideo(TaskBuilder):
    BUILDER_CONFIGS: ClassVar = [datasets.BuilderConfig(CONFIG)]

    def __init__(self, splits: Mapping[str, Sequence[Row]], cache_dir: str, *, knowledge: bool) -> None:
        self._splits, self._knowledge = splits, knowledge
        super().__init__(cache_dir, CONFIG, CONFIG)

    @property
    def task(self) -> Task:
        return replace(TASKS[CONFIG], columns=TASKS[CONFIG].columns + (KNOWLEDGE_COLUMNS if self._knowledge else ()))

    def replay_facts(self, row: Row) -> Row:
        sources = zip(row["article_urls"], row["article_dates"], row["contexts"], strict=True)
        articles = [{"url": url, "date": day, "hash": value_hash(text)} for url, day, text in sources]
        return {"group": row["group"], "video_url": row["video_url"], "articles": articles}

    def splits(self) -> list[str]:
        return [split for split, rows in self._splits.items() if rows]

    def rows(self, split: str) -> Iterator[Row]:
        return iter(self._splits[split])
