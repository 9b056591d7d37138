"""The commands that take an entrant from nothing to a pull request. They work when pasted into a shell."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.knowledge.extraction import built_in_extractor
from ...benchmark.metrics.registry import built_in_metric
from ..addresses import git_origin
from ..board import Board, signature_parts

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
    get_dataset: str
    predict: str
    add: str
    score: str
    holds_references: bool  # every entrant's copy of the dataset has them
    commit: str = _COMMIT


def steps_for(board: Board, folder: Path) -> Steps:
    task = board.task
    dataset = task.name if task.is_public else "DATASET"
    repository = board.repository or git_origin(folder)
    return Steps(
        install=board.install_from and shlex.join(["pip", "install", board.install_from]),
        clone=repository and shlex.join(["git", "clone", repository, "board"]),
        get_dataset="\n".join(task.access.commands if task.access and not task.is_public else ()),
        predict=_PREDICT.format(dataset=dataset, config=task.name, split=board.split),
        add=(
            f"ctxcap leaderboard add board predictions.jsonl --dataset {dataset} \\\n"
            '  --model "My model" --authors "Our lab" --saw none'
        ),
        score=f"ctxcap leaderboard score board my-model --dataset {dataset}" if _is_built_in(board) else "",
        holds_references=board.is_open or task.is_public or task.is_rebuilt,
    )


def _is_built_in(board: Board) -> bool:
    extractor = signature_parts(board.signature).get("extractor")
    has_metrics = all(map(built_in_metric, board.versioned_metrics.values()))
    return has_metrics and (extractor is None or built_in_extractor(extractor) is not None)
