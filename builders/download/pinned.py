"""Files that are published on GitHub, each pinned to a commit and known by its hash."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, file_hash, replacing
from .options import GITHUB_URL, PINNED_FILE_PAUSE, FetchResult

_SIZE_LIMIT = 50 * MEGABYTE


@dataclass(frozen=True)
class PinnedFile:
    folder: str  # GitHub's owner, repository and commit, and the path within that
    name: str  # in the raw folder too
    sha256: str
    option: str = ""  # the one that takes a user's own file in its place


def fetch_pinned(files: Iterable[PinnedFile], raw: Path, github_url: str | None = None) -> FetchResult:
    """Save in `raw` those that it lacks. A file that the user has changed is never replaced."""
    result = FetchResult()
    for file in files:
        path = raw / file.name
        if not path.is_file():
            _download(file, path, github_url)
            result.downloaded.append(file.name)
        elif file_hash(path) == file.sha256:
            result.present.append(file.name)
        else:
            keep = f" To use it all the same, pass it with {file.option}." if file.option else ""
            raise InputError(
                f"{path} is not the published file: its SHA-256 differs from {file.sha256}. "
                f"Move it away or delete it, and run this again.{keep}"
            )
    return result


def _download(file: PinnedFile, path: Path, github_url: str | None) -> None:
    from .downloader import Downloader, DownloadError, check_address

    site = github_url or os.environ.get("CTXCAP_GITHUB_URL") or GITHUB_URL
    check_address(site, "--github-url" if github_url else "CTXCAP_GITHUB_URL")
    url = f"{site.rstrip('/')}/{file.folder}/{file.name}"
    advice = f"Run this again later, set CTXCAP_GITHUB_URL to a mirror, or save {url} yourself as {path}."
    try:
        data = Downloader(PINNED_FILE_PAUSE, _SIZE_LIMIT).get(url, obey_robots=False)  # one named file, not a crawl
    except DownloadError as error:
        raise InputError(f"{file.name} could not be downloaded: {error}. {advice}") from error
    if hashlib.sha256(data).hexdigest() != file.sha256:
        raise InputError(
            f"What {url} gave is not the published {file.name}: its SHA-256 differs from {file.sha256}, "
            f"so it was not saved. {advice}"
        )
    with replacing(path) as partial:
        partial.write_bytes(data)
