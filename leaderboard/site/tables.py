"""A leaderboard as Markdown, CSV and JSON, in which submitted text stays text."""

import csv
import io
import json
from urllib.parse import quote

from ...benchmark.output.display import figure, markdown_table, markdown_text, printable, span
from ..standings import PUBLISHED_CAVEAT, Leaderboard, Standing, share

MADE_ON = (
    "Made on: the same inputs as the board's build; the same references only, with other contexts or video; or a build "
    "whose references differ too. Every entry is scored against the board's references, and a missing item as empty."
)


def as_json(board: Leaderboard) -> str:
    return json.dumps(board.as_dict())


def as_markdown(board: Leaderboard) -> str:
    parts = [f"# {markdown_text(board.title)}", markdown_text(board.notice)]
    for title, standings in board.tracks.items():
        header = ("Rank", "Model", "Authors", *board.metrics.values(), "Coverage", "Made on", "Also saw")
        rows = (f"| {' | '.join(_markdown_cells(standing))} |" for standing in standings)
        parts += [f"## {title}", "\n".join([markdown_table(header, []), *rows])]
    parts += [f"{board.method} In brackets are 95% intervals.", MADE_ON, f"Signature: `{board.signature}`"]
    if tables := board.published:
        parts += ["## The papers' own figures", PUBLISHED_CAVEAT]
        for table in tables:
            cells = ((model, *(value or "-" for value in values)) for model, values in table.models.items())
            parts.append(markdown_table((table.source, *table.metrics), cells))
    return "\n\n".join(filter(None, parts)) + "\n"


def as_csv(board: Leaderboard) -> str:
    facts, texts = ("track", "rank", "worst_rank", "coverage", "made_on"), ("system", "model", "authors", "link")
    scores = [f"{name}{part}" for name in board.metrics for part in ("", "_low", "_high")]
    writer = csv.writer(file := io.StringIO(), lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*facts, *texts, "saw", *scores, "signature"])
    for row in board.standings:
        told = [*(getattr(row, name) for name in facts), *(_inert(getattr(row, name) or "") for name in texts)]
        figures = [value for name, score in row.scores.items() for value in (score, *(row.intervals[name] or ["", ""]))]
        writer.writerow([*told, " ".join(row.saw), *figures, row.signature])
    return "\ufeff" + file.getvalue()  # without the mark, Excel does not take it for UTF-8


def safe_link(link: str) -> str:
    """The same address, without a sign that could end it in Markdown or HTML."""
    return quote(link, safe="%/:?#=&@+,;!$~[]")


def _markdown_cells(row: Standing) -> list[str]:
    model = f"[{markdown_text(row.model)}]({safe_link(row.link)})" if row.link else markdown_text(row.model)
    scores = [f"{figure(score)} ({span(row.intervals[name])})" for name, score in row.scores.items()]
    about = (share(row.coverage), row.made_on or "-", ", ".join(row.saw) or "-")
    return [row.ranks, model, markdown_text(row.authors), *scores, *about]


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that begins with one of these signs. In some countries a cell begins at every ;."""
    cells = printable(text).split(";")
    return ";".join("'" * cell.lstrip(' "').startswith(tuple("=+-@＝＋－＠")) + cell for cell in cells)
