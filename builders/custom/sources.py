"""The files that the table names: videos, pictures and contexts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ...benchmark.dataset.frames import check_video
from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, file_hash, read_text
from ...benchmark.hardware import usable_cores
from ...benchmark.output.progress import progress_bar
from ...benchmark.video.errors import VideoError
from ...benchmark.video.spans import Span
from .cells import is_file
from .clips import Clip

_CONTEXT_LIMIT = 10 * MEGABYTE


def unusable_videos(clips: Sequence[Clip], raw: Path) -> dict[str, VideoError]:
    """Why each clip whose video cannot be used cannot, by id. A file is opened once, however many clips it has."""
    errors = {}
    clips_of = defaultdict(list)
    for clip in clips:
        path = clip.values.get("video")
        if path is None:
            errors[clip.id] = VideoError("no video", f"The table names no video in {clip.where}.")
        elif not is_file(raw / path):
            errors[clip.id] = VideoError("no video", f"There is no file {path} in the raw folder.")
        else:
            clips_of[path].append(clip)

    def check(path: str) -> dict[Span, VideoError]:
        return check_video(raw / path, {_span(clip) for clip in clips_of[path]})

    with ThreadPoolExecutor(usable_cores()) as pool:
        checked = progress_bar(pool.map(check, clips_of), "Videos", total=len(clips_of))
        for sharing, faults in zip(clips_of.values(), checked, strict=True):
            errors |= {clip.id: faults[_span(clip)] for clip in sharing if _span(clip) in faults}
    return errors


def first_copies(paths: Collection[str], raw: Path) -> dict[str, str]:
    """For each path, the first in alphabetical order that has the same bytes. Only files of one size are read."""
    by_size = defaultdict(list)
    for path in sorted(paths):
        by_size[(raw / path).stat().st_size].append(path)
    first = {}
    for candidates in by_size.values():
        by_hash: dict[str, str] = {}
        for path in candidates:
            first[path] = by_hash.setdefault(file_hash(raw / path) if len(candidates) > 1 else "", path)
    return first


def read_context_files(clips: Sequence[Clip], raw: Path, table: Path) -> dict[str, str]:
    """Each file's text, by its path in the raw folder."""
    texts = {}
    for clip in clips:
        for name in clip.values.get("context_files", []):
            if name in texts:
                continue
            path = raw / name
            if not is_file(path):
                raise InputError(f"{table}, {clip.where}: there is no context file {path}. Correct its path.")
            # Its text goes into the dataset, which may be published. A video may be a link, since it stays behind.
            if not path.resolve().is_relative_to(raw.resolve()):
                raise InputError(f"{table}, {clip.where}: {name} is a link that leaves {raw}. Copy the file there.")
            texts[name] = read_text(path, _CONTEXT_LIMIT).strip()
    return texts


def _span(clip: Clip) -> Span:
    return Span(clip.values.get("start"), clip.values.get("end"))
