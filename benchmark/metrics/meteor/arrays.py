"""Array steps that the other modules share."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Hashes = NDArray[np.uint64]

# A phrase's hash is its words' hashes folded with this odd number. With 64 bits and three million phrases, one
# look-up in 6 x 10^12 finds a wrong one.
HASH_STEP = np.uint64(0x9E3779B97F4A7C15)

_BUCKET_BITS = 21


def word_hashes(words: Iterable[str]) -> Hashes:
    digests = b"".join(blake2b(word.encode(errors="surrogatepass"), digest_size=8).digest() for word in words)
    return np.frombuffer(digests, "<u8")


def offsets(lengths: NDArray[Any]) -> Integers:
    """Where each of some runs starts when they are laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spread(starts: NDArray[Any], lengths: NDArray[Any]) -> tuple[Integers, Integers]:
    """Every position in some ranges: the number of its range, and the position."""
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) + (starts - offsets(lengths)[:-1])[owner]


def join(left: Integers, right: Integers) -> tuple[Integers, Integers]:
    """All pairs of indices at which the two hold equal values."""
    order = np.argsort(right)
    ordered = right[order]
    first = np.searchsorted(ordered, left)
    found = np.flatnonzero(np.append(ordered, -1)[first] == left)
    owner, position = spread(first[found], np.searchsorted(ordered, left[found], "right") - first[found])
    return found[owner], order[position]


def find(table: Hashes, wanted: Hashes) -> Integers:
    """Each hash's place in a sorted table, or -1."""
    order = np.argsort(wanted)  # in order, the look-ups stay within the processor's cache
    places = np.empty(len(wanted), np.int64)
    places[order] = np.minimum(np.searchsorted(table, wanted[order]), len(table) - 1)
    return np.where(table[places] == wanted, places, -1)


def bucket_starts(table: Hashes) -> NDArray[np.int32]:
    """For each value of a hash's top bits, the place in a sorted table from which to look for it."""
    lowest = np.arange(1 << _BUCKET_BITS, dtype=np.uint64) << np.uint64(64 - _BUCKET_BITS)
    return np.minimum(np.searchsorted(table, lowest), len(table) - 1).astype(np.int32)


def find_in_buckets(table: Hashes, starts: NDArray[np.int32], wanted: Hashes) -> Integers:
    """As `find`, for a table so large that each step of a binary search would wait for memory."""
    places = starts[(wanted >> np.uint64(64 - _BUCKET_BITS)).view(np.int64)].astype(np.int64)
    last = len(table) - 1
    behind = np.flatnonzero((table[places] < wanted) & (wanted <= table[last]))
    while len(behind):
        places[behind] += 1
        behind = behind[table[places[behind]] < wanted[behind]]
    return np.where(table[places] == wanted, places, -1)
