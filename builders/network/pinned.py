"""A published file that is known by its hash."""

import hashlib
from contextlib import closing
from pathlib import Path

from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, replacing
from .defaults import PINNED_FILE_PAUSE
from .download import Downloader, DownloadError

_SIZE_LIMIT = 50 * MEGABYTE


def download_pinned(url: str, path: Path, *, sha256: str, advice: str) -> None:
    """Save the file at `path` only if it is the published one. `advice` is the next step if it cannot be had."""
    try:
        with closing(Downloader(PINNED_FILE_PAUSE, _SIZE_LIMIT)) as downloader:
            data = downloader.get(url, obey_robots=False)  # one named file, not a crawl
    except DownloadError as error:
        raise InputError(f"{path.name} could not be downloaded: {error}. {advice}") from error
    if hashlib.sha256(data).hexdigest() != sha256:
        raise InputError(
            f"What {url} gave is not the published {path.name}: its SHA-256 differs from {sha256}, "
            f"so it was not saved. {advice}"
        )
    with replacing(path) as partial:
        partial.write_bytes(data)
