"""Rows of a delimited file that may or may not use CSV's quoting."""

import csv
import re
from collections.abc import Iterator

SEPARATORS = "\t,;|"


def table_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells.

    Scripts write tables without quoting, and csv.reader would swallow the rows after a cell that begins with a
    quotation mark. So quoting is assumed only where the whole file keeps to it.
    """
    if _is_quoted(text, separator):
        reader = csv.reader(lines_of(text), delimiter=separator, skipinitialspace=f'{separator} "' in text)
        return ((reader.line_num, cells) for cells in reader)
    lines = enumerate(lines_of(text), start=1)
    return ((number, line.removesuffix("\n").split(separator)) for number, line in lines)


def lines_of(text: str) -> Iterator[str]:
    """One at a time, with their ends. Unlike str.splitlines, only LF ends a line."""
    return (line[0] for line in re.finditer(r"[^\n]*\n|[^\n]+", text))


def _is_quoted(text: str, separator: str) -> bool:
    if '"' not in text:
        return False
    # Commas are seldom written without a CSV library, so there a stray mark within a cell is let pass.
    bare = '[^"\t\n]*+' if separator == "\t" else rf'(?! *")[^{separator}\n]*+'
    cell = rf' *"(?:[^"]++|"")*+" *|{bare}'
    if not re.fullmatch(rf"(?:(?:{cell})[{separator}\n])*+(?:{cell})", text):
        return False
    if separator != "\t" or re.search(r'[^\t\n]""|"""|^"[^"\n]*"\t', text, re.MULTILINE):
        return True
    # What is left could be whole sentences in their own quotation marks, unless each has a reason to be quoted
    # that no other cell has.
    quoted = re.findall(r'"[^"]*"', text)
    signs = "\t\n\r" if "," in re.sub(r'"[^"]*"', "", text) else "\t\n\r,;"
    return all(cell == '""' or any(sign in cell for sign in signs) for cell in quoted)
