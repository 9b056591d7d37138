"""Finding a row's pixels in a raw folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .errors import VideoError
from .spans import WHOLE, Span

# The usual names of videos. FFmpeg goes by content, and reads more.
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".3gp", ".3g2", ".f4v"),
    *(".webm", ".mkv", ".ogv", ".flv", ".avi", ".divx", ".wmv", ".asf", ".rm", ".rmvb"),
    *(".mpg", ".mpeg", ".m2v", ".vob", ".ts", ".mts", ".m2ts", ".mxf", ".dv", ".y4m"),
)

_DOWNLOAD_PREFIX = "videos/vid."
_FILM_FOLDERS = ("", "videos", "clips", "films")


@dataclass(frozen=True)
class Clip:
    path: Path
    span: Span = WHOLE


class VideoFiles:
    """The videos of a raw folder. Their format and folder depend on who saved them, and so that rows need not:

    - A download's path, `videos/vid.<id>.<ext>`, also leads to `<id>` in any format, with or without `vid.`, in a
      subfolder of RAW or RAW/videos.
    - A row with a `video_clip_path` has that file, which is cut already, or else its span of the whole film. Either
      may be in any format, in RAW, RAW/videos, RAW/clips or RAW/films.
    """

    def __init__(self, raw: Path) -> None:
        self._raw = raw

    def locate(self, row: Mapping[str, Any]) -> Clip:
        """Where a row's video is or, if it is missing, where it belongs."""
        path = self._raw / _within_raw(row, "video_path")
        if row.get("video_clip_path"):
            if clip := self._in_any_format(_within_raw(row, "video_clip_path")):
                return Clip(clip)
            path = self._in_any_format(Path(row["video_path"])) or path
        elif row["video_path"].startswith(_DOWNLOAD_PREFIX) and not path.is_file():
            path = self._by_id.get(_id_of(path), path)
        return Clip(path, Span.of_row(row))

    def find(self, row: Mapping[str, Any]) -> Clip:
        """Like `locate`, for a video that must be there."""
        clip = self.locate(row)
        if not clip.path.is_file():
            names = " or ".join(row[column] for column in ("video_clip_path", "video_path") if row.get(column))
            raise VideoError("no video", f"The raw folder has no {names}. Save the video there.")
        return clip

    def _in_any_format(self, name: Path) -> Path | None:
        suffixes = (name.suffix, *VIDEO_SUFFIXES)
        paths = (self._raw / folder / name.with_suffix(suffix) for suffix in suffixes for folder in _FILM_FOLDERS)
        return next(filter(Path.is_file, paths), None)

    @cached_property
    def _by_id(self) -> dict[str, Path]:
        videos = self._raw / "videos"
        paths = [*sorted(videos.glob("*")), *sorted(videos.glob("*/*")), *sorted(self._raw.glob("*/*"))]
        by_id: dict[str, Path] = {}
        for path in paths:
            if path.suffix.lower() in VIDEO_SUFFIXES:
                by_id.setdefault(_id_of(path), path)
        return by_id


def download_path(video_id: str) -> str:
    """The `video_path` of a download, whether or not it has been made."""
    return f"{_DOWNLOAD_PREFIX}{video_id}.mp4"


def _id_of(path: Path) -> str:
    return path.stem.removeprefix("vid.")


def _within_raw(row: Mapping[str, Any], column: str) -> Path:
    path = Path(row.get(column) or "")
    if not path.parts or path.is_absolute() or ".." in path.parts:
        raise VideoError(
            "no video",
            f"The row {row.get('id')} has no {column} within a raw folder. Fetch its video and build again, "
            "and take the row from `load_dataset` or `load_inputs(..., video=True)`.",
        )
    return path
