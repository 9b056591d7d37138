"""A board's folder, and the ids, references and scoring that it is pinned to."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..benchmark.dataset.folder import open_split
from ..benchmark.dataset.manifest import RowEntry
from ..benchmark.errors import InputError
from ..benchmark.files import MEGABYTE, StrPath, write_text
from ..benchmark.formats.references import load_references
from ..benchmark.knowledge.schema import Extractor
from ..benchmark.metrics.registry import MetricChoice
from ..benchmark.output.pages import render
from ..benchmark.scoring.scorer import Scorer
from ..benchmark.stored import as_shape, read_stored, stored_text
from ..benchmark.tasks.base import Task
from ..benchmark.tasks.registry import find_task
from .kept_references import write_kept_references

log = logging.getLogger(__name__)

BOARD = "board.json"
ENTRIES = "entries"
PRIVATE = "private"
KEPT_REFERENCES = f"{PRIVATE}/references.jsonl"
CONTROLS = f"{PRIVATE}/controls"  # they quote contexts, titles and training captions, which may not be passed on
WORKFLOW = ".github/workflows/check-entries.yml"

_FORMAT = "ctxcap-board"
_FORMAT_VERSION = 2
_SIZE_LIMIT = 200 * MEGABYTE  # an item takes about 150 bytes
_ADVICE = "Restore it from the board's repository."


@dataclass(frozen=True)
class Item:
    """A row's hashes, as its build's manifest has them."""

    id: str
    caption: str
    contexts: str
    video: str


@dataclass(frozen=True)
class Board:
    title: str
    notice: str
    config: str  # a text config, and so a task's name
    split: str
    dataset: str  # the build's hash
    extra_inputs: list[str]  # what the build's options let into the contexts, and so every entry may have seen
    metrics: list[str]  # the keys of the scores; the first one ranks
    versions: dict[str, str]  # of each of those
    signature: str
    references: str  # their hash
    declaration: Task
    items: list[Item]

    @property
    def task(self) -> Task:
        return find_task(self.config, self.declaration, BOARD)


def init_leaderboard(
    board: StrPath,
    dataset: StrPath,
    *,
    config: str | None = None,
    split: str = "test",
    metrics: MetricChoice | None = None,
    extractor: Extractor | str | None = None,
    title: str | None = None,
    notice: str = "",
    install_from: str = "",
) -> Path:
    """Pin a new board in the folder `board` to a split of a dataset, and return its path.

    The first of the `metrics` ranks; they default to the task's. `notice` heads the site. `install_from` is where
    the pull request workflow gets ctxcap, as pip takes it.
    """
    folder = Path(board)
    found = open_split(dataset, config, split)
    task = found.task
    if (folder / BOARD).exists():
        raise InputError(f"{folder} is a board already, and its pins never change. Give a new folder.")
    if "${{" in install_from:
        raise InputError("GitHub would run the ${{ in --install-from. Give a plain address.")
    references = load_references(None, dataset, task.name, split)
    scorer = Scorer(references, metrics, None, extractor)
    if scorer.left_out:
        log.warning(
            "This board will never have %s, because a board's metrics do not change. It ranks by %s.",
            ", ".join(scorer.left_out),
            next(iter(scorer.metrics)),
        )
    pins = Board(
        title=title or f"{task.name}, {split} split",
        notice=notice,
        config=task.name,
        split=split,
        dataset=found.manifest.hash,
        extra_inputs=task.extra_inputs_of(found.manifest.options),
        metrics=list(scorer.metrics),
        versions={key: metric.version for key, metric in scorer.metrics.items()},
        signature=scorer.signature,
        references=references.hash,
        declaration=task,
        items=items_of(found.manifest.rows, task.name, split),
    )
    private_folder(folder)
    write_kept_references(folder / KEPT_REFERENCES, references)
    write_text(folder / WORKFLOW, render(__package__, "check-entries.yml", source=install_from))
    (folder / ENTRIES).mkdir(exist_ok=True)
    write_text(folder / BOARD, stored_text(_FORMAT, _FORMAT_VERSION, pins))
    return folder


def private_folder(board: Path) -> Path:
    """Where what holds references goes. Git ignores it, whatever the repository's own rules."""
    write_text(board / PRIVATE / ".gitignore", "*\n")
    return board / PRIVATE


def items_of(rows: Sequence[RowEntry], config: str, split: str) -> list[Item]:
    chosen = (row for row in rows if (row.config, row.split) == (config, split))
    return [Item(row.id, row.caption, row.contexts, row.video) for row in chosen]


def read_board(folder: Path) -> Board:
    if not (folder / BOARD).is_file():
        raise InputError(f"{folder} has no {BOARD}. Give a board's folder, or make one with `ctxcap leaderboard init`.")
    path = folder / BOARD
    fields = read_stored(path, _FORMAT, _FORMAT_VERSION, _SIZE_LIMIT, _ADVICE)
    if fields["format_version"] == 1:
        fields |= _added_in_version_2(as_shape(fields, _Version1, path, _ADVICE), path)
    board = as_shape(fields, Board, path, _ADVICE)
    if not (board.items and board.metrics) or board.versions.keys() != set(board.metrics):
        raise InputError(f"{path} lacks its items, its metrics or their versions. {_ADVICE}")
    return board


def signature_parts(signature: str) -> dict[str, str]:
    """Such as {"extractor": "bert-ace-1", "meteor": "1.5-1"}."""
    parts = (part.partition(":") for part in signature.split("|"))
    return {name: version for name, _, version in parts}


@dataclass(frozen=True)
class _Version1:
    """What the later fields are worked out from. Such a board has a built-in task and one version of each metric."""

    config: str
    query: str | None  # the only option of the build that it kept
    metrics: list[str]
    signature: str


def _added_in_version_2(old: _Version1, path: Path) -> dict[str, Any]:
    task = find_task(old.config, None, path)
    versions = signature_parts(old.signature)
    return {
        "extra_inputs": task.extra_inputs_of({"query": old.query}),
        "versions": {name: versions[name] for name in old.metrics if name in versions},
        "declaration": task,
    }
