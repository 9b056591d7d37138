"""Frames by timestamp: at each wanted time, the frame that is on the screen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..files import StrPath
from ..video.errors import VideoError
from ..video.files import Clip, VideoFiles
from ..video.sources import Source, images_of, open_source
from ..video.spans import WHOLE, Span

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
    if not isinstance(row, Mapping):
        clip = Clip(Path(raw, row), Span(start, end))
    elif Span(start, end) != WHOLE:
        raise InputError("start and end are for a file. For a row, set its video_start and video_end.")
    else:
        clip = VideoFiles(Path(raw)).find(row)
    return clip_frames(clip, fps=fps, count=count, size=size)


def clip_frames(clip: Clip, *, fps: float | None = None, count: int | None = None, size: int | None = None) -> Frames:
    is_in_range = all(0 < number < 1e5 for number in (fps, count, size) if number is not None)
    if not is_in_range or (fps is not None and count is not None):
        raise InputError("Give either fps or count, and make them and size positive numbers.")
    sampled = sample_spans(clip.path, [clip.span], fps=fps or 1, count=count, size=size)
    if clip.span in sampled.errors:
        raise sampled.errors[clip.span]
    return sampled.frames[sampled.indices[clip.span]]


def sample_spans(
    path: Path, spans: Iterable[Span], *, fps: float = 1, count: int | None = None, size: int | None = None
) -> Sampled:
    """One pass over the file, however many spans there are. Raises VideoError if the file cannot be used."""
    with open_source(path) as source:
        stamps, errors = _by_span(source, spans, fps=fps, count=count)
        images = images_of(source, set(chain(*stamps.values())), size) if stamps else {}
    if not stamps:
        return Sampled(np.empty((0, 0, 0, 3), np.uint8), {}, errors)
    index_of = {stamp: index for index, stamp in enumerate(sorted(images))}
    indices = {span: [index_of[stamp] for stamp in span_stamps] for span, span_stamps in stamps.items()}
    return Sampled(np.stack([images[stamp] for stamp in index_of]), indices, errors)


def check_video(path: Path, spans: Iterable[Span] = (WHOLE,)) -> dict[Span, VideoError]:
    """Why each span that cannot be used cannot; all of them, if the fault is the file's. Empty if all is well.

    A picture is decoded. A video's packets are only listed, so damage inside one shows when its frames are read.
    """
    spans = list(spans)
    try:
        with open_source(path) as source:
            stamps, errors = _by_span(source, spans, fps=1, count=1)
            if source.is_still:
                images_of(source, set(chain(*stamps.values())), size=16)
    except VideoError as error:
        return dict.fromkeys(spans, error)
    return errors


def _by_span(
    source: Source, spans: Iterable[Span], *, fps: float, count: int | None
) -> tuple[dict[Span, list[int]], dict[Span, VideoError]]:
    stamps = {}
    errors = {}
    for span in spans:
        try:
            stamps[span] = source.stamps_of(span, fps=fps, count=count)
        except VideoError as error:
            errors[span] = error
    return stamps, errors
