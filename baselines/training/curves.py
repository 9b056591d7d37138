"""A run's loss and validation figure by epoch, as a table and as a picture."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from ...benchmark.files import replacing, write_jsonl


def write_history(folder: Path, history: Sequence[dict[str, Any]]) -> None:
    write_jsonl(folder / "history.jsonl", history)


def draw_curves(folder: Path, history: Sequence[dict[str, Any]], metric: str) -> None:
    figure = Figure(figsize=(9, 3.5), layout="constrained")
    for number, (key, title) in enumerate((("loss", "Training loss"), ("validation", f"Validation {metric}")), start=1):
        axes = figure.add_subplot(1, 2, number, title=title, xlabel="Epoch")
        for stage in dict.fromkeys(entry["stage"] for entry in history):
            points = [(epoch, entry[key]) for epoch, entry in enumerate(history, start=1) if entry["stage"] == stage]
            axes.plot(*zip(*points, strict=True), marker=".", label=stage)
        axes.legend(title="Stage")
    with replacing(folder / "curves.svg") as partial:
        figure.savefig(partial, format="svg")
