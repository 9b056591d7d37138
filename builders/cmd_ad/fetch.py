"""Downloading CMD-AD's three files, and its videos."""

from dataclasses import dataclass, field
from pathlib import Path

from ...benchmark.dataset.manifest import Manifest
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath, file_hash
from ...benchmark.video.files import VideoFiles, download_path
from ..network.defaults import GITHUB_URL, RESOLUTION, VIDEO_PAUSE, WATCH_URL
from ..network.download import check_address
from ..network.pinned import download_pinned
from ..network.video_list import VideoFetch, VideoOptions, save_videos
from ..seam import Fetched, FetchOptions
from .published import FILES
from .tables import read_clips


@dataclass
class CmdAdFetch:
    """The published files by what became of them."""

    downloaded: list[str] = field(default_factory=list)
    present: list[str] = field(default_factory=list)
    videos: VideoFetch | None = None  # if they were asked for

    def __str__(self) -> str:
        files = f"{len(self.downloaded)} downloaded, {len(self.present)} already there. Their hashes are right."
        return files if self.videos is None else f"{files}\n\nVideos:\n{self.videos}"


def fetch_cmd_ad(
    raw: StrPath,
    *,
    videos: bool = False,
    limit: int | None = None,
    retry_gone: bool = False,
    cookies: StrPath | None = None,
    resolution: int = RESOLUTION,
    pause: float = VIDEO_PAUSE,
    github_url: str = GITHUB_URL,
) -> CmdAdFetch:
    """Save the captions, descriptions and casts in `raw` and, with `videos`, the videos. Run it again to resume.

    `github_url` is a mirror of GitHub's raw files. The other options are those of `fetch_videos`.
    """
    options = VideoOptions(limit=limit, retry_gone=retry_gone, cookies=cookies, resolution=resolution, pause=pause)
    if not videos and (limit or retry_gone or cookies):
        raise InputError("--limit, --retry-gone and --cookies are for the videos. Add --videos.")
    check_address(github_url, "--github-url")
    result = _save_files(Path(raw), github_url.rstrip("/"))
    if videos:
        result.videos = _save_videos(Path(raw), options)
    return result


def fetch_listed(manifest: Manifest, raw: Path, options: FetchOptions) -> Fetched:
    """The rows need no videos, so those come only if they alone are asked for, or the manifest has features."""
    has_features = len(manifest.text_configs) < len(manifest.configs)
    wants_videos = options.sources == ("videos",) or ("videos" in options.sources and has_features)
    fetched = Fetched(summaries={"files": str(_save_files(raw, GITHUB_URL))})
    if wants_videos and not options.metadata_only:
        _save_videos(raw, VideoOptions.for_replay(options)).add_to(fetched)
    return fetched


def _save_files(raw: Path, github_url: str) -> CmdAdFetch:
    result = CmdAdFetch()
    for file in FILES:
        path = raw / file.name
        if not path.is_file():
            url = f"{github_url}/{file.folder}/{file.name}"
            advice = f"Run this again later, or save {url} yourself as {path}."
            download_pinned(url, path, sha256=file.sha256, advice=advice)
            result.downloaded.append(file.name)
        elif file_hash(path) == file.sha256:
            result.present.append(file.name)
        else:
            raise InputError(
                f"{path} is not the published file: its SHA-256 differs from {file.sha256}. "
                "Move it away or delete it, and run this again."
            )
    return result


def _save_videos(raw: Path, options: VideoOptions) -> VideoFetch:
    ids = {WATCH_URL + clip.video_id: clip.video_id for clip in read_clips(raw)}
    files = VideoFiles(raw)
    return save_videos(raw, ids, lambda video_id: files.locate(download_path(video_id)).is_file(), options)
