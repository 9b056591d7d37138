"""LSMDC's released features, as they are or side by side on one time axis."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...benchmark.dataset.frames import VideoError
from ...benchmark.errors import InputError

_PARTS = {"resnet152-i3d": ("resnet152", "i3d")}
_WIDTHS = {"resnet152": 2048, "i3d": 1024}


def released_files(folder: Path, name: str) -> dict[str, dict[str, Path]] | None:
    """For each part of the feature set, its files by clip id; None if the set is to be extracted from clips."""
    # The archives unpack as resnet152_200 and i3d_200.
    folders = {re.sub("_200$", "", path.name.lower()): path for path in sorted(folder.glob("*")) if path.is_dir()}
    parts = (name,) if name in folders else _PARTS.get(name, ())
    if missing := [part for part in parts if part not in folders]:
        raise InputError(
            f"{name} needs LSMDC's released features. Download {missing[0]}_200.zip with LSMDC, and unpack it as "
            f"{folder / missing[0]}/<movie>/<clip id>.npy."
        )
    return {part: {path.stem: path for path in sorted(folders[part].rglob("*.npy"))} for part in parts} or None


def load_released(parts: Sequence[tuple[str, Path]]) -> NDArray[np.float16]:
    """The parts' widths add up. The one with fewer steps repeats those nearest in time to the other's."""
    arrays = [_load(part, path) for part, path in parts]
    steps = max(map(len, arrays))
    return np.concatenate([array[(2 * np.arange(steps) + 1) * len(array) // (2 * steps)] for array in arrays], axis=-1)


def _load(part: str, path: Path) -> NDArray[np.float16]:
    try:
        with np.errstate(over="ignore"):
            array: NDArray[np.float16] = np.atleast_2d(np.load(path, mmap_mode="r").astype(np.float16))
    except (OSError, ValueError, EOFError) as error:
        raise VideoError("unreadable", f"{path.name} of {part} is not a whole .npy file. Unpack it again.") from error
    if array.ndim > 3 or not array.size or array.shape[-1] != _WIDTHS.get(part, array.shape[-1]):
        raise VideoError("wrong shape", f"{path.name} of {part} has the shape {array.shape}. Check the folder's name.")
    if not np.isfinite(array).all():
        raise VideoError("unreadable", f"{path.name} of {part} has values that are not finite. Unpack it again.")
    return array
