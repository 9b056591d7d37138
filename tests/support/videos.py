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


def write_video(path, times, codec="libx264", first=0, rotation=0, options=None, container=None, title=None):
    """`times` are in 25ths of a second."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", options=container or {}) as file:
        stream = file.add_stream(codec, 25, options or {}, width=16 * BITS, height=96, pix_fmt="yuv420p")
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
