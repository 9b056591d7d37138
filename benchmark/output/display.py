"""Tables for the terminal and for Markdown, in which users' text stays text."""

import re
import textwrap
from collections.abc import Iterable, Sequence

_MARKDOWN_SIGN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\w):(?=//)|(?<=www)\.")
_FIGURE = re.compile(r"(?:< )?[-+]?[\d,.]+%?(?: .*)?|-?")


def printable(text: object) -> str:
    """One line, without the control characters that a terminal would act on."""
    return "".join(character if character.isprintable() else " " for character in str(text))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 item" or "2,000 items"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def paragraph(text: str) -> str:
    """Sentences in lines that fit a terminal."""
    return textwrap.fill(printable(text), 100, break_long_words=False, break_on_hyphens=False)


def markdown_text(text: object) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", printable(text))


def text_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns, figures to the right."""
    columns = []
    for name, *cells in zip(header, *([printable(cell) for cell in row] for row in rows), strict=True):
        width = max(map(len, [name, *cells]))
        align = str.rjust if all(_FIGURE.fullmatch(cell) for cell in cells) else str.ljust
        columns.append([align(cell, width) for cell in (name, *cells)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [[markdown_text(cell) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def figure(score: float | None) -> str:
    return "-" if score is None else f"{score:.2f}"


def span(interval: tuple[float, float] | None) -> str:
    return "-" if interval is None else " to ".join(map(figure, interval))
