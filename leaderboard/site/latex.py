"""A leaderboard as LaTeX tables."""

from collections.abc import Sequence

from ...benchmark.output.display import printable
from ...benchmark.output.latex import PACKAGES, LatexRow, latex_score, latex_tables, latex_text
from ..standings import Leaderboard, Result, Standing, share
from .labels import CONTROLS, system_labels


def as_latex(board: Leaderboard) -> str:
    labels = system_labels(board)
    sections: dict[str, Sequence[Result]] = {**board.tracks, CONTROLS: board.controls}
    rows = [
        LatexRow(_label(result, labels[result.system]), _cells(result), title)
        for title, results in sections.items()
        for result in results
    ]
    intervals = "Under each score is its 95% interval, where there is one."
    caption = " ".join([f"{board.title}.", *board.cautions(labels), board.method, intervals])
    tables = latex_tables(caption, "Rank and model", list(board.metrics.values()), rows)
    return f"{PACKAGES}\n% Signature: {printable(board.signature)}\n{tables}"


def _label(result: Result, label: str) -> str:
    rank = rf"\textbf{{{result.ranks.replace(' to ', '--')}}}~" if isinstance(result, Standing) else ""
    coverage = f" (coverage {share(result.coverage)})" if result.coverage < 1 else ""
    leak = " (leak)" if result.leaks else ""  # a long table goes on without its caption
    return rank + latex_text(label + coverage + leak)


def _cells(result: Result) -> list[str]:
    return [latex_score(score, result.intervals[key]) for key, score in result.scores.items()]
