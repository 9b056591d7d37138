"""What the sets share: their published tables, and a builder that puts every row in the test split."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.dataset.manifest import Dropped, Row, Shape
from ...benchmark.errors import InputError
from ...benchmark.formats.numbers import number
from ...benchmark.formats.objects import SIZE_LIMIT, read_rows
from ...benchmark.formats.references import CAPTION_LIMIT
from ...benchmark.formats.tables import column_name
from ...benchmark.stored import as_shape, read_json
from ...benchmark.tasks.base import Task
from ..base import Build, Builder, Config
from ..download.options import Fetched
from ..download.pinned import PinnedFile, fetch_pinned
from ..inspection_parts import ContextSource, Inspection, RowNotes
from ..writer.summary import warn_of_drops
from .cast import Cast, Credit

log = logging.getLogger(__name__)

SHOT_BY_SHOT = "Jyxarthur/shot-by-shot/3fa8594f072760538c0b34c377a905caf4a85307/resources"


@dataclass(frozen=True)
class Line:
    """A row of a published table."""

    where: str
    cells: dict[str, str]

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.where}: {problem}")

    def caption(self, column: str) -> str:
        if not self.cells[column]:
            raise self.error(f"the {column} is empty. Give the caption, or remove that row.")
        if len(self.cells[column]) > CAPTION_LIMIT:
            raise self.error(f"the {column} is over {CAPTION_LIMIT:,} characters. Look for an unclosed quote.")
        return self.cells[column]

    def matching(self, column: str, pattern: str, example: str) -> re.Match[str]:
        if found := re.fullmatch(pattern, self.cells[column], re.ASCII):
            return found
        raise self.error(f"{column} is {self.cells[column]!r:.60}. Write it like {example}.")

    def imdb_id(self, column: str) -> str:
        return self.matching(column, r"\w{1,60}", "tt0000001")[0]

    def seconds(self, column: str) -> float:
        try:
            return number(self.cells[column], decimal_comma=True)
        except InputError as error:
            raise self.error(f"{column} is {self.cells[column]!r:.60}. Give a number of seconds.") from error


def read_lines(path: Path, *columns: str) -> Iterator[Line]:
    spellings = {column_name(column): column for column in columns}
    for where, cells in read_rows(path, spellings, sentences=["description"]):
        for column, spelling in spellings.items():
            if column not in cells:
                raise InputError(f"{path} has no column {spelling}. Delete it, and fetch it again.")
        yield Line(f"{path}, {where}", {name: cell.replace("\xa0", " ").strip() for name, cell in cells.items()})


def read_clips(path: Path, columns: Sequence[str], clip: Callable[[Line], Row]) -> list[Row]:
    """In the order of the file. A row that is there twice counts once."""
    rows: dict[str, Row] = {}
    for line in read_lines(path, *columns):
        row = clip(line)
        if rows.setdefault(row["id"], row) != row:
            raise line.error("an earlier row has the same video and start. Keep one of them.")
    return list(rows.values())


def read_character_bank(path: Path, films: Collection[str]) -> dict[str, Cast]:
    """AutoAD's JSON files of casts, which also have many films without captions."""
    return {film: cast for film, cast in read_published(path, dict[str, list[Credit]]).items() if film in films}


def read_published(path: Path, shape: type[Shape]) -> Shape:
    advice = "Delete it, and fetch it again."
    return as_shape(read_json(path, SIZE_LIMIT, advice), shape, path, advice)


def table_builder(
    task: Task,
    files: tuple[PinnedFile, ...],
    rows: Callable[[Path], Iterable[Row]],
    contexts: Sequence[str] = ("Cast",),
) -> Builder:
    """`rows` reads the files in a raw folder. `contexts` are the titles of a row's contexts."""

    def read(build: Build, options: object) -> list[Config]:
        for file in files:
            if not (build.raw / file.name).is_file():
                raise InputError(
                    f"There is no {build.raw / file.name}. Run `ctxcap fetch {task.name} {build.raw}` first."
                )
        start, end = task.span
        kept = []
        for row in rows(build.raw):
            if row[start] <= row[end]:
                kept.append(row)
            else:
                build.dropped.append(Dropped(row["id"], task.name, 1, "ends before it starts", "Mend its times."))
        if not kept:
            raise InputError(f"{build.raw / files[0].name} has no captions. Delete it, and fetch it again.")
        warn_of_drops(build.dropped)
        if changed := [file.name for file in files if build.record(build.raw / file.name) != [file.sha256]]:
            caution = (
                f"Not the published file, by its SHA-256: {', '.join(changed)}. "
                "Scores on this build may not be comparable with those on others."
            )
            log.warning("%s", caution)
            build.notice = f"{build.notice} {caution}".strip()
        return [Config(task, {"test": kept})]

    def notes(row: Row) -> RowNotes:
        film = f"{row['film_title']} ({row['group']})"
        if len(row["contexts"]) < len(contexts):
            return RowNotes(group=film, warnings=[f"It lacks one of its contexts: {', '.join(contexts)}."])
        return RowNotes(group=film, sources=[ContextSource(title) for title in contexts])

    return Builder(
        name=task.name,
        read=read,
        files=files,
        sources=(task.name,),
        fetch=lambda manifest, raw, options: Fetched({"files": str(fetch_pinned(files, raw))}),
        inspection=lambda manifest, splits: Inspection(group_name="Film", notes=notes),
    )
