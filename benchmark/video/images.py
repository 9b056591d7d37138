"""A decoded frame as a viewer sees it: in its displayed shape, upright, and in RGB."""

import av
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter
from numpy.typing import NDArray

from .hdr import HLG, PQ, tone_mapped
from .track import Track

Pixels = NDArray[np.uint8]  # height x width x RGB

# Smoothing and scaling in one step, with the same result on every processor.
_SCALING = Interpolation.GAUSS | Interpolation.ACCURATE_RND | Interpolation.BITEXACT | Interpolation.FULL_CHR_H_INT
_BT709 = 1  # among the primaries of H.273
_PNG = ("png", "apng")  # PyAV kills the process over the side data of such a frame, if it has a colour profile


def scaled(pixels: Pixels, width: int, height: int) -> Pixels:
    frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
    result = VideoReformatter().reformat(frame, width, height, interpolation=_SCALING, threads=1)
    return result.to_ndarray().astype(np.uint8)


class ImageMaker:
    """For one track. With `size`, images are that square; without, they have the first frame's displayed shape."""

    def __init__(self, track: Track, size: int | None) -> None:
        self._track = track
        self._size = size
        self._scaler = VideoReformatter()
        self._shape: tuple[int, int] | None = None
        self._is_mirrored = False

    def __call__(self, frame: av.VideoFrame) -> Pixels:
        if self._shape is None:  # a stream may change its size, but its images must stack
            self._shape = (self._size, self._size) if self._size else self._displayed_shape(frame)
            self._is_mirrored = self._track.stream.name not in _PNG and _is_mirrored(frame)
        quarter_turns = round(frame.rotation / 90)
        width, height = self._shape
        is_hdr = frame.color_trc in (PQ, HLG)
        has_alpha = any(component.is_alpha for component in frame.format.components)
        form = "rgb48le" if is_hdr else "rgba" if has_alpha else "rgb24"
        result = self._scaler.reformat(frame, width, height, form, interpolation=_SCALING, threads=1)
        image = np.rot90(result.to_ndarray(), quarter_turns)
        if is_hdr:
            image = tone_mapped(image.astype(np.uint16), frame.color_trc, is_bt709=frame.color_primaries == _BT709)
        elif has_alpha:
            image = _on_white(image.astype(np.uint8))
        if self._is_mirrored:
            image = np.fliplr(image) if quarter_turns % 2 else np.flipud(image)
        return image.astype(np.uint8)

    def _displayed_shape(self, frame: av.VideoFrame) -> tuple[int, int]:
        if self._track.is_still:  # FFmpeg reports its print resolution, which viewers ignore
            return frame.width, frame.height
        pixel_aspect = float(self._track.stream.sample_aspect_ratio or 1)
        return max(1, round(frame.width * pixel_aspect)), frame.height


def _on_white(rgba: Pixels) -> Pixels:
    """A screen recorder may fill the fourth channel with zeros, and mean nothing by it."""
    opacity = rgba[..., 3:] / 255 if rgba[..., 3].any() else 1
    pixels: Pixels = np.round(rgba[..., :3] * opacity + 255 * (1 - opacity)).astype(np.uint8)
    return pixels


def _is_mirrored(frame: av.VideoFrame) -> bool:
    """FFmpeg gives a picture's EXIF orientation as a display matrix too. A mirror makes its determinant negative."""
    data = frame.side_data.get("DISPLAYMATRIX")
    if data is None:
        return False
    matrix = np.frombuffer(bytes(data), np.int32).reshape(3, 3)
    return bool(np.linalg.det(matrix[:2, :2]) < 0)
