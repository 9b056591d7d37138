"""A board's folder, and the ids, references and scoring that it is pinned to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..benchmark.dataset.manifest import RowEntry
from ..benchmark.errors import InputError
from ..benchmark.files import MEGABYTE
from ..benchmark.stored import as_shape, read_stored, stored_text
from ..benchmark.tasks.base import SplitName, Task
from ..benchmark.tasks.registry import find_task

BOARD = "board.json"
ENTRIES = "entries"
SITE = "site"
PRIVATE = "private"
GIT_IGNORE = f"{PRIVATE}/.gitignore"
KEPT_REFERENCES = f"{PRIVATE}/references.jsonl"
CONTROLS = f"{PRIVATE}/controls"  # they quote contexts, titles and training captions, which may not be passed on
PRIVATE_ENTRIES = f"{PRIVATE}/{ENTRIES}"  # those that would give a hidden board's references away
PRIVATE_SITE = f"{PRIVATE}/{SITE}"
WORKFLOW = ".github/workflows/check-entries.yml"

_FORMAT = "ctxcap-board"
_FORMAT_VERSION = 3
_SIZE_LIMIT = 200 * MEGABYTE  # an item takes about 150 bytes
_ADVICE = "Restore it from the board's repository."


@dataclass(frozen=True)
class Item:
    """A row's hashes, as its build's manifest has them."""

    id: str
    caption: str | None  # None unless the task `shares_hashes`
    contexts: str
    video: str


@dataclass(frozen=True, kw_only=True)
class Board:
    title: str
    notice: str
    is_open: bool  # its site shows each item with its references, where a hidden board's gives only totals
    repository: str = ""  # where entrants clone it from
    install_from: str = ""  # where they and the workflow get ctxcap, as pip takes it
    get_dataset: str = ""  # a shell command that gives them the dataset in the folder DATASET
    config: str  # a text config, and so a task's name
    split: SplitName
    dataset: str  # the build's hash
    leaks: list[str] = field(default_factory=list)  # that build's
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

    @property
    def versioned_metrics(self) -> dict[str, str]:
        """Each as name@version, under the key of its score."""
        return {key: f"{key.partition('@')[0]}@{self.versions[key]}" for key in self.metrics}


def shares_hashes(task: Task) -> bool:
    """Whether single references may have public hashes. A hash confirms a guess, but labs compare rebuilds by them."""
    return task.is_public or task.is_rebuilt


def items_of(rows: Sequence[RowEntry], task: Task, split: str) -> list[Item]:
    chosen = (row for row in rows if (row.config, row.split) == (task.name, split))
    return [Item(row.id, row.caption if shares_hashes(task) else None, row.contexts, row.video) for row in chosen]


def board_text(board: Board) -> str:
    return stored_text(_FORMAT, _FORMAT_VERSION, board)


def read_board(folder: Path) -> Board:
    if not (folder / BOARD).is_file():
        raise InputError(f"{folder} has no {BOARD}. Give a board's folder, or make one with `ctxcap leaderboard init`.")
    path = folder / BOARD
    fields = read_stored(path, _FORMAT, _FORMAT_VERSION, _SIZE_LIMIT, _ADVICE)
    if fields["format_version"] == 1:
        fields |= _added_in_version_2(as_shape(fields, _Version1, path, _ADVICE), path)
    if fields["format_version"] < 3:
        fields["is_open"] = as_shape(fields | {"is_open": False}, Board, path, _ADVICE).task.is_public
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
