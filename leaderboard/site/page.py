"""The site's page, which needs no server or network."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...benchmark.output.axes import Axis, axis_for
from ...benchmark.output.display import figure, span
from ...benchmark.output.pages import render
from ..standings import CONTROLS_NOTE, PUBLISHED_CAVEAT, Leaderboard, share
from ..tracks import TRACKS, track_title
from .examples import Examples
from .labels import COVERAGE, MADE_ON, rank_title, system_labels
from .marks import MARK_KINDS
from .steps import Steps


@dataclass(frozen=True)
class Download:
    title: str
    name: str
    text: str

    @property
    def copy(self) -> str:
        """An address that holds the file itself."""
        data = base64.b64encode(self.text.encode(errors="backslashreplace")).decode()
        return f"data:application/octet-stream;base64,{data}"


def as_page(board: Leaderboard, examples: Examples | None, steps: Steps | None, downloads: Sequence[Download]) -> str:
    """Only an open site has `examples`, and only a board has `steps`."""
    labels = system_labels(board)
    return render(
        __package__,
        "index.html",
        title=board.title,
        board=board,
        task=board.declared_task,
        labels=labels,
        rank_title=rank_title(board),
        axes={metric: _axis(board, metric) for metric in board.metrics},
        downloads=downloads,
        notes={"controls": CONTROLS_NOTE, "published": PUBLISHED_CAVEAT, "coverage": COVERAGE},
        track_meanings={track_title(track, board.declared_task): meaning for track, meaning in TRACKS.items()},
        made_on_meanings=MADE_ON,
        group_titles={group: board.group_titles.get(group, group) for group in board.groups},
        steps=steps,
        data=_board_for_script(board, labels),
        examples=examples,
        figure=figure,
        span=span,
        share=share,
    )


def _axis(board: Leaderboard, metric: str) -> Axis:
    values = [value for row in board.results for value in (row.scores[metric], *(row.intervals[metric] or ()))]
    return axis_for(value for value in values if value is not None)


def _board_for_script(board: Leaderboard, labels: Mapping[str, str]) -> dict[str, Any]:
    systems = [
        {
            "name": row.system,
            "label": labels[row.system],
            "column": column,
            "byGroup": {key: [figure(row.by_group[group][key]) for group in board.groups] for key in board.metrics},
        }
        for column, row in enumerate(board.results)
    ]
    return {
        "systems": systems,
        "groups": list(board.groups.items()),
        "rankedBy": {"key": board.ranked_by, "title": board.metrics[board.ranked_by]},
        "higherIsBetter": {key: metric.higher_is_better for key, metric in board.declared_metrics.items()},
        "markKinds": MARK_KINDS,
        "outcomeNames": {kind: details.outcome_names for kind, details in board.details.items()},
    }
