"""The videos of a raw folder: what yt-dlp saved, or the same fields in `videos.jsonl`."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, read_text
from ...benchmark.formats.cells import as_id
from ...benchmark.formats.numbers import seconds
from ...benchmark.formats.objects import read_objects
from ...benchmark.video.files import VIDEO_SUFFIXES
from ..download.options import WATCH_URL
from ..download.video_record import youtube_id
from .cleaning import clean_caption, clean_tags, clean_title, is_graphic
from .dates import has_no_value, read_day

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


def read_videos(raw: Path) -> tuple[list[Video], list[Path], dict[str, str]]:
    """The videos in order, the files that were read, and why others cannot be. An own file wins over the listing."""
    media = dict(media_files(raw))
    videos: dict[str, Video] = {}
    files = []
    unreadable = {}
    listing = raw / "videos.jsonl"
    if listing.is_file():
        videos = _listed_videos(listing, media)
        files.append(listing)
    for path in sorted((raw / "videos").glob(f"[!.]*{_INFO}")):
        stem = path.name.removesuffix(_INFO).removeprefix("vid.")  # the id, unless that cannot stand in a file's name
        fields = _read_info(path)
        if fields is None:
            unreadable[stem] = f"{path.name} is not whole JSON. Delete it and fetch again."
        elif fields.get("_type") != "playlist":
            video = _video(fields, str(path))
            videos[video.id] = replace(video, path=media.get(stem))
            files.append(path)
    if not videos:
        raise InputError(f"{raw} has no videos/*{_INFO} and no videos.jsonl. Run `ctxcap fetch videos {raw}` first.")
    return [videos[video_id] for video_id in sorted(videos)], files, unreadable


def media_files(raw: Path) -> Iterator[tuple[str, str]]:
    """Each video file's id, and its path within the raw folder."""
    for path in sorted((raw / "videos").glob("[!.]*")):
        if path.suffix.lower() in VIDEO_SUFFIXES:
            yield path.stem.removeprefix("vid."), f"videos/{path.name}"


def _listed_videos(listing: Path, media: Mapping[str, str]) -> dict[str, Video]:
    videos: dict[str, Video] = {}
    for where, fields in read_objects(listing):
        video = _video(fields, f"{listing}, {where}")
        video = replace(video, path=media.get(video.id))
        if videos.setdefault(video.id, video) != video:
            raise InputError(f"{listing}, {where}: the id {video.id} comes twice, with other fields. Keep one.")
    return videos


def _read_info(path: Path) -> dict[str, Any] | None:
    try:
        fields = json.loads(read_text(path, 20 * MEGABYTE))
    except ValueError:
        return None
    return fields if isinstance(fields, dict) else None


def _video(fields: Mapping[str, Any], where: str) -> Video:
    video_id = as_id(fields.get("id"), where)
    title = str(fields.get("title") or "")
    description = str(fields.get("description") or "")
    if len(title) + len(description) > _DESCRIPTION_LIMIT:
        raise InputError(f"{where}: the title and description are over {_DESCRIPTION_LIMIT:,} characters. Cut them.")
    try:
        tags = _tags(fields.get("tags"))
        day = read_day(fields.get("upload_date") or fields.get("date") or fields.get("timestamp"))
        duration = None if has_no_value(fields.get("duration")) else seconds(fields["duration"], decimal_comma=False)
    except InputError as error:
        raise InputError(f"{where}: {error}") from error
    channel = str(fields.get("uploader") or fields.get("channel") or "")
    youtube_url = WATCH_URL + video_id if youtube_id(video_id) else None
    return Video(
        id=video_id,
        title=clean_title(title),
        description=description,
        caption=clean_caption(description),
        tags=clean_tags(tags, channel),
        day=day,
        duration=duration,
        url=fields.get("webpage_url") or youtube_url,
        is_graphic=is_graphic(title, description, tags),
    )


def _tags(value: object) -> list[str]:
    if not value:
        return []
    tags = re.split("[,;|]", value) if isinstance(value, str) else value
    if not isinstance(tags, list):
        raise InputError(f'the tags are {value!r:.50}. Give a list of tags, as in ["Syria", "talks"].')
    return [str(tag).strip() for tag in tags if tag is not None]
