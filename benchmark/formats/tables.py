"""Delimited tables, as scripts, people and spreadsheets save them.

The header is the line, among the first 50, that names the most of the columns that the caller knows. What stands
above it is a title. The separator is the header's. Empty rows, and the header coming again, are skipped. A row
whose cells cannot be matched to the header's is refused.
"""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..errors import InputError

SEPARATORS = "\t,;|"

_HEADER_LINES = 50
_LONGEST_HEADER = 10_000  # characters
_LONGEST_CELL = 10_000_000  # characters; csv's own limit is less than a few articles

NameTest = Callable[[str], bool]


@dataclass(frozen=True)
class Header:
    start: int  # where its line begins in the text
    separator: str
    names: list[str]


@lru_cache(maxsize=1024)
def column_name(spelling: str) -> str:
    """One name for `Video ID`, `videoId` and `video-id`."""
    name = re.sub(r"[\s-]+", "_", spelling.strip("\ufeff").strip().lower())
    return re.sub(r"^(image|video|clip)id$", r"\1_id", name)


def find_header(text: str, is_known: NameTest) -> Header | None:
    best = None
    best_rank = (0, False)
    start = 0
    for line in text.split("\n", _HEADER_LINES)[:_HEADER_LINES]:
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            names = [column_name(cell.strip(' "')) for cell in line[:_LONGEST_HEADER].split(separator)]
            names = [name for name in names if name]
            known = {name for name in names if is_known(name)}
            # A title such as "Captions" has one cell, so it loses to a header with as many known names.
            rank = (len(known), len(names) > 1)
            if known and rank > best_rank:
                best = Header(start, separator if separator in line else ",", names)
                best_rank = rank
        start += len(line) + 1
    return best


def named_rows(
    text: str, header: Header, is_sentence: NameTest, *, trusts_quotes: bool = False
) -> Iterator[tuple[str, dict[str, str]]]:
    """The place and cells of each row below the header. `is_sentence` tells the columns that hold free text.

    In a table of one column an empty row is an empty value, and is kept. `trusts_quotes` is for replaying a
    manifest from before a stray quotation mark was refused.
    """
    lines_above = text.count("\n", 0, header.start)
    text = text[header.start :]
    lines = text.split("\n")
    rows = table_rows(text, header.separator)
    number, spellings = next(rows)
    names = _names(spellings)
    for last, cells in rows:
        first, number = number + 1, last
        where = f"line {lines_above + first}"
        if first < last and not trusts_quotes and _are_rows(lines[first - 1 : last], len(names), header.separator):
            raise InputError(
                f"{where} has a quotation mark that is not closed before line {lines_above + last}, so the rows "
                "between would become one text. Close it, or take it out."
            )
        if len(names) > 1 and not "".join(cells).strip():
            continue
        if cells and cells[0].lstrip("\ufeff") == spellings[0] and cells[1:] == spellings[1:]:
            continue  # files that were joined
        if any(cell.strip() for cell in cells[len(names) :]):
            cells = _with_unquoted_sentence(lines[number - 1], cells[: len(names)], header.separator)
            if not cells or not is_sentence(names[-1]):
                raise InputError(
                    f"{where} has more cells than the header. Put quotation marks around a text that holds "
                    f"{header.separator!r}, or name every column."
                )
        if len(cells) < len(names) and _is_broken(cells, names, header.separator, is_sentence):
            raise InputError(f"{where} has fewer cells than the header. Quote texts that hold a line break.")
        cells += [""] * (len(names) - len(cells))
        yield where, dict(zip(names, cells, strict=False))


def _are_rows(lines: list[str], width: int, separator: str) -> bool:
    """Whether each line that one quoted cell spans has the cells of a row. Prose has a space after its commas."""
    if width < 2 or '""' in "".join(lines):  # a writer that doubles its quotation marks has left no stray one
        return False
    sign = re.escape(separator)
    starts_a_cell = re.compile(rf"\t|{sign}(?! |$|\d{{3}}\b)|^\S*\d{sign} ")
    lines = [line for line in lines if line.strip()]
    begins_with_words = {" " in line.partition(separator)[0].strip() for line in lines}
    return len(begins_with_words) == 1 and all(
        line.count(separator) >= width - 1 and starts_a_cell.search(line) for line in lines
    )


def _names(spellings: list[str]) -> list[str]:
    names = [column_name(spelling.strip(' "')) for spelling in spellings]
    while not names[-1]:
        names.pop()
    names = [name or f"unnamed:_{place}" for place, name in enumerate(names)]  # as pandas calls them
    seen = set()
    for name in names:
        if name in seen:
            raise InputError(f"the header has {name!r} twice. Give each column a name of its own.")
        seen.add(name)
    return names


def _with_unquoted_sentence(line: str, cells: list[str], separator: str) -> list[str]:
    """The cells if the last runs to the end of the line, as prose whose commas nobody quoted. Otherwise none."""
    *before, sentence = line.split(separator, len(cells) - 1)
    if separator == "\t" or [cell.strip(' "') for cell in before] != [cell.strip() for cell in cells[:-1]]:
        return []
    # Prose has a space after its commas, except in a number or before a closing quotation mark.
    sign = re.escape(separator)
    starts_a_cell = rf'{sign}"?[^\W\d]|\D{sign}\d|" *{sign} *"'
    return [] if re.search(starts_a_cell, sentence) else [*cells[:-1], sentence.rstrip(separator)]


def _is_broken(cells: list[str], names: list[str], separator: str, is_sentence: NameTest) -> bool:
    """Whether a short row is the rest of a text with a line break, and not a row that leaves out its empty cells."""
    if len(names) == 1:
        return False
    if " " in cells[0].strip() and not is_sentence(names[0]):
        return True
    if separator == "\t" and not re.search(r"[\s.]$", cells[-1]):
        return False  # editors take off a final tab
    return not any(is_sentence(name) for name in names[: len(cells)])


def table_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells.

    Scripts write tables without quoting, and csv.reader would swallow the rows after a cell that begins with a
    quotation mark. So quoting is assumed only where the whole file keeps to it.
    """
    if _is_quoted(text, separator):
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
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
