"""Frames by timestamp: at each wanted time, the frame that is on the screen."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import Interpolation, VideoReformatter
from numpy.typing import NDArray

from ..errors import InputError
from ..files import StrPath

Frames = NDArray[np.uint8]  # frames x height x width x RGB

FRAME_LIMIT = 10_000  # from one video: nearly three hours at 1 fps
_SLACK = 1e-3  # seconds: Matroska rounds times to this
_SHORTFALL = 0.5  # seconds by which a whole file's packets may end before its stated duration
# Smoothing and scaling in one step, with the same result on every processor.
_SCALING = Interpolation.GAUSS | Interpolation.ACCURATE_RND | Interpolation.BITEXACT | Interpolation.FULL_CHR_H_INT


class VideoError(InputError):
    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return self.detail


@dataclass(frozen=True)
class _Timeline:
    """A video's packets, which are read far faster than they are decoded."""

    stamps: list[int]  # in decoding order
    keyframes: list[int]  # indices into stamps
    shown: list[int]  # the stamps of the frames that are shown, sorted
    tick: float  # seconds
    duration: float


def frames(
    row: Mapping[str, Any] | StrPath,
    raw: StrPath = ".",
    *,
    fps: float | None = None,
    count: int | None = None,
    size: int | None = None,
) -> Frames:
    """The frames of a dataset's row, whose video is in the folder `raw`, or of a video file; upright, as uint8 RGB.

    Give `fps` (1 by default) or a `count` of evenly spaced frames. With `size` they are scaled to that square, as
    they are for features.
    """
    if isinstance(row, Mapping):
        name = Path(row.get("video_path") or "")
        if not name.parts or name.is_absolute() or ".." in name.parts:
            raise InputError(
                f"The row {row.get('id')} has no video_path within a raw folder. Fetch its video and build again, "
                "and take the row from `load_dataset` or `load_inputs(..., video=True)`."
            )
        row = name
    if (fps is not None and count is not None) or any(n is not None and not 0 < n < 1e5 for n in (fps, count, size)):
        raise InputError("Give either fps or count, and make them and size positive numbers.")
    return sample(Path(raw, row), fps=fps or 1, count=count, size=size)


def sample(path: Path, *, fps: float = 1, count: int | None = None, size: int | None = None) -> Frames:
    with _opened(path) as container:
        timeline = _timeline(container, path)
        # Elsewhere, as in AVI, a packet's time need not be its frame's.
        trusted = not {"mp4", "webm"}.isdisjoint(container.format.name.split(","))
    total = count or frame_count(timeline.duration, fps)
    if total > FRAME_LIMIT:
        raise VideoError("too long", f"{path.name} would give {total:,} frames; the limit is {FRAME_LIMIT:,}. Cut it.")
    times = [(n + 0.5) * timeline.duration / count if count else n / fps for n in range(total)]
    shown = timeline.shown
    wanted = [shown[bisect_right(shown, shown[0] + (time + _SLACK) / timeline.tick) - 1] for time in times]
    for decode in (_decode_needed, _decode_all) if trusted else (_decode_all,):
        with _opened(path) as container:
            scaler, images = VideoReformatter(), dict[int, Frames]()
            width = height = size
            for stamp, frame in decode(container, timeline, set(wanted)):
                width, height = width or frame.width, height or frame.height  # a stream may change its size
                scaled = scaler.reformat(frame, width, height, "rgb24", interpolation=_SCALING, threads=1)
                images[stamp] = np.rot90(scaled.to_ndarray(), round(frame.rotation / 90)).astype(np.uint8)
        if images.keys() == set(wanted):
            return np.stack([images[stamp] for stamp in wanted])
    raise VideoError("damaged", f"{path.name} has frames that cannot be decoded. Get the file again.")


def frame_count(duration: float, fps: float) -> int:
    return max(1, math.ceil((duration - 2 * _SLACK) * fps))


def duration_of(path: Path) -> float:
    with _opened(path) as container:
        return container.duration / av.time_base if container.duration else _timeline(container, path).duration


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    if not path.is_file():
        raise VideoError("no video", f"There is no file {path}. Check the path.")
    try:
        # An absolute path, or FFmpeg would take "a:b.mp4" for a protocol and an address.
        with av.open(str(path.resolve()), metadata_errors="ignore") as container:
            if (
                not container.streams.video
                or container.streams.video[0].disposition & av.stream.Disposition.attached_pic
            ):
                raise VideoError("no picture", f"{path.name} has no video stream. Get a file with the picture.")
            yield container
    except av.FFmpegError as error:
        raise VideoError(
            "unreadable", f"{path.name} is truncated, damaged or not a video ({error.strerror}). Get the file again."
        ) from error


def _timeline(container: InputContainer, path: Path) -> _Timeline:
    stream = container.streams.video[0]
    tick = float(stream.time_base or 0)
    step = round(1 / (tick * float(stream.average_rate or stream.guessed_rate or 25))) or 1
    stamps: list[int] = []
    keyframes, lengths, file_end, is_cut = [], {}, 0.0, False
    for packet in container.demux():
        if not packet.size:
            continue
        stamp = packet.dts if packet.pts is None else packet.pts
        if packet.stream.index == stream.index:
            stamp = (stamps[-1] + step if stamps else 0) if stamp is None else stamp
            keyframes += [len(stamps)] * packet.is_keyframe
            stamps.append(stamp)
            if not packet.is_discard:
                lengths[stamp] = packet.duration or step
        is_cut = packet.is_corrupt
        file_end = max(file_end, ((stamp or 0) + (packet.duration or 0)) * float(packet.time_base or 0))
    stated = (container.duration or 0) / av.time_base
    if container.format.name == "avi":  # FFmpeg shortens an AVI's duration to fit what is left of it
        stated = stream.frames * tick
    if is_cut or not lengths or file_end < stated - max(_SHORTFALL, step * tick):
        raise VideoError(
            "truncated", f"{path.name} breaks off at {file_end:.1f} s of {stated:.1f}. Get the file again."
        )
    shown = sorted(lengths)
    return _Timeline(stamps, keyframes, shown, tick, (shown[-1] + lengths[shown[-1]] - shown[0]) * tick)


def _decode_needed(
    container: InputContainer, timeline: _Timeline, wanted: set[int]
) -> Iterator[tuple[int, av.VideoFrame]]:
    """Skips the packets from the last wanted frame to the next keyframe, and frames that no other refers to."""
    stream = container.streams.video[0]
    codec, needed = stream.codec_context, _needed_packets(timeline, wanted)
    codec.thread_count = 1  # videos are decoded side by side instead
    can_skip = codec.name == "h264"  # in HEVC, a higher temporal layer may refer to such frames
    for number, packet in enumerate(packet for packet in container.demux(stream) if packet.size):
        if not needed[number]:
            continue
        if can_skip:
            codec.skip_frame = "DEFAULT" if packet.pts in wanted else "NONREF"
        decoded = codec.decode(packet)
        if not needed[number + 1]:
            decoded += codec.decode(None)
            codec.flush_buffers()
        yield from ((frame.pts, frame) for frame in decoded if frame.pts in wanted and frame.pts is not None)


def _needed_packets(timeline: _Timeline, wanted: set[int]) -> Sequence[bool]:
    stamps = timeline.stamps
    needed, earlier = [False] * (len(stamps) + 1), 0
    for start, end in pairwise(sorted({0, *timeline.keyframes, len(stamps)})):
        if found := [number for number in range(start, end) if stamps[number] in wanted]:
            # A frame shown before its keyframe refers to the group before.
            first = earlier if any(stamps[number] < stamps[start] for number in found) else start
            needed[first : found[-1] + 1] = [True] * (found[-1] + 1 - first)
        earlier = start
    return needed


def _decode_all(
    container: InputContainer, timeline: _Timeline, wanted: set[int]
) -> Iterator[tuple[int, av.VideoFrame]]:
    """Frames come out in the order in which they are shown, so the n-th has the n-th time."""
    stream = container.streams.video[0]
    stream.codec_context.thread_count = 1
    stamps, frame = iter(timeline.shown), None
    for frame, stamp in zip(container.decode(stream), stamps, strict=False):
        if stamp in wanted:
            yield stamp, frame
    left = list(stamps)
    if frame is not None and len(left) <= 3:  # placeholders, as Xvid writes
        yield from ((stamp, frame) for stamp in left if stamp in wanted)
