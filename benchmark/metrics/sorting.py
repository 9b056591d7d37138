"""The sort that takes most of the time of METEOR's search and of counting n-grams."""

import numpy as np
from numpy.typing import NDArray


def stable_order(*keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """The order by several keys that are not negative. Sorting them packed into one number is much faster."""
    keys = (*keys, np.arange(len(keys[0])))
    widths = [int(key.max(initial=0)).bit_length() for key in keys]
    if sum(widths) > 63:
        return np.lexsort(keys[::-1])
    packed = np.zeros(len(keys[0]), np.int64)
    for key, width in zip(keys, widths, strict=True):
        packed <<= width
        packed |= key
    packed.sort()
    return packed & ((1 << widths[-1]) - 1)
