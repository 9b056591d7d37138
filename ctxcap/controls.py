"""A task's controls, put on its board. This joins the baselines and the leaderboard, which never import each other."""

from pathlib import Path

from .baselines.predict import predict
from .baselines.registry import PREDICTORS, controls_for
from .benchmark.files import StrPath
from .leaderboard.board import read_board
from .leaderboard.entering import add_control

_MAX_CHARACTERS = 10_000  # a longer pasted context could pass a metric's limit, and the board would not build


def add_controls(board: StrPath, dataset: StrPath) -> list[Path]:
    """Run every built-in control whose inputs the dataset has, put each on the board, and return their folders.

    They are kept in the board's private folder, since they quote the dataset. The board shows their scores apart.
    """
    pins = read_board(Path(board))
    folders = []
    for name in controls_for(dataset, pins.config, pins.split):
        captions = predict(name, dataset, config=pins.config, split=pins.split)
        shortened = {key: caption[:_MAX_CHARACTERS] for key, caption in captions.items()}
        reason = f"It writes {PREDICTORS[name].summary.removeprefix('a control: ')}."
        folders.append(add_control(board, dataset, name, shortened, reason))
    return folders
