"""LSMDC-Context as a `datasets` builder."""

from collections.abc import Callable, Iterator, Mapping
from typing import ClassVar

import datasets

from ...benchmark.dataset.manifest import Row
from ...benchmark.tasks import lsmdc
from ...benchmark.tasks.base import SPLITS
from ..writer.base import TaskBuilder
from .splits import split_of

AD = lsmdc.AD.name
SCRIPT = lsmdc.SCRIPT.name
STAR = lsmdc.STAR.name
CONTEXT_TOKENS = {AD: 400, SCRIPT: 600}

FilmRows = Callable[[], list[Row]]


class LsmdcContext(TaskBuilder):
    """One config, from a function for each film that gives its rows; so one film at a time is in memory."""

    BUILDER_CONFIGS: ClassVar = [datasets.BuilderConfig(name) for name in (AD, SCRIPT, STAR)]

    def __init__(self, config_name: str, films: Mapping[str, FilmRows], cache_dir: str) -> None:
        self._films = films
        super().__init__(cache_dir, "lsmdc-context", config_name)

    def replay_facts(self, row: Row) -> Row:
        return {name: row[name] for name in ("film", "screenplay_position", "alignment_confidence") if name in row}

    def splits(self) -> list[str]:
        return [split for split in SPLITS if split in map(split_of, self._films)]

    def rows(self, split: str) -> Iterator[Row]:
        for film in sorted(self._films):
            if split_of(film) == split:
                yield from self._films[film]()
