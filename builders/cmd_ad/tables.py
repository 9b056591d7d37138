"""Reading the captions, descriptions and casts of a raw folder."""

import ast
import math
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.errors import InputError
from ...benchmark.formats.objects import read_rows
from ...benchmark.formats.tables import column_name
from .published import CAPTIONS, CASTS, DESCRIPTIONS

Cast = dict[str, str]  # each actor's characters, as credited

_LONGEST_CAPTION = 10_000  # characters; the longest published one has 213
_LONGEST_CAST = 100_000  # characters; a published one has 15 actors
_FILE_NAME = re.compile(r"(?:.*[/\\])?([\w-]{11})(?:\.\w{2,4})?", re.ASCII)


@dataclass(frozen=True)
class Clip:
    caption: str
    film: str  # its IMDb id
    film_title: str
    video_id: str
    start: float  # in seconds within the video
    end: float

    @property
    def id(self) -> str:
        return f"{self.film}_{self.video_id}_{self.start:.3f}"


def read_clips(raw: Path) -> list[Clip]:
    """In the order of the file."""
    clips: dict[str, Clip] = {}
    columns = ("text", "scaled_start", "scaled_end", "cmd_filename", "imdbid")
    for where, cells in _rows(raw, CAPTIONS, columns):
        clip = _clip(cells, where)
        if clips.setdefault(clip.id, clip) != clip:
            raise InputError(f"{where}: an earlier row has the same video and scaled_start. Keep one of them.")
    if not clips:
        raise InputError(f"{raw / CAPTIONS} has no captions. {_fetch_again(raw)}")
    return list(clips.values())


def read_descriptions(raw: Path, video_ids: Collection[str]) -> dict[str, str]:
    """By video. The file also describes many videos that have no captions."""
    descriptions: dict[str, str] = {}
    for where, cells in _rows(raw, DESCRIPTIONS, ("videoid", "description")):
        video_id = cells["video_id"]
        description = cells["description"]
        if video_id in video_ids and description and descriptions.setdefault(video_id, description) != description:
            raise InputError(f"{where}: the video {video_id} has another description above. Keep one of them.")
    return descriptions


def read_casts(raw: Path, films: Collection[str]) -> dict[str, Cast]:
    """By film. The published file lists some films twice, and some without a cast."""
    casts: dict[str, Cast] = {}
    for where, cells in _rows(raw, CASTS, ("imdbid", "cast")):
        film = cells["imdbid"]
        if film in films and cells["cast"]:
            cast = _cast(cells["cast"], where)
            if casts.setdefault(film, cast) != cast:
                raise InputError(f"{where}: the film {film} has another cast above. Keep one of them.")
    return casts


def _rows(raw: Path, name: str, columns: Collection[str]) -> Iterator[tuple[str, dict[str, str]]]:
    path = raw / name
    if not path.exists():
        raise InputError(f"There is no {path}. Run `ctxcap fetch cmd-ad {raw}` first.")
    spellings = {column_name(column): column for column in columns}
    for where, cells in read_rows(path, spellings, sentences=["description"]):
        for column, spelling in spellings.items():
            if column not in cells:
                raise InputError(f"{path} has no column {spelling}. {_fetch_again(raw)}")
        yield (
            f"{path}, {where}",
            {column: cell.replace("\N{NO-BREAK SPACE}", " ").strip() for column, cell in cells.items()},
        )


def _fetch_again(raw: Path) -> str:
    return f"Delete it, and run `ctxcap fetch cmd-ad {raw}`."


def _clip(cells: dict[str, str], where: str) -> Clip:
    caption = cells["text"]
    if not caption:
        raise InputError(f"{where}: the text is empty. Give the caption, or remove that row.")
    if len(caption) > _LONGEST_CAPTION:
        raise InputError(f"{where}: the text is over {_LONGEST_CAPTION:,} characters. Look for an unclosed quote.")
    file_name = _FILE_NAME.fullmatch(cells["cmd_filename"])
    if not file_name:
        raise InputError(f"{where}: cmd_filename is {cells['cmd_filename']!r:.60}. Write it as <year>/<YouTube id>.")
    film = cells["imdbid"]
    if not re.fullmatch(r"\w{1,60}", film):
        raise InputError(f"{where}: imdbid is {film!r:.60}. Give the film's IMDb id, such as tt0000001.")
    start = _seconds(cells, "scaled_start", where)
    end = _seconds(cells, "scaled_end", where)
    if end < start:
        raise InputError(f"{where}: scaled_end is before scaled_start. Mend that row.")
    title = cells.get("movie_title", "")
    return Clip(caption=caption, film=film, film_title=title, video_id=file_name[1], start=start, end=end)


def _seconds(cells: dict[str, str], column: str, where: str) -> float:
    number = cells[column].replace(",", ".").replace("\N{MINUS SIGN}", "-")  # as spreadsheets may write it
    try:
        seconds = float(number)
    except ValueError:
        seconds = math.nan
    if not math.isfinite(seconds):
        raise InputError(f"{where}: {column} is {cells[column]!r:.60}. Give a number of seconds.")
    return seconds


def _cast(text: str, where: str) -> Cast:
    """The cell is a Python dict as text."""
    if len(text) > _LONGEST_CAST:
        raise InputError(f"{where}: the cast is over {_LONGEST_CAST:,} characters. Look for an unclosed quote.")
    try:
        with warnings.catch_warnings(action="ignore"):  # of unknown escapes
            cast = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        cast = None
    if not isinstance(cast, dict) or not all(isinstance(name, str) for name in (*cast, *cast.values())):
        raise InputError(f"{where}: the cast is not of the form {{'Actor': 'Character', ...}}. Mend that row.")
    return cast
