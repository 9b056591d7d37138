"""Downloading the videos in the paper's list, or in the user's."""

from collections.abc import Iterable
from pathlib import Path

from ....benchmark.files import StrPath, read_text, write_text
from ...download.options import RESOLUTION, VIDEO_PAUSE, FetchOptions
from ...download.pinned import PinnedFile, fetch_pinned
from ...download.video_list import VideoFetch, save_videos
from ...download.video_record import youtube_id
from ...download.youtube import file_stem, info_path
from ..listing import LIST, LIST_LIMIT, read_list
from ..videos import media_files

PAPER_LIST = PinnedFile(
    "SpencerWhitehead/NewsVideoDataset/1f3ea4f22140ba6f1b07127a53fe78a15cb15be7",
    LIST,
    "8e3cc71ff178fb4b590c3744c606ce970b94619991656fc84f3ae9a20d753bcd",
)


def fetch_videos(
    raw: StrPath,
    *,
    urls: StrPath | None = None,
    limit: int | None = None,
    metadata_only: bool = False,
    retry_gone: bool = False,
    cookies: StrPath | None = None,
    resolution: int = RESOLUTION,
    pause: float = VIDEO_PAUSE,
) -> VideoFetch:
    """Save the listed videos in `raw`/videos, or the next `limit` of them. Run it again to resume.

    `urls` is a list of addresses, in place of `raw`/urls.txt or the paper's. `pause` is in seconds.
    `retry_gone` also asks for the videos that were private or removed.
    """
    options = FetchOptions(limit, metadata_only, retry_gone, cookies, resolution, pause)
    folder = Path(raw)
    if urls is None:
        listed = _own_list(folder)
    else:
        listed = read_list(Path(urls))
        add_to_list(folder, listed)
    return save_listed(folder, listed, options)


def save_listed(raw: Path, urls: Iterable[str], options: FetchOptions) -> VideoFetch:
    pictures = dict(media_files(raw))

    def is_saved(video_id: str) -> bool:
        has_description = info_path(raw / "videos", video_id).is_file()
        return has_description and (options.metadata_only or file_stem(video_id) in pictures)

    ids = {url: youtube_id(url) or url for url in urls}
    return save_videos(raw, ids, is_saved, options)


def _own_list(raw: Path) -> list[str]:
    if not (raw / LIST).exists():
        fetch_pinned([PAPER_LIST], raw)
    return read_list(raw / LIST)


def add_to_list(raw: Path, listed: list[str]) -> None:
    """The raw folder's own list comes to hold all that was ever asked for."""
    before = set(read_list(raw / LIST) if (raw / LIST).exists() else ())
    if new := [url for url in dict.fromkeys(listed) if url not in before]:
        own_text = read_text(raw / LIST, LIST_LIMIT).rstrip("\n") + "\n" if before else ""  # with its comments
        write_text(raw / LIST, own_text + "".join(f"{url}\n" for url in new))
