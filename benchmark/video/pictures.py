"""A picture as a viewer sees it: upright, on white, and in sRGB."""

from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageOps

from .errors import VideoError
from .images import Pixels, scaled


def read_picture(source: Path | IO[bytes], name: str, size: int | None) -> Pixels:
    """With `size`, scaled to that square. `name` stands for the picture in errors."""
    try:
        with Image.open(source) as picture:
            pixels = np.asarray(_in_srgb(ImageOps.exif_transpose(picture)))
    except Image.DecompressionBombError as error:
        raise VideoError("too large", f"{name} has too many pixels ({error}). Scale it down.") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise VideoError("damaged", f"{name} is truncated or damaged ({error}). Get the file again.") from error
    return pixels if size is None else scaled(pixels, size, size)


def _in_srgb(picture: Image.Image) -> Image.Image:
    return picture.convert("RGB")
