"""Frames by timestamp: at each wanted time, the frame that is on the screen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..files import StrPath
from ..video.decoding import decode_images
from ..video.errors import VideoError
from ..video.files import VideoFiles
from ..video.spans import WHOLE, Span, frame_times
from ..video.track import Track, open_container, open_track

Frames = NDArray[np.uint8]  # frames x height x width x RGB


@dataclass(frozen=True)
class Sampled:
    """The frames of several spans of one video. A frame that spans share is held once."""

    frames: Frames
    indices: dict[Span, list[int]]  # into frames, for each span that can be used
    errors: dict[Span, VideoError]  # for each other span


def frames(
    row: Mapping[str, Any] | StrPath,
    raw: StrPath = ".",
    *,
    fps: float | None = None,
    count: int | None = None,
    size: int | None = None,
    start: float | None = None,
    end: float | None = None,
) -> Frames:
    """The frames of a dataset's row, whose video is in the folder `raw`, or of a video file; upright, as uint8 RGB.

    Give `fps` (1 by default) or a `count` of evenly spaced frames. With `size` they are scaled to that square, as
    they are for features. `start` and `end` are seconds within a file; a row has its own, as `video_start` and
    `video_end`. A picture is one frame, which `count` repeats.
    """
    is_in_range = all(0 < number < 1e5 for number in (fps, count, size) if number is not None)
    if not is_in_range or (fps is not None and count is not None):
        raise InputError("Give either fps or count, and make them and size positive numbers.")
    span = Span(start, end)
    if not isinstance(row, Mapping):
        path = Path(raw, row)
    elif span != WHOLE:
        raise InputError("start and end are for a file. For a row, set its video_start and video_end.")
    else:
        path = VideoFiles(Path(raw)).locate(_video_path(row).as_posix())
        span = Span.of_row(row)
    sampled = sample_spans(path, [span], fps=fps or 1, count=count, size=size)
    if span in sampled.errors:
        raise sampled.errors[span]
    return sampled.frames[sampled.indices[span]]


def sample_spans(
    path: Path, spans: Iterable[Span], *, fps: float = 1, count: int | None = None, size: int | None = None
) -> Sampled:
    """One pass over the file, however many spans there are. Raises VideoError if the file cannot be used."""
    with open_track(path) as track:
        stamps, errors = _wanted_stamps(track, spans, fps=fps, count=count)
        wanted = sorted({stamp for span_stamps in stamps.values() for stamp in span_stamps})
        if not wanted:
            return Sampled(np.empty((0, 0, 0, 3), np.uint8), {}, errors)
        images = decode_images(track, set(wanted), size)
    index_of = {stamp: index for index, stamp in enumerate(wanted)}
    indices = {span: [index_of[stamp] for stamp in span_stamps] for span, span_stamps in stamps.items()}
    return Sampled(np.stack([images[stamp] for stamp in wanted]), indices, errors)


def check_video(path: Path, spans: Iterable[Span] = (WHOLE,)) -> dict[Span, VideoError]:
    """Why each span that cannot be used cannot; all of them, if the fault is the file's. Empty if all is well.

    A picture is decoded. A video's packets are only listed, so damage inside one shows when its frames are read.
    """
    spans = list(spans)
    try:
        with open_track(path) as track:
            if track.is_picture:
                decode_images(track, set(track.shown), size=16)
            _, errors = _wanted_stamps(track, spans, fps=1, count=1)
    except VideoError as error:
        return dict.fromkeys(spans, error)
    return errors


def duration_of(path: Path) -> float:
    """As the file states it, which is quick and nearly right."""
    with open_container(path, header_only=True) as container:
        if container.duration:
            return container.duration / av.time_base
    with open_track(path) as track:
        return track.duration


def _wanted_stamps(
    track: Track, spans: Iterable[Span], *, fps: float, count: int | None
) -> tuple[dict[Span, list[int]], dict[Span, VideoError]]:
    stamps = {}
    errors = {}
    for span in spans:
        try:
            if track.is_picture:  # it has no clock, so every span shows it
                times = [0.0] * (count or 1)
            else:
                times = frame_times(span, track.duration, track.path.name, fps=fps, count=count)
            stamps[span] = [track.stamp_at(time) for time in times]
        except VideoError as error:
            errors[span] = error
    return stamps, errors


def _video_path(row: Mapping[str, Any]) -> Path:
    path = Path(row.get("video_path") or "")
    if not path.parts or path.is_absolute() or ".." in path.parts:
        raise InputError(
            f"The row {row.get('id')} has no video_path within a raw folder. Fetch its video and build again, "
            "and take the row from `load_dataset` or `load_inputs(..., video=True)`."
        )
    return path
