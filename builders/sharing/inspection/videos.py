"""Each row's video as the page shows it: a few frames, and links to where it was published and to its file."""

import base64
import io
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ....benchmark.errors import InputError
from ....benchmark.output.pages import video_link
from ....benchmark.output.progress import progress_bar
from ....benchmark.video.files import Clip, VideoFiles
from .rows import JudgedRow

log = logging.getLogger(__name__)

_FRAMES = 3
_STRIP_SIZE = (660, 220)  # pixels that a row's frames fit within, side by side


def videos_for_script(rows: Sequence[JudgedRow], raw: Path | None, rows_with_frames: int) -> list[dict[str, Any]]:
    """For each row, whichever it has of `url`, `path`, `file`, `start`, `frames` and `error`.

    A page is passed on, so nothing here says where the raw folder is.
    """
    videos: list[dict[str, Any]] = []
    for row in (judged.row for judged in rows):
        links = {"url": video_link(row.get("video_url"), row.get("video_start")), "path": row.get("video_path")}
        videos.append({key: value for key, value in links.items() if value})
    if raw is None:
        return videos
    folder = raw.resolve()
    files = VideoFiles(folder)
    found = []
    for judged, video in zip(rows, videos, strict=True):
        if "path" in video:
            with _noting_errors(video, folder):
                clip = files.find(judged.row)
                video |= {"file": clip.path.relative_to(folder).as_posix(), "start": int(clip.span.start or 0)}
                found.append((clip, video))
    if rows and not found:
        log.warning("%s has none of the rows' videos, so the page has no frames. Check that it is the raw folder.", raw)
    for clip, video in progress_bar(found[:rows_with_frames], "Frames", unit="row"):
        with _noting_errors(video, folder):
            video["frames"] = _strip(clip)
    return videos


def raw_address(raw: Path, page: Path) -> str:
    """The way from the page to the raw folder, or "" if that would name the user's other folders."""
    start = page.resolve().parent
    try:
        way = Path(os.path.relpath(raw.resolve(), start))
    except ValueError:  # they are on two drives
        return ""
    names = [part for part in way.parts if part != ".."]
    is_in_a_project = ".." not in way.parts and start not in Path.home().parents
    return way.as_posix() if len(names) <= 1 or is_in_a_project else ""


@contextmanager
def _noting_errors(video: dict[str, Any], raw: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        video["error"] = str(error).replace(str(raw), "RAW")


def _strip(clip: Clip) -> str:
    """Evenly spaced frames side by side, as the address of a JPEG image."""
    from PIL import Image

    from ....benchmark.dataset.frames import clip_frames

    sampled = clip_frames(clip, count=_FRAMES)
    is_still = bool((sampled == sampled[0]).all())
    image = Image.fromarray(sampled[0] if is_still else np.hstack(list(sampled)))
    image.thumbnail(_STRIP_SIZE)
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=70)
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
