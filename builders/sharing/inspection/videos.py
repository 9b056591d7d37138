"""Each row's video as the page shows it: a few frames, and links to where it was published and to its file."""

import base64
import io
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ....benchmark.dataset.manifest import Row
from ....benchmark.errors import InputError
from ....benchmark.output.pages import web_link
from ....benchmark.video.files import Clip, VideoFiles
from .rows import JudgedRow

log = logging.getLogger(__name__)

_FRAMES = 3
_STRIP_SIZE = (660, 220)  # pixels that a row's frames fit within, side by side


def videos_for_script(rows: Sequence[JudgedRow], raw: Path | None, rows_with_frames: int) -> list[dict[str, str]]:
    """For each row, whichever it has of `url`, `path`, `file`, `frames` and `error`."""
    videos = [_published(judged.row) for judged in rows]
    if raw is None:
        return videos
    files = VideoFiles(raw)
    for judged, video in zip(rows, videos, strict=True):
        video |= _file(judged.row, files)
    found = [(judged.row, video) for judged, video in zip(rows, videos, strict=True) if "file" in video]
    if rows and not found:
        log.warning("%s has none of the rows' videos, so the page has no frames. Check that it is the raw folder.", raw)
    for row, video in tqdm(found[:rows_with_frames], "Frames", unit="row", disable=None, leave=False):
        try:
            video["frames"] = _strip(files.find(row))
        except InputError as error:
            video["error"] = str(error)
    return videos


def _published(row: Row) -> dict[str, str]:
    links = {}
    if url := web_link(row.get("video_url")):
        links["url"] = url.partition("#")[0] + _start(row.get("video_start"))
    if row.get("video_path"):
        links["path"] = row["video_path"]
    return links


def _file(row: Row, files: VideoFiles) -> dict[str, str]:
    if not row.get("video_path"):
        return {}
    try:
        clip = files.find(row)
    except InputError as error:
        return {"error": str(error)}
    return {"file": clip.path.absolute().as_uri() + _start(clip.span.start)}


def _start(seconds: float | None) -> str:
    """The end of an address that makes YouTube, or a browser's own player, start at the clip."""
    return f"#t={int(seconds)}" if seconds else ""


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
