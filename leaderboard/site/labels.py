"""What the site and its tables call things."""

from collections import Counter

from ...benchmark.text.words import fold
from ..standings import Leaderboard

CONTROLS = "Controls"
COVERAGE = "The share of the items that an entry has a caption for. A missing caption is scored as an empty one."
MADE_ON = {
    "same inputs": "The entry's copy of the dataset had the board's contexts and videos, and no other references.",
    "same references": "The entry's copy of the dataset had the board's references, but other contexts or videos.",
    "other references": "The entry's copy of the dataset had some other references. It is scored against the board's.",
    "another build": "The entry was made on another build of the dataset, whose contexts or videos may differ.",
}


def system_labels(board: Leaderboard) -> dict[str, str]:
    """Each entry's model, by the entry's name. Where models are named alike, the entry's own name is added."""
    spellings = {result.system: "".join(fold(result.model).split()) for result in board.results}
    counts = Counter(spellings.values())
    labels = {}
    for result in board.results:
        needs_name = counts[spellings[result.system]] > 1 and result.model != result.system
        labels[result.system] = f"{result.model} ({result.system})" if needs_name else result.model
    return labels


def rank_title(board: Leaderboard) -> str:
    return f"Rank by {board.metrics[board.ranked_by]}"
