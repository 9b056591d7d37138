"""A split's frame features, read in place from the Arrow file that `datasets` maps from the disk."""

import numpy as np
import pyarrow
from numpy.typing import NDArray

from ...benchmark.dataset.folder import Split

Features = NDArray[np.float16]  # frames x dims, or frames x places x dims


class FeatureReader:
    """A row's features by its position. Nothing is copied, so only the frames that are then used leave the disk."""

    def __init__(self, split: Split) -> None:
        self._column = split.load("features").data.column("features")
        self._frame_shape = (split.manifest.configs[split.config].features or {})["shape"]
        self._chunk_starts = np.cumsum([0, *map(len, self._column.chunks)])

    def __len__(self) -> int:
        return len(self._column)

    def __getitem__(self, position: int) -> Features:
        chunk = int(np.searchsorted(self._chunk_starts, position, side="right")) - 1
        values = self._column.chunk(chunk).slice(position - self._chunk_starts[chunk], 1)
        if isinstance(values, pyarrow.ExtensionArray):
            values = values.storage
        while not pyarrow.types.is_floating(values.type):
            values = values.flatten()
        features: Features = values.to_numpy().reshape(-1, *self._frame_shape)
        return features
