"""A board: the ids, references and scoring that it is pinned to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..benchmark.dataset.folder import open_split
from ..benchmark.dataset.manifest import RowEntry, caption_hash, read_manifest
from ..benchmark.errors import InputError, first_few
from ..benchmark.files import MEGABYTE, StrPath, write_jsonl, write_text
from ..benchmark.formats.references import References, ReferenceSource, load_references
from ..benchmark.knowledge.schema import Extractor
from ..benchmark.output.pages import render
from ..benchmark.scoring.scorer import Scorer
from ..benchmark.stored import as_shape, read_stored, stored_text
from ..benchmark.tasks.registry import TASKS

BOARD, ENTRIES, PRIVATE = "board.json", "entries", "private"
WORKFLOW = ".github/workflows/check-entries.yml"
_REFERENCES = f"{PRIVATE}/references.jsonl"
_FORMAT, _FORMAT_VERSION = "ctxcap-board", 1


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
    query: str | None  # the build's, for News Video
    metrics: list[str]
    signature: str
    references: str  # their hash
    items: list[Item]


def init_leaderboard(
    board: StrPath,
    dataset: StrPath,
    *,
    config: str | None = None,
    split: str = "test",
    metrics: Sequence[str] | None = None,
    extractor: Extractor | str | None = None,
    title: str | None = None,
    notice: str = "",
    install_from: str = "",
) -> Path:
    """Pin a new board in the folder `board` to a split of a dataset, and return its path.

    `notice` heads the site. `install_from` is where the pull request workflow gets ctxcap, as pip takes it.
    """
    folder, config = Path(board), open_split(dataset, config, split).task.name
    if (folder / BOARD).exists():
        raise InputError(f"{folder} is a board already, and its pins never change. Give a new folder.")
    if "${{" in install_from:
        raise InputError("GitHub would run the ${{ in --install-from. Give a plain address.")
    manifest, references = read_manifest(Path(dataset)), load_references(None, dataset, config, split)
    scorer = Scorer(references, metrics, None, extractor)
    pins = Board(
        title or f"{config}, {split} split",
        notice,
        config,
        split,
        manifest.hash,
        manifest.options.get("query"),
        list(scorer.metrics),
        scorer.signature,
        references.hash,
        items_of(manifest.rows, config, split),
    )
    lines = (
        {"id": item.id, "captions": item.captions, "group": item.group}
        | ({} if item.names is None else {"names": item.names})
        for item in references.items
    )
    write_jsonl(private_folder(folder).parent / _REFERENCES, lines)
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
    advice = "Restore it from the board's repository."
    fields = read_stored(folder / BOARD, _FORMAT, _FORMAT_VERSION, 100 * MEGABYTE, advice)
    board = as_shape(fields, Board, folder / BOARD, advice)
    if board.config not in TASKS:
        raise InputError(f"{folder} is for the task {board.config!r}, which this ctxcap lacks. Upgrade ctxcap.")
    return board


def pinned_references(
    board: Board, folder: Path, references: ReferenceSource | None, dataset: StrPath | None
) -> References:
    """The keeper's copy, or else those given, provided that they are the board's."""
    if references is None and dataset is None:
        references = folder / _REFERENCES
        if not references.is_file():
            raise InputError(f"Only the board's keeper has {references}. Give --dataset with the same references.")
    where = (None, "test") if dataset is None else (board.config, board.split)
    given = load_references(references, dataset, *where)
    by_id = {item.id: item for item in given.items}
    advice = "Give the references that the board was pinned to."
    if missing := [item.id for item in board.items if item.id not in by_id]:
        raise InputError(f"{given.source} lacks the board's {first_few(missing)}. {advice}")
    pinned = replace(given, items=tuple(by_id[item.id] for item in board.items), task=TASKS[board.config])
    if pinned.hash != board.references:
        changed = [item.id for item in board.items if caption_hash(by_id[item.id].captions) != item.caption]
        what = first_few(changed) or "names or groups"
        raise InputError(f"{given.source} differs from the board in {what}. {advice}")
    return pinned
