"""One video and its description, through yt-dlp. The light install lacks that, so it is imported when it is used."""

import io
import json
import logging
import re
from pathlib import Path
from typing import Any

from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, read_text, write_text
from ..workspace import read_cache
from .options import FetchOptions

log = logging.getLogger(__name__)

# Not all of yt-dlp's fields, which hold the user's IP address and cookies.
_FIELDS = "id title description tags categories upload_date timestamp duration uploader channel license webpage_url"
_SIZE_LIMIT = 500 * MEGABYTE
_EXTRACTOR_AND_ID = re.compile(r"^\[[\w:]+\] (?:\S+: )?")


class Unavailable(Exception):
    """The video could not be saved. The message is the reason, mostly in yt-dlp's words."""


class _Warnings:
    """yt-dlp's logger. It shows each warning once, and no errors, since those are also raised."""

    def __init__(self) -> None:
        self._shown: set[str] = set()

    def warning(self, message: str) -> None:
        message = without_id(message)
        if message not in self._shown:
            self._shown.add(message)
            log.warning("yt-dlp: %s", message)

    def debug(self, message: str) -> None:
        pass

    def error(self, message: str) -> None:
        pass


class VideoSaver:
    def __init__(self, folder: Path, asked: FetchOptions) -> None:
        import yt_dlp

        self._folder = folder.resolve()
        self._metadata_only = asked.metadata_only
        options: dict[str, Any] = {
            "format": "bv*",  # no second stream for sound, so no ffmpeg is needed
            "format_sort": [f"res:{asked.resolution}", "vcodec:h264"],
            "max_filesize": _SIZE_LIMIT,
            "skip_unavailable_fragments": False,
            "noplaylist": True,
            "extract_flat": "in_playlist",
            "playlist_items": "1",
            "socket_timeout": 30,
            "retries": 3,
            "fragment_retries": 3,
            "paths": {"home": str(self._folder)},
            "outtmpl": "vid.%(id)s.%(ext)s",
            "logger": _Warnings(),
            "noprogress": True,
            "color": "never",
        }
        if asked.cookies:
            options["cookiefile"] = _cookie_stream(Path(asked.cookies))  # yt-dlp would rewrite the file itself
        self._dlp = yt_dlp.YoutubeDL(options)

    def close(self) -> None:
        self._dlp.close()

    def save(self, url: str) -> tuple[str, int]:
        """The video's id, and the bytes that it takes."""
        from yt_dlp.utils import YoutubeDLError

        try:
            info = self._dlp.extract_info(url, download=False)
            if info.get("_type", "video") != "video" or info.get("is_live"):
                raise Unavailable("It is a playlist or a live stream. List single videos.")
            path = info_path(self._folder, info["id"])
            other = read_cache(path).get("webpage_url")
            if other not in (None, info["webpage_url"]):
                raise Unavailable(f"Its id, {info['id']}, is also that of {other}. Take one off the list.")
            size = 0 if self._metadata_only else self._download(info)
        except YoutubeDLError as error:
            raise Unavailable(str(error).removeprefix("ERROR: ")[:300]) from error
        if other is None:  # or else the description that earlier builds used would be replaced by today's
            write_text(path, json.dumps({name: info.get(name) for name in _FIELDS.split()}, indent=1))
        return info["id"], size + path.stat().st_size

    def _download(self, info: dict[str, Any]) -> int:
        self._dlp.process_info(info)
        file = Path(self._dlp.prepare_filename(info))
        if not file.is_file():
            raise Unavailable(f"It is over {_SIZE_LIMIT // MEGABYTE} MB. Lower --resolution.")
        if _is_web_page(file):
            file.unlink()
            raise Unavailable("The site sent a web page in place of the video.")
        return file.stat().st_size


def file_stem(video_id: str) -> str:
    """An id as it stands in a file's name."""
    from yt_dlp.utils import sanitize_filename

    return str(sanitize_filename(video_id))


def info_path(folder: Path, video_id: str) -> Path:
    return folder / f"vid.{file_stem(video_id)}.info.json"


def without_id(message: str) -> str:
    """One of yt-dlp's messages, as it would read for any video."""
    return _EXTRACTOR_AND_ID.sub("", message)


def _is_web_page(path: Path) -> bool:
    """yt-dlp saves whatever a video's address gives, a login page too. No video format begins with a tag."""
    with path.open("rb") as file:
        return file.read(512).lstrip().startswith(b"<")


def _cookie_stream(path: Path) -> io.StringIO:
    """Checked here, since yt-dlp would print a line that it cannot read, secret and all."""
    lines = [line for line in read_text(path, 20 * MEGABYTE).split("\n") if line.count("\t") == 6]
    lines = [line for line in lines if re.fullmatch(r"\d*(?:\.\d+)?", line.split("\t")[4])]
    if not lines:
        raise InputError(f"{path} holds no cookies in Netscape's format, which has tabs. Export them as cookies.txt.")
    return io.StringIO("\n".join(["# Netscape HTTP Cookie File", *lines, ""]))
