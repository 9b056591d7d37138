"""Finding the file that a row's `video_path` names."""

from functools import cached_property
from pathlib import Path

# The usual names of videos. FFmpeg goes by content, and reads more.
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".3gp", ".3g2", ".f4v"),
    *(".webm", ".mkv", ".ogv", ".flv", ".avi", ".divx", ".wmv", ".asf", ".rm", ".rmvb"),
    *(".mpg", ".mpeg", ".m2v", ".vob", ".ts", ".mts", ".m2ts", ".mxf", ".dv", ".y4m"),
)

_DOWNLOAD_PREFIX = "videos/vid."


class VideoFiles:
    """The videos of a raw folder.

    A download is named `videos/vid.<id>.<ext>`, but its format and folder depend on who saved it. So that rows need
    not, such a path also leads to `<id>` in any format, with or without `vid.`, in a subfolder of RAW or RAW/videos.
    """

    def __init__(self, raw: Path) -> None:
        self._raw = raw

    def locate(self, video_path: str) -> Path:
        """Where the video is or, if it is missing, where it belongs."""
        return self._raw / self.saved_as(video_path)

    def saved_as(self, video_path: str) -> str:
        """Like `locate`, but within the raw folder."""
        path = self._raw / video_path
        if not video_path.startswith(_DOWNLOAD_PREFIX) or path.is_file():
            return video_path
        return self._by_id.get(_id_of(path), video_path)

    @cached_property
    def _by_id(self) -> dict[str, str]:
        videos = self._raw / "videos"
        paths = [*sorted(videos.glob("*")), *sorted(videos.glob("*/*")), *sorted(self._raw.glob("*/*"))]
        by_id: dict[str, str] = {}
        for path in paths:
            if path.suffix.lower() in VIDEO_SUFFIXES:
                by_id.setdefault(_id_of(path), path.relative_to(self._raw).as_posix())
        return by_id


def download_path(video_id: str) -> str:
    """The `video_path` of a download, whether or not it has been made."""
    return f"{_DOWNLOAD_PREFIX}{video_id}.mp4"


def _id_of(path: Path) -> str:
    return path.stem.removeprefix("vid.")
