"""Word vectors in word2vec's binary or text format, read as a stream: Google News has 3 million, and we need few."""

import gzip
import zlib
from collections.abc import Container, Iterator
from io import BufferedIOBase
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...benchmark.errors import InputError

Vector = NDArray[np.float32]


def find_vectors(source: str) -> Path:
    """A file, or `hf://OWNER/REPOSITORY/FILE` on the Hub."""
    if not source.startswith("hf://"):
        return Path(source)
    from huggingface_hub import hf_hub_download

    try:
        owner, repository, name = source.removeprefix("hf://").split("/", 2)
        return Path(hf_hub_download(f"{owner}/{repository}", name))
    except Exception as error:  # from the Hub's client or its HTTP library
        raise InputError(
            f"{source} could not be downloaded: {str(error)[:300]}\nGive hf://OWNER/REPOSITORY/FILE, or a local file."
        ) from error


def read_vectors(path: Path, words: Container[str], size: int, *, commonest: int = 0) -> dict[str, Vector]:
    """The vectors of `words`, and of the file's first words until there are `commonest` in all.

    The files list common words first, so a lower-case word gets the vector of its commonest spelling.
    """
    found: dict[str, Vector] = {}
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            count, width = map(int, file.readline(100).split())
            if width != size:
                raise InputError(f"{path} has vectors of {width}, and the model {size}. Add --set embedding={width}.")
            binary = ".bin" in path.name.lower()
            for spelling, values in _binary(file, count, size) if binary else _lines(file, count):
                word = spelling.decode("utf-8", "replace").strip().lower()
                is_common = len(found) < commonest and word.isalpha()
                if (word in words or is_common) and word not in found:
                    vector = np.frombuffer(values, "<f4") if binary else np.array(values.split(), np.float32)
                    found[word] = vector.reshape(size)
    except InputError:
        raise
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(
            f"{path} is not a whole word2vec file. Give one that starts with its numbers of words and dimensions; "
            "the binary kind has .bin in its name."
        ) from error
    return found


def _binary(file: BufferedIOBase, count: int, size: int) -> Iterator[tuple[bytes, bytes]]:
    for _ in range(count):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b""):
            word += byte
        if len(values := file.read(4 * size)) < 4 * size:
            raise EOFError
        yield bytes(word), values


def _lines(file: BufferedIOBase, count: int) -> Iterator[tuple[bytes, bytes]]:
    for _ in range(count):
        word, values = file.readline().split(maxsplit=1)
        yield word, values
