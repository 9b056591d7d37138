"""One of LSMDC's or MPII-MD's annotation files, as released or as a spreadsheet saved it again."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..files import MEGABYTE, read_text
from ..text.clock import clock_seconds
from .tables import SEPARATORS, lines_of, table_rows

SIZE_LIMIT = 100 * MEGABYTE  # the largest real file, the training set's, has about 100,000 lines
_LONGEST_SENTENCE = 5000  # characters

_ID_TIME = r"\d\d\.\d\d\.\d\d\.\d{3}"
_ID_END = re.compile(rf"_({_ID_TIME})-({_ID_TIME})")
_CLIP_ID = re.compile(rf"([^\t/\\]{{1,200}}){_ID_END.pattern}(?:\.avi)?")
_TIME = re.compile(r"\d{1,2}[.:]\d\d[.:]\d\d(?:[.,:]\d{1,6})?")
_SENTENCE_COLUMNS = ("sentence", "caption", "description", "text")


@dataclass(frozen=True, slots=True)
class Annotation:
    id: str
    film: str
    start: float  # seconds
    end: float
    sentence: str  # empty in the blind test set


def read_annotation_file(path: Path) -> Iterator[Annotation]:
    """The file's rows in order; none if it has no clip id at all."""
    text = read_text(path, SIZE_LIMIT)
    if not _ID_END.search(text):
        return
    above: list[list[str]] = []  # a title and a header
    started = False
    try:
        for line, cells, separator in _rows(text):
            if not any(cell.strip() for cell in cells) or cells in above:
                continue
            if any(_CLIP_ID.fullmatch(cell.strip()) for cell in cells):
                started = True
                yield _annotation(cells, above[-1] if above else [], separator, f"{path}, line {line}")
            elif started or any(re.search(_ID_TIME, cell) for cell in cells):
                raise InputError(
                    f"{path}, line {line}: {separator.join(cells)[:80]!r} has no clip id like "
                    "1234_Film_00.01.02.000-00.01.04.500. Mend or delete that line."
                )
            else:
                above = [*above[-10:], cells]
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as a table ({error}). Use the file as it was released.") from error


def _rows(text: str) -> Iterator[tuple[int, list[str], str]]:
    neighbours = Counter(re.findall(rf'_{_ID_TIME}-{_ID_TIME}[" ]*([{SEPARATORS}])', text[:100_000]))
    separator = max(SEPARATORS, key=lambda sign: (neighbours[sign], text.count(sign, 0, 100_000)))
    if separator == "\t":
        text = _undo_comma_split(text)
    return ((line, cells, separator) for line, cells in table_rows(text, separator))


def _undo_comma_split(text: str) -> str:
    """A spreadsheet opens the released files, which are named .csv, by splitting at commas, and saves them padded."""
    lines = [line for line in text[:100_000].split("\n") if _ID_END.search(line)]
    wrapped = any(re.match(r'"[^"\t]+\t', line) for line in lines)
    padded = 2 * sum(line.endswith(",") for line in lines) > len(lines) > 2
    if not (wrapped or padded):
        return text
    return "\n".join(",".join(cells).rstrip(",") for cells in csv.reader(lines_of(text)))


def _annotation(cells: list[str], header: list[str], separator: str, where: str) -> Annotation:
    column, clip = next((n, found) for n, cell in enumerate(cells) if (found := _CLIP_ID.fullmatch(cell.strip())))
    names = [name.strip().lower() for name in header] if len(header) == len(cells) else []
    times = {n: cell.strip() for n, cell in enumerate(cells) if _TIME.fullmatch(cell.strip())}
    starts = [time for n, time in times.items() if names and "start" in names[n] and "extract" not in names[n]]
    ends = [time for n, time in times.items() if names and "end" in names[n] and "extract" not in names[n]]
    if not (starts and ends):
        as_released = column + 1 in times and column + 2 in times
        starts, ends = ([times[column + 1]], [times[column + 2]]) if as_released else ([clip[2]], [clip[3]])
    start = clock_seconds(starts[0].replace(".", ":", 2))
    end = clock_seconds(ends[0].replace(".", ":", 2))

    named = [n for word in _SENTENCE_COLUMNS for n, name in enumerate(names) if word in name and n != column]
    if named:
        sentence = cells[named[0]]
    else:
        rest = [cell for n, cell in enumerate(cells) if n > column and n not in times]
        rest = rest or [cell for n, cell in enumerate(cells[:column]) if n not in times and not cell.isdigit()]
        sentence = separator.join(rest).strip(separator + " ")  # commas that nobody quoted are the sentence's own
        unread_times = (
            len(times) not in (0, 2, 4) or sum(bool(re.fullmatch(r"[\d.:]+", cell)) for cell in rest[:2]) == 2
        )
        if "\t" in sentence or unread_times:
            raise InputError(
                f"{where} is not a clip id, four times like 00.01.02.000 and a sentence, nor a clip id and a "
                "sentence. Mend the line, or move the file away if it belongs to another of LSMDC's tasks."
            )
    if len(sentence) > _LONGEST_SENTENCE:
        raise InputError(f"{where}: the sentence is over {_LONGEST_SENTENCE:,} characters. Mend that line.")
    return Annotation(clip[0].removesuffix(".avi"), clip[1], start, end, " ".join(sentence.split()))
