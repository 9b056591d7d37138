"""Tables of scores for a paper, in which users' text stays text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .display import figure, printable

PACKAGES = r"% This needs \usepackage{booktabs}."

# What fits a page of the class `article` in \small, with an interval under each score.
_MOST_COLUMNS = 4
_MOST_ROWS = 14
_COLUMN_SHARE = 0.165  # of the line's width

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    # LaTeX's default font has other signs in the places of these.
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"}
    # These would join their neighbours, as -- makes a dash.
    | {"-": "{-}", "`": "{`}"}
)


@dataclass(frozen=True)
class LatexRow:
    """The label and the cells are LaTeX already."""

    label: str
    cells: Sequence[str]
    section: str = ""  # plain text, which heads the rows that have it


def latex_text(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def latex_score(score: float | None, interval: tuple[float, float] | None, mark: str = "") -> str:
    """A cell with the interval under the score. `mark` is mathematics to follow the score, such as ^{*}."""
    if score is None:
        return "--"
    below = rf"\par{{\scriptsize$[{figure(interval[0])},{figure(interval[1])}]$}}" if interval else ""
    return f"${figure(score)}{mark}${below}"


def latex_tables(caption: str, label_title: str, titles: Sequence[str], rows: Sequence[LatexRow]) -> str:
    """One table, or several if it would not fit a page. The caption and the titles are plain text."""
    parts = -(-len(titles) // _MOST_COLUMNS)
    width = -(-len(titles) // parts)
    tables: list[str] = []
    for left in range(0, len(titles), width):
        columns = slice(left, left + width)
        for top in range(0, len(rows), _MOST_ROWS):
            sections: dict[str, list[list[str]]] = {}
            for row in rows[top : top + _MOST_ROWS]:
                sections.setdefault(row.section, []).append([row.label, *row.cells[columns]])
            text = "Continued from the table before." if tables else caption
            tables.append(_table(text, [label_title, *titles[columns]], sections))
    return "\n".join(tables)


def _table(caption: str, header: Sequence[str], sections: Mapping[str, list[list[str]]]) -> str:
    """The starred table spans both columns of a paper that has two."""
    scores = len(header) - 1
    shares = [0.99 - scores * _COLUMN_SHARE, *[_COLUMN_SHARE] * scores]
    columns = "".join(rf"p{{\dimexpr{share:.3f}\linewidth-2\tabcolsep}}" for share in shares)
    lines = [
        r"\begin{table*}",
        r"\centering\small\setlength{\tabcolsep}{2pt}",
        rf"\caption{{{latex_text(caption)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        _line([latex_text(title) for title in header]),
    ]
    for title, rows in sections.items():
        lines.append(r"\midrule")
        if title:
            lines.append(rf"\multicolumn{{{len(header)}}}{{l}}{{\emph{{{latex_text(title)}}}}} \tabularnewline")
        lines += map(_line, rows)
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", r"\end{table*}", ""])


def _line(cells: Sequence[str]) -> str:
    label, *scores = cells
    return " & ".join([rf"\raggedright {label}", *(rf"\raggedleft {cell}" for cell in scores)]) + r" \tabularnewline"
