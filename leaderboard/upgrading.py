"""What boards of versions 1 and 2 made public, and today's do not."""

import logging
from dataclasses import replace
from pathlib import Path

from .board import BOARD, ENTRIES, PRIVATE_ENTRIES, WORKFLOW, Board, shares_hashes
from .entries import check_entries, entry_folders, write_description

log = logging.getLogger(__name__)


def warn_of_older_files(folder: Path, board: Board) -> None:
    """For a command that only reads them, and so may not mend them."""
    if _has_secret_hashes(board):
        log.warning(
            "%s has a hash of each reference, which confirms a guess. `ctxcap leaderboard update` takes them out.",
            folder / BOARD,
        )
    if (folder / WORKFLOW).is_file() and b"on: pull_request" in (folder / WORKFLOW).read_bytes().splitlines():
        log.warning(
            "A pull request can turn off the check in %s. Renew it with `ctxcap leaderboard update` and the options "
            "--install-from git+URL --overwrite.",
            folder / WORKFLOW,
        )


def remove_secret_hashes(folder: Path, board: Board) -> Board:
    """Take them out of the entries' files, and return the board without its own.

    An entry's hash covers only its own items, which may be one. What it showed of the entry's build is kept.
    """
    if not _has_secret_hashes(board):
        return board
    folders = entry_folders(folder, PRIVATE_ENTRIES, ENTRIES)
    for entry in check_entries(folder):
        if entry.description and (build := entry.description.build).references:
            # Any hash but the board's says that the references differ.
            all_references = build.dataset if entry.made_on == "other references" else board.references
            build = replace(build, references=None, all_references=all_references)
            write_description(folders[entry.name], replace(entry.description, build=build))
    return replace(board, items=[replace(item, caption=None) for item in board.items])


def _has_secret_hashes(board: Board) -> bool:
    return not shares_hashes(board.task) and any(item.caption for item in board.items)
