"""What became of each video that was asked for, and which of yt-dlp's errors are final."""

import json
import re
from pathlib import Path
from typing import Literal

import msgspec

from .options import WATCH_URL

RECORD = "fetched-videos.jsonl"
_FORMAT_VERSION = 1

_YOUTUBE_ID = re.compile(
    r"(?:youtube(?:-nocookie)?\.com/(?:watch\?(?:\S*&)?v=|shorts/|embed/|live/)|youtu\.be/|^)([\w-]{11})(?:[?&#/]|$)"
)
_THROTTLED = re.compile(r"try again later|content isn.t available|not a bot|captcha|rate.?limit|HTTP Error 429", re.I)
_RESTRICTED = re.compile(r"your (?:country|location|age|region)|age.restrict|members", re.I)
# Not a bare "Video unavailable", which yt-dlp also reports of videos that play in a browser.
_GONE = re.compile(
    r"private video|video is private|(?:been|was) (?:removed|terminated|deleted)|closed their YouTube account", re.I
)
# Other sites say it by their status. YouTube does not: there, a 404 is the fault of a proxy or of yt-dlp.
_PAGE_MISSING = re.compile(r"(?!\[youtube).*Unable to download webpage: HTTP Error (?:404|410)")
_UNAVAILABLE = re.compile(r"video (?:is )?(?:unavailable|not available|no longer available)", re.I)


class Outcome(msgspec.Struct):
    url: str
    id: str
    status: str  # done, gone or retry
    reason: str = ""


def youtube_id(url: str) -> str | None:
    match = _YOUTUBE_ID.search(url)
    return match[1] if match else None


def usual_address(url: str) -> str:
    """So that two spellings of a YouTube video's address are one video."""
    video_id = youtube_id(url)
    return WATCH_URL + video_id if video_id else url


def status_of(message: str) -> Literal["gone", "throttled", "retry"]:
    """Only a private or removed video, or one of a terminated account, is gone."""
    if _THROTTLED.search(message):
        return "throttled"
    if _RESTRICTED.search(message):
        return "retry"
    if _GONE.search(message) or _PAGE_MISSING.match(message):
        return "gone"
    return "retry"


def blames_the_video(message: str) -> bool:
    """Whether the error speaks of this one video, and not of our connection or our tools."""
    if status_of(message) == "throttled":
        return False
    return bool(_UNAVAILABLE.search(message) or _RESTRICTED.search(message))


def read_record(raw: Path) -> dict[str, Outcome]:
    """The latest outcome for each address, beginning with the one that was tried longest ago."""
    path = raw / RECORD
    lines = path.read_bytes().splitlines() if path.is_file() else []
    outcomes: dict[str, Outcome] = {}
    for line in lines:
        try:
            outcome = msgspec.json.decode(line, type=Outcome)
        except (msgspec.DecodeError, UnicodeDecodeError):  # a line that a kill cut short
            continue
        # Version 0.1.0 recorded "gone" on weaker evidence, so the reason decides.
        if outcome.status == "gone" and status_of(outcome.reason) != "gone":
            outcome.status = "retry"
        outcomes.pop(outcome.url, None)
        outcomes[outcome.url] = outcome
    return outcomes


def append_to_record(raw: Path, outcome: Outcome) -> None:
    line = json.dumps({"format_version": _FORMAT_VERSION, **msgspec.structs.asdict(outcome)})
    raw.mkdir(parents=True, exist_ok=True)
    with (raw / RECORD).open("ab+") as file:
        file.seek(max(0, file.tell() - 1))
        if file.read(1) not in (b"", b"\n"):  # the last line was cut short
            file.write(b"\n")
        file.write(f"{line}\n".encode())
