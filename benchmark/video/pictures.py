"""Pictures and animations as a viewer sees them: upright, in sRGB, and on white."""

import io
import struct
from bisect import bisect_right
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageSequence, PngImagePlugin, UnidentifiedImageError

from .errors import VideoError
from .images import Pixels, scaled
from .spans import SLACK, Span, frame_times

_SUFFIXES_BY_FORMAT = {
    "JPEG": (".jpg", ".jpeg", ".jfif"),
    "PNG": (".png",),
    "WEBP": (".webp",),
    "GIF": (".gif",),
    "AVIF": (".avif",),
    "BMP": (".bmp",),
    "TIFF": (".tif", ".tiff"),
    "JPEG2000": (".jp2",),
    "PPM": (".ppm", ".pgm"),
    "TGA": (".tga",),
}
# Pillow cannot read HEIC, so that goes to FFmpeg.
PICTURE_SUFFIXES = (*(suffix for suffixes in _SUFFIXES_BY_FORMAT.values() for suffix in suffixes), ".heic")

# Pillow calls a PNG damaged if its profile or its editor's notes are over 1 MB, as some are.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY

_ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")  # the further pages of a TIFF or a phone's JPEG are no animation
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class Picture:
    """A stamp is a frame's index."""

    def __init__(self, image: Image.Image, name: str) -> None:
        self._image = image
        self._name = name
        self.is_still = image.format not in _ANIMATED or not getattr(image, "is_animated", False)

    @cached_property
    def _ends(self) -> list[float]:
        """Of each frame, in seconds. As in browsers, a frame that states next to no time is shown for a tenth."""
        lengths = []
        for frame in ImageSequence.Iterator(self._image):
            frame.load()  # WebP tells a frame's duration only then
            milliseconds = frame.info.get("duration", 0)
            lengths.append(milliseconds / 1000 if milliseconds > 10 else 0.1)
        return list(accumulate(lengths))

    @property
    def duration(self) -> float:
        return 0 if self.is_still else self._ends[-1]

    def stamps_of(self, span: Span, *, fps: float, count: int | None) -> list[int]:
        if self.is_still:  # it has no clock, so every span shows it
            return [0] * (count or 1)
        times = frame_times(span, self.duration, self._name, fps=fps, count=count)
        return [min(bisect_right(self._ends, time + SLACK), len(self._ends) - 1) for time in times]

    def images(self, stamps: Collection[int], size: int | None) -> dict[int, Pixels]:
        images = {}
        for stamp in sorted(stamps):
            self._image.seek(stamp)
            pixels = np.asarray(_as_seen(self._image))
            images[stamp] = pixels if size is None else scaled(pixels, size, size)
        return images


@contextmanager
def open_picture(source: Path | IO[bytes], name: str) -> Iterator[Picture | None]:
    """None if it is of another format, whatever its name. Pillow's errors within the block become a VideoError."""
    # TGA has no signature, and Motion JPEG has a JPEG's.
    formats = [each for each in _SUFFIXES_BY_FORMAT if each != "TGA" or name.lower().endswith(".tga")]
    try:
        image = None
        with suppress(UnidentifiedImageError):
            image = None if name.lower().endswith((".mjpeg", ".mjpg")) else Image.open(source, formats=formats)
        if image is not None:
            with image:
                yield Picture(image, name)
    except Image.DecompressionBombError as error:
        raise VideoError("too large", f"{name} has too many pixels. Scale it down.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise VideoError("unreadable", f"{name} is truncated or damaged ({error}). Get the file again.") from error
    if image is None:
        yield None


def _as_seen(image: Image.Image) -> Image.Image:
    image.load()  # which turns a TIFF by itself, and then clears its tag
    seen = _in_srgb(_in_8_bits(image), image.info.get("icc_profile"))
    if image.has_transparency_data:
        # Dropping the alpha channel instead would turn black lettering on nothing into a black picture.
        if image.mode.startswith("I"):  # Pillow would compare the transparent grey with clipped values
            alpha = Image.fromarray(np.asarray(image) != image.info["transparency"])
        else:
            alpha = image.convert("RGBA").getchannel("A")
        seen = Image.composite(seen, Image.new("RGB", seen.size, "white"), alpha)
    turn = None
    with suppress(SyntaxError, ValueError, struct.error):  # viewers pass over EXIF data that is damaged
        turn = _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return seen if turn is None else seen.transpose(turn)


def _in_8_bits(image: Image.Image) -> Image.Image:
    """Pillow would clip deeper greys, and so make them white."""
    if image.mode[0] not in "IF":
        return image
    values = np.asarray(image, np.float32)
    white = 65535 if image.mode != "F" else 1 if values.max() <= 1 else 255
    return Image.fromarray(np.round(np.clip(values / white, 0, 1) * 255).astype(np.uint8))


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if image.mode == "P":
        image = image.convert("RGBA")  # going straight to RGB warns of a palette's transparency
    if image.mode not in ("CMYK", "LAB"):
        image = image.convert("L" if image.mode in ("L", "LA") else "RGB")
    if profile:
        with suppress(ImageCms.PyCMSError):  # viewers pass over a profile that is damaged, or for other channels
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB"
            )
            image = converted or image
    return image.convert("RGB")
