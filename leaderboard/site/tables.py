"""A leaderboard as Markdown, CSV and JSON, in which submitted text stays text."""

import csv
import io
import json

from ...benchmark.output.display import figure, markdown_table, markdown_text, printable, span
from ...benchmark.output.pages import safe_link
from ..standings import CONTROLS_NOTE, PUBLISHED_CAVEAT, Leaderboard, Result, Standing, share
from .labels import CONTROLS, COVERAGE, MADE_ON, rank_title, system_labels

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def as_json(board: Leaderboard) -> str:
    return json.dumps(board.as_dict())


def as_markdown(board: Leaderboard) -> str:
    labels = system_labels(board)
    header = ("Model", "Authors", *board.metrics.values(), "Coverage", "Made on", "Also saw")
    parts = [f"# {markdown_text(board.title)}", *map(markdown_text, [board.notice, *board.cautions(labels)])]
    for title, standings in board.tracks.items():
        rows = [[row.ranks, *_markdown_cells(row, labels[row.system])] for row in standings]
        parts += [f"## {title}", _table_of_markdown((rank_title(board), *header), rows)]
    if board.controls:
        rows = [_markdown_cells(row, labels[row.system]) for row in board.controls]
        parts += [f"## {CONTROLS}", CONTROLS_NOTE, _table_of_markdown(header, rows)]

    made_on = {row.made_on: MADE_ON[row.made_on] for row in board.results if row.made_on}
    parts += [
        f"{markdown_text(board.method)} In brackets are 95% intervals.",
        "\n".join([f"- Coverage: {COVERAGE}", *(f"- Made on {name}: {text}" for name, text in made_on.items())]),
        f"Signature: `{board.signature}`",
        "## Length and copying",
        markdown_table(*board.profile_table(labels)),
    ]
    if board.published:
        parts += ["## The papers' own figures", PUBLISHED_CAVEAT]
    for table in board.published:
        rows = [
            [model, *("-" if value is None else str(value) for value in values)]
            for model, values in table.models.items()
        ]
        parts.append(markdown_table((table.source, *table.metrics), rows))
    return "\n\n".join(filter(None, parts)) + "\n"


def as_csv(board: Leaderboard) -> str:
    """A control has `control` for its track, and no rank."""
    about = ("track", "rank", "worst_rank", "coverage", "made_on", "system", "model", "authors", "link", "saw")
    scores = [f"{name}{part}" for name in board.metrics for part in ("", "_low", "_high")]
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*about, *scores, "signature", "length", "distinct", "copied", "flags", "cautions"])
    writer.writerows(
        [*_csv_cells(row), _escape_formulas(" ".join([*board.leak_cautions, *row.cautions]))] for row in board.results
    )
    return "\ufeff" + file.getvalue()  # without the mark, Excel does not take it for UTF-8


def _table_of_markdown(header: tuple[str, ...], rows: list[list[str]]) -> str:
    """The cells are Markdown already."""
    return "\n".join([markdown_table(header, []), *(f"| {' | '.join(cells)} |" for cells in rows)])


def _markdown_cells(row: Result, label: str) -> list[str]:
    model = f"[{markdown_text(label)}]({safe_link(row.link)})" if row.link else markdown_text(label)
    scores = [f"{figure(score)} ({span(row.intervals[name])})" for name, score in row.scores.items()]
    about = (share(row.coverage), row.made_on or "-", markdown_text(", ".join(row.saw)) or "-")
    return [model, markdown_text(row.authors), *scores, *about]


def _csv_cells(row: Result) -> list[object]:
    place = (row.track, row.rank, row.worst_rank) if isinstance(row, Standing) else ("control", None, None)
    texts = (row.system, row.model, row.authors, row.link or "", " ".join(row.saw))
    cells: list[object] = [*place, row.coverage, row.made_on, *map(_escape_formulas, texts)]
    for name, score in row.scores.items():
        cells += [score, *(row.intervals[name] or (None, None))]
    profile = row.profile
    return [*cells, row.signature, profile.length, profile.distinct, profile.copied, " ".join(profile.flags)]


def _escape_formulas(text: str) -> str:
    """A spreadsheet runs a cell that begins with a formula's sign. In some countries a cell begins at every ;."""
    cells = printable(text).split(";")
    return ";".join(f"'{cell}" if cell.lstrip(' "').startswith(_FORMULA_SIGNS) else cell for cell in cells)
