"""Decoding the wanted frames of a track, and as little else as its format allows."""

from collections.abc import Iterator
from itertools import pairwise

import av

from .errors import VideoError
from .images import ImageMaker, Pixels
from .track import Track

_PLACEHOLDERS = 3  # packets without a frame, as Xvid writes at a file's end

Decoded = Iterator[tuple[int, av.VideoFrame]]  # by stamp


def decode_images(track: Track, wanted: set[int], size: int | None) -> dict[int, Pixels]:
    """The image for each of the wanted stamps."""
    codec = track.stream.codec_context
    codec.thread_count = 1  # videos are decoded side by side instead
    # Elsewhere, as in AVI, a packet's time need not be its frame's.
    has_true_stamps = not {"mp4", "webm"}.isdisjoint(track.container.format.name.split(","))
    methods = [_decode_needed, _decode_in_order] if has_true_stamps else [_decode_in_order]
    for decode in methods:
        make_image = ImageMaker(track, size)
        images = {stamp: make_image(frame) for stamp, frame in decode(track, wanted)}
        if images.keys() == wanted:
            return images
        codec.flush_buffers()
        codec.skip_frame = "DEFAULT"
    raise VideoError("damaged", f"{track.path.name} has frames that cannot be decoded. Get the file again.")


def _decode_needed(track: Track, wanted: set[int]) -> Decoded:
    """Skips the packets from the last wanted frame to the next keyframe, and frames that no other refers to."""
    codec = track.stream.codec_context
    needed = _needed_packets(track, wanted)
    last_needed = max(needed)
    can_skip = codec.name == "h264"  # in HEVC, a higher temporal layer may refer to such frames
    for number, packet in enumerate(track.packets(min(needed)), start=min(needed)):
        if number not in needed:
            continue
        if can_skip:
            codec.skip_frame = "DEFAULT" if packet.pts in wanted else "NONREF"
        frames = codec.decode(packet)
        if number + 1 not in needed:
            frames += codec.decode(None)
            codec.flush_buffers()
        yield from ((frame.pts, frame) for frame in frames if frame.pts is not None and frame.pts in wanted)
        if number == last_needed:
            return


def _needed_packets(track: Track, wanted: set[int]) -> set[int]:
    """Indices into the track's stamps."""
    stamps = track.stamps
    needed: set[int] = set()
    previous_start = 0
    for start, end in pairwise(sorted({0, *track.keyframes, len(stamps)})):
        found = [number for number in range(start, end) if stamps[number] in wanted]
        if found:
            # A frame shown before its keyframe refers to the group before.
            is_open_group = any(stamps[number] < stamps[start] for number in found)
            needed.update(range(previous_start if is_open_group else start, found[-1] + 1))
        previous_start = start
    return needed


def _decode_in_order(track: Track, wanted: set[int]) -> Decoded:
    """Frames come out in the order in which they are shown, so the n-th has the n-th time."""
    stamps = iter(track.shown)
    frame = None
    for frame, stamp in zip(_all_frames(track), stamps, strict=False):
        if stamp in wanted:
            yield stamp, frame
    left = list(stamps)
    if frame is not None and len(left) <= _PLACEHOLDERS:
        yield from ((stamp, frame) for stamp in left if stamp in wanted)


def _all_frames(track: Track) -> Iterator[av.VideoFrame]:
    codec = track.stream.codec_context
    for packet in track.packets():
        yield from codec.decode(packet)
    yield from codec.decode(None)
