"""Making a board, and changing what it is not pinned to."""

import json
import logging
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import cast

from ..benchmark.dataset.folder import open_split
from ..benchmark.errors import InputError
from ..benchmark.files import StrPath, write_text
from ..benchmark.formats.references import load_references
from ..benchmark.knowledge.schema import Extractor
from ..benchmark.metrics.registry import MetricChoice
from ..benchmark.output.pages import render
from ..benchmark.outputs import output_folder
from ..benchmark.scoring.scorer import SetScorer
from ..benchmark.tasks.base import SplitName
from .addresses import check_public_text
from .board import (
    BOARD,
    ENTRIES,
    GIT_IGNORE,
    KEPT_REFERENCES,
    SITE,
    WORKFLOW,
    Board,
    board_text,
    items_of,
    read_board,
)
from .kept_references import write_kept_references
from .secrecy import ignore_private_folder, refuse_dataset_within
from .site.files import remove_open_site
from .upgrading import remove_secret_hashes

log = logging.getLogger(__name__)

_COMMAND = "leaderboard init"  # `update` writes the same files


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
    is_open: bool | None = None,
    repository: str = "",
    install_from: str = "",
    get_dataset: str = "",
    overwrite: bool = False,
) -> Path:
    """Pin a new board in the folder `board` to a split of a dataset, and return its path.

    The first of the `metrics` ranks; they default to the task's. `notice` heads the site. With `is_open` the site
    shows every item with its references, and otherwise only totals; by default only a public dataset's board is open.
    `repository` is where entrants clone the board from. `install_from` is where they and the pull request workflow get
    ctxcap, as pip takes it; by default that is the git address that this ctxcap was installed from, if any.
    `get_dataset` is a shell command for entrants, which puts the dataset into the folder DATASET.
    """
    folder = Path(board)
    found = open_split(dataset, config, split)
    task = found.task
    names = [BOARD, WORKFLOW, GIT_IGNORE, KEPT_REFERENCES]
    references = load_references(None, dataset, task.name, split)
    if (folder / BOARD).exists() and not overwrite and read_board(folder).references != references.hash:
        raise _already_a_board(folder)
    scorer = SetScorer(references, metrics, None, extractor, ranks=True)
    pins = Board(
        title=title or f"{task.name}, {split} split",
        notice=notice,
        is_open=task.is_public if is_open is None else is_open,
        repository=check_public_text(repository, "--repository"),
        install_from=check_public_text(install_from, "--install-from") or _installed_from(),
        get_dataset=check_public_text(get_dataset, "--get-dataset"),
        config=task.name,
        split=cast(SplitName, split),
        dataset=found.manifest.hash,
        leaks=found.manifest.leaks,
        extra_inputs=task.extra_inputs_of(found.manifest.options),
        metrics=list(scorer.metrics),
        versions={key: metric.version for key, metric in scorer.metrics.items()},
        signature=scorer.signature,
        references=references.hash,
        declaration=task,
        items=items_of(found.manifest.rows, task, split),
    )
    if (folder / BOARD).exists() and not overwrite and board_text(read_board(folder)) != board_text(pins):
        raise _already_a_board(folder)
    if scorer.left_out:
        log.warning("This board will never have %s, because its metrics do not change.", ", ".join(scorer.left_out))

    output = output_folder(folder, _COMMAND, names, inputs=[found.folder], overwrite=overwrite)
    if not pins.is_open:
        refuse_dataset_within(folder, found.folder)
        remove_open_site(folder / SITE, overwrite=overwrite)
    with output.writing() as new:
        ignore_private_folder(new)
        write_kept_references(new / KEPT_REFERENCES, references)
        _write_workflow(new, pins)
        write_text(new / BOARD, board_text(pins))
    (folder / ENTRIES).mkdir(exist_ok=True)
    return folder


def update_leaderboard(
    board: StrPath,
    *,
    title: str | None = None,
    notice: str | None = None,
    is_open: bool | None = None,
    repository: str | None = None,
    install_from: str | None = None,
    get_dataset: str | None = None,
    overwrite: bool = False,
) -> Path:
    """Change those of `init_leaderboard`'s settings that are given, and return the board's path. No score changes.

    An older board is saved in today's format, and a custom dataset's then loses the hashes of single references.
    A hidden board loses a site that shows single items. `install_from` also writes the pull request workflow anew.
    """
    folder = Path(board)
    old = read_board(folder)
    pins = replace(
        old,
        title=title or old.title,
        notice=old.notice if notice is None else notice,
        is_open=old.is_open if is_open is None else is_open,
        repository=old.repository if repository is None else check_public_text(repository, "--repository"),
        install_from=old.install_from if install_from is None else check_public_text(install_from, "--install-from"),
        get_dataset=old.get_dataset if get_dataset is None else check_public_text(get_dataset, "--get-dataset"),
    )
    if install_from is not None:
        output_folder(folder, _COMMAND, [WORKFLOW], overwrite=overwrite)  # refuses before anything has changed
    if not pins.is_open:
        remove_open_site(folder / SITE, overwrite=overwrite)
    pins = remove_secret_hashes(folder, pins)
    # board.json is replaced whoever wrote it, since the new one keeps all that it says.
    with output_folder(folder, _COMMAND, [BOARD], overwrite=True).writing() as new:
        write_text(new / BOARD, board_text(pins))
        if install_from is not None:
            _write_workflow(new, pins)
    return folder


def _already_a_board(folder: Path) -> InputError:
    return InputError(
        f"{folder} is a board already, and its pins never change. Give a new folder, or change its other settings "
        "with `ctxcap leaderboard update`."
    )


def _write_workflow(folder: Path, board: Board) -> None:
    write_text(folder / WORKFLOW, render(__package__, "check-entries.yml", source=board.install_from))


def _installed_from() -> str:
    """As pip records it, without any password."""
    try:
        origin = json.loads(metadata.distribution("ctxcap").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return ""
    if origin.get("vcs_info", {}).get("vcs") == "git" and origin["url"].startswith("https://"):
        return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"
    return ""
