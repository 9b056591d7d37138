"""The site: one page that needs no server or network, and the tables beside it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ...benchmark.files import write_text
from ...benchmark.formats.references import Reference
from ...benchmark.output.display import figure, span
from ...benchmark.output.pages import render
from ..rescoring import Output
from ..standings import PUBLISHED_CAVEAT, Leaderboard, share
from .examples import examples
from .tables import MADE_ON, as_csv, as_json, as_markdown, safe_link

PAGE = "index.html"


def write_site(
    folder: Path,
    board: Leaderboard,
    references: Sequence[Reference],
    outputs: Mapping[str, Output],
    *,
    show_references: bool,
) -> None:
    page = render(
        __package__,
        PAGE,
        board=board,
        examples=examples(board.standings, references, outputs, show_references),
        ticks={name: _ticks(board, name) for name in board.metrics},
        reported=board.published,
        caveat=PUBLISHED_CAVEAT,
        made_on=MADE_ON,
        figure=figure,
        span=span,
        share=share,
        safe_link=safe_link,
    )
    tables = {"leaderboard.md": as_markdown, "leaderboard.json": as_json, "leaderboard.csv": as_csv}
    for name, form in tables.items():
        write_text(folder / name, form(board))
    write_text(folder / PAGE, page)


def _ticks(board: Leaderboard, metric: str) -> list[float]:
    """Round values from 0 to past every interval."""
    from matplotlib.ticker import MaxNLocator

    highest = max(max(row.scores[metric] or 0, *(row.intervals[metric] or [0])) for row in board.results)
    return [round(float(tick), 6) for tick in MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, max(highest, 1))]
