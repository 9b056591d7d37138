"""The commands that take an entrant from nothing to a pull request. They work when pasted into a shell."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.tasks.base import Access
from ..addresses import git_origin
from ..board import Board

_PREDICT = """\
python - <<'END'
import json
import ctxcap

with open("predictions.jsonl", "w") as file:
    for row in ctxcap.load_inputs("{dataset}", "{config}", "{split}", video=True):
        caption = "Someone walks in."  # your model's caption for this row
        print(json.dumps({{"id": row["id"], "caption": caption}}), file=file)
END"""
_COMMIT = """\
git -C board switch --create my-model
git -C board add entries/my-model
git -C board commit --message 'Add My model'"""


@dataclass(frozen=True)
class Steps:
    """A step is empty where the board does not know enough to give it."""

    install: str
    clone: str
    about_dataset: str  # prose, with code in backticks
    get_dataset: str
    predict: str
    add: str
    score: str
    holds_references: bool  # every entrant's copy of the dataset has them
    commit: str = _COMMIT


def steps_for(board: Board, folder: Path, *, has_plugins: bool) -> Steps:
    task = board.task
    dataset = task.name if task.is_public and not board.get_dataset else "DATASET"
    repository = board.repository or git_origin(folder)
    if board.get_dataset:
        access = Access("This saves it in the folder `DATASET`.", (board.get_dataset,))
    else:
        access = task.access or Access("Ask the board's keeper for the entrants' copy, and name its folder `DATASET`.")
    return Steps(
        install=board.install_from and shlex.join(["pip", "install", board.install_from]),
        clone=repository and shlex.join(["git", "clone", repository, "board"]),
        about_dataset=access.about,
        get_dataset="\n".join(access.commands) if dataset == "DATASET" else "",
        predict=_PREDICT.format(dataset=dataset, config=task.name, split=board.split),
        add=(
            f"ctxcap leaderboard add board predictions.jsonl --dataset {dataset} \\\n"
            '  --model "My model" --authors "Our lab" --saw none'
        ),
        score="" if has_plugins else f"ctxcap leaderboard score board my-model --dataset {dataset}",
        holds_references=board.is_open or task.is_public or (task.is_rebuilt and not board.get_dataset),
    )
