"""One video and its description, through yt-dlp."""

import io
import json
import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import yt_dlp
from yt_dlp.utils import YoutubeDLError, sanitize_filename

from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, StrPath, read_text, write_text

Status = Literal["gone", "throttled", "retry"]

# Not all of yt-dlp's fields, which hold the user's IP address and cookies.
_FIELDS = "id title description tags categories upload_date timestamp duration uploader channel license webpage_url"
_SIZE_LIMIT = 500 * MEGABYTE
_THROTTLED = re.compile(r"try again later|content isn.t available|not a bot|captcha|rate.?limit|HTTP Error 429", re.I)
_NOT_FOR_US = re.compile(r"your (?:country|location|age|region)|age.restrict|members", re.I)
_GONE = re.compile(
    r"private video|video is (?:private|unavailable)|video unavailable|been (?:removed|terminated|deleted)"
    r"|no longer available|Unable to download webpage: HTTP Error (?:404|410)",
    re.I,
)

# yt-dlp reports an error as well as raising it.
_silence = logging.Logger("yt-dlp", logging.CRITICAL)


class Unavailable(Exception):
    def __init__(self, reason: str, status: Status = "retry") -> None:
        super().__init__(reason)
        self.status = status


def status_of(message: str) -> Status:
    """Only what is known to be final counts as gone. YouTube's throttling also begins "Video unavailable"."""
    if _THROTTLED.search(message):
        return "throttled"
    return "gone" if _GONE.search(message) and not _NOT_FOR_US.search(message) else "retry"


class VideoSaver:
    def __init__(self, folder: Path, metadata_only: bool, cookies: StrPath | None, resolution: int) -> None:
        self._folder, self._metadata_only = folder.resolve(), metadata_only
        options: dict[str, Any] = {
            "format": "bv*",  # no second stream for sound, so no ffmpeg is needed
            "format_sort": [f"res:{resolution}", "vcodec:h264"],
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
            "logger": _silence,
            "noprogress": True,
            "color": "never",
        }
        # As a stream, because yt-dlp would rewrite the user's file.
        self._dlp = yt_dlp.YoutubeDL(options | {"cookiefile": cookies and _cookie_stream(Path(cookies))})

    def close(self) -> None:
        self._dlp.close()

    @staticmethod
    def stem(key: str) -> str:
        """An id as it stands in a file's name."""
        return str(sanitize_filename(key))

    def save(self, url: str) -> tuple[str, int]:
        """The video's id, and the bytes that it takes."""
        try:
            info = self._dlp.extract_info(url, download=False)
            if info.get("_type", "video") != "video" or info.get("is_live"):
                raise Unavailable("It is a playlist or a live stream. List single videos.")
            path = self._folder / f"vid.{self.stem(info['id'])}.info.json"
            with suppress(OSError, ValueError, KeyError):
                if (other := json.loads(path.read_bytes())["webpage_url"]) != info["webpage_url"]:
                    raise Unavailable(f"Its id, {info['id']}, is also that of {other}. Take one off the list.")
            size = 0 if self._metadata_only else self._download(info)
        except YoutubeDLError as error:
            message = str(error).removeprefix("ERROR: ")
            raise Unavailable(message[:300], status_of(message)) from error
        write_text(path, json.dumps({name: info.get(name) for name in _FIELDS.split()}, indent=1))
        return info["id"], size + path.stat().st_size

    def _download(self, info: dict[str, Any]) -> int:
        self._dlp.process_info(info)
        file = Path(self._dlp.prepare_filename(info))
        if not file.is_file():
            raise Unavailable(f"It is over {_SIZE_LIMIT // MEGABYTE} MB. Lower --resolution.")
        return file.stat().st_size


def _cookie_stream(path: Path) -> io.StringIO:
    """Checked here, since yt-dlp would print a line that it cannot read, secret and all."""
    lines = [line for line in read_text(path, 20 * MEGABYTE).split("\n") if line.count("\t") == 6]
    lines = [line for line in lines if re.fullmatch(r"\d*(?:\.\d+)?", line.split("\t")[4])]
    if not lines:
        raise InputError(f"{path} holds no cookies in Netscape's format, which has tabs. Export them as cookies.txt.")
    return io.StringIO("\n".join(["# Netscape HTTP Cookie File", *lines, ""]))
