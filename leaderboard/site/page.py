"""The site: one page that needs no server or network, and the tables beside it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...benchmark.files import write_text
from ...benchmark.formats.references import Reference
from ...benchmark.output.axes import Axis, axis_for
from ...benchmark.output.display import figure, span
from ...benchmark.output.pages import render
from ..rescoring import Output
from ..standings import CONTROLS_NOTE, PUBLISHED_CAVEAT, Leaderboard, share
from ..tracks import TRACKS, track_title
from .examples import items_for_script, reasons_for_script
from .labels import COVERAGE, MADE_ON, rank_title, system_labels
from .latex import as_latex
from .marks import MARK_KINDS
from .tables import as_csv, as_json, as_markdown

PAGE = "index.html"

_DOWNLOADS = {
    "CSV": ("leaderboard.csv", as_csv),
    "JSON": ("leaderboard.json", as_json),
    "Markdown": ("leaderboard.md", as_markdown),
    "LaTeX": ("leaderboard.tex", as_latex),
}


def write_site(
    folder: Path,
    board: Leaderboard,
    references: Sequence[Reference],
    outputs: Mapping[str, Output],
    *,
    show_references: bool,
) -> None:
    """`outputs` are those whose captions may be shown, by the entry's name."""
    labels = system_labels(board)
    page = render(
        __package__,
        PAGE,
        title=board.title,
        board=board,
        task=board.declared_task,
        labels=labels,
        rank_title=rank_title(board),
        axes={metric: _axis(board, metric) for metric in board.metrics},
        downloads={title: name for title, (name, _) in _DOWNLOADS.items()},
        notes={"controls": CONTROLS_NOTE, "published": PUBLISHED_CAVEAT, "coverage": COVERAGE},
        track_meanings={track_title(track, board.declared_task): meaning for track, meaning in TRACKS.items()},
        made_on_meanings=MADE_ON,
        show_references=show_references,
        with_captions=list(outputs),
        data=_board_for_script(board, labels, list(outputs)),
        items=items_for_script(references, outputs, show_references=show_references),
        reasons={
            kind: reasons_for_script(references, outputs, kind, show_references=show_references)
            for kind in board.details
        },
        figure=figure,
        span=span,
        share=share,
    )
    for name, form in _DOWNLOADS.values():
        write_text(folder / name, form(board))
    write_text(folder / PAGE, page)


def _axis(board: Leaderboard, metric: str) -> Axis:
    values = [value for row in board.results for value in (row.scores[metric], *(row.intervals[metric] or ()))]
    return axis_for(value for value in values if value is not None)


def _board_for_script(board: Leaderboard, labels: Mapping[str, str], with_captions: list[str]) -> dict[str, Any]:
    systems = [
        {
            "name": row.system,
            "label": labels[row.system],
            "column": with_captions.index(row.system) if row.system in with_captions else None,
            "byGroup": {key: [figure(row.by_group[group][key]) for group in board.groups] for key in board.metrics},
        }
        for row in board.results
    ]
    return {
        "systems": systems,
        "groups": list(board.groups.items()),
        "markKinds": MARK_KINDS,
        "outcomeNames": {kind: details.outcome_names for kind, details in board.details.items()},
    }
