"""A leaderboard as a LaTeX table, in which submitted text stays text."""

from collections.abc import Iterable, Sequence

from ...benchmark.output.display import figure, printable
from ..standings import Leaderboard, Result, Standing, share
from .labels import CONTROLS, rank_title, system_labels

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    # LaTeX's default font has other signs in the places of these.
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"}
    # These would join their neighbours, as -- makes a dash.
    | {"-": "{-}", "`": "{`}"}
)


def as_latex(board: Leaderboard) -> str:
    labels = system_labels(board)
    header = (rank_title(board), "Model", *board.metrics.values(), "Coverage")
    lines = [
        r"% This needs \usepackage{booktabs, graphicx}.",
        f"% Signature: {printable(board.signature)}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{latex_text(board.title)}. {latex_text(board.method)}}}",
        r"\resizebox{\linewidth}{!}{%",
        rf"\begin{{tabular}}{{ll{'r' * (len(header) - 2)}}}",
        r"\toprule",
        _row(map(latex_text, header)),
    ]
    sections: dict[str, Sequence[Result]] = {**board.tracks, CONTROLS: board.controls}
    for title, results in sections.items():
        if results:
            lines += [r"\midrule", _row([rf"\multicolumn{{{len(header)}}}{{l}}{{\emph{{{latex_text(title)}}}}}"])]
            lines += [_row(_cells(result, labels[result.system])) for result in results]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}}", r"\end{table}", ""])


def latex_text(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def _cells(result: Result, label: str) -> list[str]:
    rank = result.ranks.replace(" to ", "--") if isinstance(result, Standing) else ""
    scores = ["--" if score is None else f"${figure(score)}$" for score in result.scores.values()]
    return [rank, latex_text(label), *scores, latex_text(share(result.coverage))]


def _row(cells: Iterable[str]) -> str:
    return rf"{' & '.join(cells)} \\"
