"""METEOR's language data as memory-mapped arrays in the user's cache."""

import os
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
import xxhash
from numpy.typing import NDArray

from ...errors import InputError
from ...files import cache_folder, replacing
from .arrays import Hashes

INDEX_FOLDER = "meteor-1.5-index-2"  # a new layout needs a new name
_CHECKSUM = "checksum.xxh3"


@dataclass(frozen=True)
class Index:
    function_words: NDArray[np.str_]
    prefixes: NDArray[np.str_]  # abbreviations that keep their period
    numeric_prefixes: NDArray[np.str_]  # those that keep it before a number
    common_words: Hashes  # sorted; those of the paraphrase table, which saves stemming them in every run
    common_keys: NDArray[np.uint32]  # their `word_keys`
    phrases: Hashes  # sorted
    phrase_buckets: NDArray[np.int32]  # see `bucket_starts`
    target_starts: NDArray[np.int32]  # phrase n's paraphrases are targets[target_starts[n] : target_starts[n + 1]]
    targets: NDArray[np.int32]  # in the order of the paraphrase table
    forms: Hashes  # sorted; every word that has a synset, in every inflection
    synset_starts: NDArray[np.int32]
    synsets: NDArray[np.int32]


def load_index() -> Index:
    """The index, which the first call on a machine compiles."""
    return _load(cache_folder() / INDEX_FOLDER)


@cache
def _load(folder: Path) -> Index:
    if index := _open(folder):
        return index
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            return _open(folder) or _create(folder)  # another process may have made it while this one waited
    except OSError as error:
        raise InputError(
            f"METEOR's index cannot be written to {folder}: {error.strerror}. "
            "Set CTXCAP_CACHE to a writable folder with 100 MB free."
        ) from error


def _open(folder: Path) -> Index | None:
    """None if it is missing or damaged."""
    try:
        if (folder / _CHECKSUM).read_bytes() != _checksum(folder):
            return None
        return Index(*(np.asarray(np.load(path, mmap_mode="r")) for path in _files(folder)))
    except (OSError, ValueError):  # an empty file cannot be mapped
        return None


def _files(folder: Path) -> list[Path]:
    return [folder / f"{field.name}.npy" for field in fields(Index)]


def _checksum(folder: Path) -> bytes:
    """The quickest kind, since every run reads all of it."""
    checksum = xxhash.xxh3_64()
    for path in _files(folder):
        checksum.update(np.memmap(path, mode="r").data)
    return checksum.hexdigest().encode()


def _create(folder: Path) -> Index:
    """Each file appears whole or not at all, and always has the same content, so no mixture of runs is wrong."""
    from .compiling import compile_arrays

    for leftover in folder.glob(".*.partial"):
        leftover.unlink()
    arrays = compile_arrays()
    for name, array in arrays.items():
        with replacing(folder / f"{name}.npy") as partial, partial.open("wb") as file:
            np.save(file, array)
            file.flush()
            os.fsync(file)
    (folder / _CHECKSUM).write_bytes(_checksum(folder))
    return _open(folder) or Index(**arrays)
