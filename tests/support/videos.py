"""Small videos in which each frame shows its own number."""

from fractions import Fraction

import av
import numpy as np

BITS = 10


def picture(number):
    stripes = [255 * (number >> bit & 1) for bit in range(BITS)]
    return np.broadcast_to(np.repeat(stripes, 16)[None, :, None], (96, 16 * BITS, 3)).astype(np.uint8)


def numbers(frames):
    middles = (np.arange(BITS) + 0.5) * frames.shape[2] / BITS
    return ((frames[:, frames.shape[1] // 2, middles.astype(int), 1] > 127) @ (1 << np.arange(BITS))).tolist()


def write_video(
    path, times, codec="libx264", first=0, rotation=0, options=None, container=None, title=None, pixel_aspect=None
):
    """`times` are in 25ths of a second."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", options=container or {}) as file:
        stream = file.add_stream(codec, 25, options or {}, width=16 * BITS, height=96, pix_fmt="yuv420p")
        if pixel_aspect:
            stream.codec_context.sample_aspect_ratio = pixel_aspect
        if title:
            file.metadata["title"] = title
        if rotation:
            stream.set_display_rotation(rotation)
        for number, time in enumerate(times, start=first):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture(number)), "rgb24")
            frame.pts, frame.time_base = time, Fraction(1, 25)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def write_tracks(path, tracks, default=None):
    """A track for each list of frame numbers. `default` is the index of the one that is marked as the default."""
    with av.open(str(path), "w") as file:
        streams = [file.add_stream("libx264", 25, width=16 * BITS, height=96, pix_fmt="yuv420p") for _ in tracks]
        if default is not None:
            streams[default].disposition = av.stream.Disposition.default
        for stream, frame_numbers in zip(streams, tracks, strict=True):
            for time, number in enumerate(frame_numbers):
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture(number)), "rgb24")
                frame.pts = time
                file.mux(stream.encode(frame))
            file.mux(stream.encode())
    return path
