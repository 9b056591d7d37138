"""The videos of a raw folder: what yt-dlp saved, or the same fields in `videos.jsonl`."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, read_text
from ...benchmark.formats.records import as_id, read_objects
from ...benchmark.video.files import VIDEO_SUFFIXES
from ..network.defaults import WATCH_URL
from ..network.video_record import youtube_id
from .cleaning import clean_caption, clean_tags, clean_title, is_graphic
from .dates import read_day

_INFO = ".info.json"
_DESCRIPTION_LIMIT = 20_000  # characters; YouTube allows 5,000


@dataclass(frozen=True)
class Video:
    id: str
    title: str
    description: str
    caption: str
    tags: list[str]
    day: date | None
    duration: float | None
    url: str | None
    is_graphic: bool
    path: str | None = None  # within the raw folder


@dataclass
class Videos:
    found: list[Video]  # by id
    files: list[Path]  # that were read
    unreadable: dict[str, str]  # why, by id


def read_videos(raw: Path) -> Videos:
    listing = raw / "videos.jsonl"
    videos, files, unreadable = dict[str, Video](), [listing] if listing.is_file() else [], dict[str, str]()
    stems = {}  # yt-dlp changes an id that cannot stand in a file name
    for where, line in read_objects(listing) if files else ():
        video = _video(line, f"{listing}, {where}")
        if videos.setdefault(video.id, video) != video:
            raise InputError(f"{listing}, {where}: the id {video.id} comes twice, with other fields. Keep one.")
    for path in sorted((raw / "videos").glob(f"[!.]*{_INFO}")):
        try:
            fields = json.loads(read_text(path, 20 * MEGABYTE))
        except ValueError:
            fields = None
        if not isinstance(fields, dict):
            unreadable[_stem(path.name.removesuffix(_INFO))] = (
                f"{path.name} is not whole JSON. Delete it and fetch again."
            )
        elif fields.get("_type") != "playlist":
            video = _video(fields, str(path))
            videos[video.id], stems[video.id] = video, _stem(path.name.removesuffix(_INFO))
            files.append(path)
    if not videos:
        raise InputError(f"{raw} has no videos/*{_INFO} and no videos.jsonl. Run `ctxcap fetch videos {raw}` first.")
    media = dict(media_files(raw))
    found = [replace(videos[key], path=media.get(stems.get(key, key))) for key in sorted(videos)]
    return Videos(found, files, {key: why for key, why in unreadable.items() if key not in videos})


def media_files(raw: Path) -> Iterator[tuple[str, str]]:
    """Each video file's id, and its path within the raw folder."""
    for path in sorted((raw / "videos").glob("[!.]*")):
        if path.suffix.lower() in VIDEO_SUFFIXES:
            yield _stem(path.stem), f"videos/{path.name}"


def _stem(name: str) -> str:
    return name.removeprefix("vid.")


def _video(fields: Mapping[str, Any], where: str) -> Video:
    key = as_id(fields.get("id"), where)
    title, description = (str(fields.get(name) or "") for name in ("title", "description"))
    tags = fields.get("tags") or []
    tags = re.split("[,;|]", tags) if isinstance(tags, str) else tags
    try:
        if len(description) + len(title) > _DESCRIPTION_LIMIT or not isinstance(tags, list):
            raise InputError(f"it needs a list of tags, and a description under {_DESCRIPTION_LIMIT:,} characters.")
        day = read_day(fields.get("upload_date") or fields.get("date") or fields.get("timestamp"))
        duration = _seconds(fields.get("duration"))
    except InputError as error:
        raise InputError(f"{where}: {error}") from error
    tags = [str(tag).strip() for tag in tags if tag is not None]
    url = fields.get("webpage_url") or (WATCH_URL + key if youtube_id(key) else None)
    own_tags = clean_tags(tags, str(fields.get("uploader") or fields.get("channel") or ""))
    graphic = is_graphic(title, description, tags)
    return Video(
        key, clean_title(title), description, clean_caption(description), own_tags, day, duration, url, graphic
    )


def _seconds(value: object) -> float | None:
    if value is None or str(value).strip().lower() in ("", "na", "n/a", "nan", "none", "null"):
        return None
    try:
        seconds = sum(float(part) * 60**power for power, part in enumerate(reversed(str(value).split(":"))))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise InputError(f"the duration {value!r:.50} is not a number of seconds. Write it as one.")
    return float(seconds)
