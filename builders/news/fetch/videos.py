"""Working through a list of videos: what is left to do, and what the rest will cost."""

import hashlib
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from ....benchmark.errors import InputError
from ....benchmark.files import StrPath, replacing, write_text
from ...network.download import Downloader, DownloadError, check_pause
from ...network.youtube import Unavailable, VideoSaver
from ..listing import LIST, read_list, read_record, record
from ..videos import media_files, youtube_id

URLS = (
    "https://raw.githubusercontent.com/SpencerWhitehead/NewsVideoDataset/"
    "1f3ea4f22140ba6f1b07127a53fe78a15cb15be7/urls.txt"
)
URLS_SHA256 = "8e3cc71ff178fb4b590c3744c606ce970b94619991656fc84f3ae9a20d753bcd"
_PATIENCE = 3  # throttled videos in a row; going on would only lengthen the block


@dataclass
class VideoFetch:
    """What one run did, by address, and where that leaves the list."""

    done: list[str] = field(default_factory=list)
    gone: dict[str, str] = field(default_factory=dict)  # with the reason
    failed: dict[str, str] = field(default_factory=dict)  # the next run tries these again
    throttled: bool = False  # and so stopped early
    totals: Counter[str] = field(default_factory=Counter)  # of the whole list: done, gone and left
    seconds: float = 0  # for the videos that are done or gone, with a pause each
    size: int = 0  # in bytes

    def __str__(self) -> str:
        done, gone, left = (self.totals[status] for status in ("done", "gone", "left"))
        lines = [
            f"This run: {len(self.done):,} done, {len(self.gone):,} gone, {len(self.failed):,} to retry.",
            f"The list: {done:,} done, {gone:,} gone, {left:,} left.",
        ]
        if done + gone:
            lines.append(f"Availability: {done / (done + gone):.0%} of the {done + gone:,} with an answer.")
        if left and (answered := len(self.done) + len(self.gone)):
            duration, size = tqdm.format_interval(left * self.seconds / answered), left * self.size / answered
            lines.append(f"Projected for the rest: {duration} of time, {tqdm.format_sizeof(size, 'B')} of disk.")
        return "\n".join(lines)


def fetch_videos(
    raw: StrPath,
    *,
    urls: StrPath | None = None,
    limit: int | None = None,
    metadata_only: bool = False,
    cookies: StrPath | None = None,
    resolution: int = 360,
    pause: float = 12.0,
) -> VideoFetch:
    """Save the listed videos in `raw`/videos, or the next `limit` of them. Run it again to resume.

    `urls` is a list of addresses, in place of `raw`/urls.txt or the paper's. `pause` is in seconds.
    """
    check_pause(pause)
    if resolution < 1 or (limit is not None and limit < 1):
        raise InputError("--limit and --resolution are at least 1. Give larger ones.")
    folder, result, in_a_row = Path(raw), VideoFetch(), 0
    with closing(VideoSaver(folder / "videos", metadata_only, cookies, resolution)) as saver:
        listed = _list(folder, urls)
        statuses, earlier = _statuses(folder, listed, metadata_only), read_record(folder)
        # Those that were never tried go first, so that some which always fail cannot use up every --limit.
        left = sorted((url for url in listed if statuses[url] == "left"), key=lambda url: url in earlier)
        for number, url in enumerate(tqdm(left[:limit], "Videos", unit="video", disable=None, leave=False)):
            time.sleep(pause * 2**in_a_row if number else 0)
            started, key = time.monotonic(), youtube_id(url) or url
            try:
                key, size = saver.save(url)
                status, reason = "done", ""
                result.done.append(url)
                result.size += size
            except Unavailable as error:
                status, reason = error.status, str(error)
                (result.gone if status == "gone" else result.failed)[url] = reason
            record(folder, url, key, "retry" if status == "throttled" else status, reason)
            if status in ("done", "gone"):
                statuses[url] = status
                result.seconds += pause + time.monotonic() - started
            in_a_row = in_a_row + 1 if status == "throttled" else 0
            if in_a_row == _PATIENCE:
                result.throttled = True
                break
    result.totals.update(statuses.values())
    return result


def _list(raw: Path, urls: StrPath | None) -> list[str]:
    """The raw folder's list comes to hold all that was ever asked for."""
    path = raw / LIST
    if urls is None:
        if not path.exists():
            _download_list(path)
        return read_list(path)
    listed, before = read_list(Path(urls)), read_list(path) if path.exists() else []
    if not set(listed) <= set(before):
        write_text(path, "".join(f"{url}\n" for url in dict.fromkeys(before + listed)))
    return listed


def _download_list(path: Path) -> None:
    advice = f"Save {URLS} yourself and pass it with --urls."
    try:
        with closing(Downloader(pause=1)) as downloader:
            data = downloader.get(URLS, obey_robots=False)  # one named file, not a crawl
    except DownloadError as error:
        raise InputError(f"The list of videos could not be downloaded: {error}. {advice}") from error
    if hashlib.sha256(data).hexdigest() != URLS_SHA256:
        raise InputError(f"The downloaded list is not the paper's: its SHA-256 differs. {advice}")
    with replacing(path) as partial:
        partial.write_bytes(data)


def _statuses(raw: Path, listed: list[str], metadata_only: bool) -> dict[str, str]:
    """Done is what the folder holds, whoever put it there."""
    outcomes, media, statuses = read_record(raw), dict(media_files(raw)), {}
    for url in listed:
        outcome = outcomes.get(url, {"id": youtube_id(url) or "", "status": "retry"})
        stem = VideoSaver.stem(outcome["id"])
        if (raw / "videos" / f"vid.{stem}.info.json").is_file() and (metadata_only or stem in media):
            statuses[url] = "done"
        else:
            statuses[url] = "gone" if outcome["status"] == "gone" else "left"
    return statuses
