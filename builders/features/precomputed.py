"""Features that are already in RAW/features/<name>/**/<id>.npy, as they are or side by side on one time axis."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...benchmark.files import file_hash, value_hash
from ...benchmark.video.errors import VideoError


class Precomputed:
    """A feature set from one folder, or from several whose names are joined by hyphens."""

    def __init__(self, folders: Mapping[str, Path]) -> None:
        self._files = {part: _files_by_id(folder) for part, folder in folders.items()}

    def load(self, row_id: str) -> NDArray[np.float16]:
        """The parts' widths add up. One with fewer steps repeats those nearest in time to the others'."""
        arrays = [self._load_part(part, row_id) for part in self._files]
        if len({array.shape[1:-1] for array in arrays}) > 1:
            raise VideoError("wrong shape", f"The files named {row_id}.npy have shapes that cannot be joined.")
        steps = max(len(array) for array in arrays)
        stretched = [array[(2 * np.arange(steps) + 1) * len(array) // (2 * steps)] for array in arrays]
        return np.concatenate(stretched, axis=-1)

    def content_hash(self, row_id: str) -> str:
        return value_hash([file_hash(self._file(part, row_id)) for part in self._files])

    def _file(self, part: str, row_id: str) -> Path:
        paths = self._files[part].get(row_id)
        if not paths:
            raise VideoError("no features", f"features/{part} has no {row_id}.npy. Unpack all of the archive.")
        if len(paths) > 1 and len({file_hash(path) for path in paths}) > 1:
            raise VideoError("ambiguous", f"features/{part} has different files named {row_id}.npy. Keep one.")
        return paths[0]

    def _load_part(self, part: str, row_id: str) -> NDArray[np.float16]:
        path = self._file(part, row_id)
        name = f"{path.name} of {part}"
        try:
            with np.errstate(over="ignore"):
                array: NDArray[np.float16] = np.atleast_2d(np.load(path, mmap_mode="r").astype(np.float16))
        except (OSError, ValueError, EOFError) as error:
            raise VideoError("unreadable", f"{name} is not a whole .npy file. Unpack it again.") from error
        if array.ndim > 3 or not array.size:
            raise VideoError("wrong shape", f"{name} has the shape {array.shape}. Check the folder's name.")
        if not np.isfinite(array).all():
            raise VideoError("unreadable", f"{name} has values that are not finite. Unpack it again.")
        return array


def find_precomputed(root: Path, name: str) -> Precomputed | None:
    """None if the set is to be extracted from the videos."""
    folders = {path.name.lower(): path for path in sorted(root.glob("*")) if path.is_dir()}
    # Archives are often named with a number after the set, as in i3d_200.
    folders = {re.sub(r"_\d+$", "", folder_name): path for folder_name, path in folders.items()} | folders
    parts = [name] if name in folders else name.split("-")
    return Precomputed({part: folders[part] for part in parts}) if folders.keys() >= set(parts) else None


def _files_by_id(folder: Path) -> dict[str, list[Path]]:
    files = defaultdict(list)
    for path in sorted(folder.rglob("*.npy")):
        files[path.stem].append(path)
    return files
