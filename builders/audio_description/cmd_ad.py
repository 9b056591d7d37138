"""CMD-AD: clips on YouTube, with each video's description and the film's cast as contexts."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from ...benchmark.dataset.manifest import Manifest, Row
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath
from ...benchmark.formats.cells import structure_in_cell
from ...benchmark.tasks.audio_description import CMD_AD
from ...benchmark.video.files import VideoFiles, download_path
from ..base import Build, Config
from ..download.options import RESOLUTION, VIDEO_PAUSE, WATCH_URL, Fetched, FetchOptions, FetchResult
from ..download.pinned import PinnedFile, fetch_pinned
from ..download.video_list import VideoFetch, save_videos
from ..pipeline import BuildOptions, run_pipeline
from .cast import Cast, Credit, with_cast
from .tables import SHOT_BY_SHOT, Line, read_clips, read_lines, read_published, table_builder

log = logging.getLogger(__name__)

_CONDENSED_MOVIES = "m-bain/CondensedMovies/c4f0c35a34b8b2cf2f3f54fa37000d0fb275685b/data/metadata"
CAPTIONS = PinnedFile(
    f"{SHOT_BY_SHOT}/annotations", "cmdad_anno.csv", "657862edd72cf2d6f4245afb0b62cea3bc1f1cf6241b65578f503e2ee6794018"
)
DESCRIPTIONS = PinnedFile(
    _CONDENSED_MOVIES, "descriptions.csv", "e8eb9eba5f482108b93f812198f988c82c31b704afa413dbd861edc76b5f949e"
)
CASTS = PinnedFile(_CONDENSED_MOVIES, "casts.csv", "1a526076a06c0195f6aec21ada5c6d08e99b917e770def83be1184050e39b84d")
MAIN_CASTS = PinnedFile(
    "TengdaHan/AutoAD/9cf094ab32c549510cc9b8c09395d1767dcf5837/autoad_iii/metrics",
    "cast_list_for_eval.json",
    "4199a06d6223b2ec583a59a493b7f940bd937d27c495e0fdd30dd45fd36fd0b4",
)

_LONGEST_CAST = 100_000  # characters; a published one has 15 actors


@dataclass
class CmdAdFetch(FetchResult):
    videos: VideoFetch | None = None  # if they were asked for

    def __str__(self) -> str:
        return super().__str__() + ("" if self.videos is None else f"\n\nVideos:\n{self.videos}")


def fetch_cmd_ad(
    raw: StrPath,
    *,
    videos: bool = False,
    limit: int | None = None,
    retry_gone: bool = False,
    cookies: StrPath | None = None,
    resolution: int = RESOLUTION,
    pause: float = VIDEO_PAUSE,
    github_url: str | None = None,
) -> CmdAdFetch:
    """Like `fetch_dataset` for cmd-ad. With `videos` it downloads those too, with the options of `fetch_videos`."""
    options = FetchOptions(limit=limit, retry_gone=retry_gone, cookies=cookies, resolution=resolution, pause=pause)
    if not videos and (limit or retry_gone or cookies):
        raise InputError("--limit, --retry-gone and --cookies are for the videos. Add --videos.")
    files = fetch_pinned(BUILDER.files, Path(raw), github_url)
    return CmdAdFetch(files.downloaded, files.present, videos=_save_videos(Path(raw), options) if videos else None)


def build_cmd_ad(raw: StrPath, out: StrPath, **options: Unpack[BuildOptions]) -> Path:
    """Build the dataset folder `out` from the files that `fetch_cmd_ad` saved in `raw`, and return its path."""
    return run_pipeline(BUILDER, raw, out, **options)


def _fetch_listed(manifest: Manifest, raw: Path, options: FetchOptions) -> Fetched:
    """The rows need no videos, so those come only if they alone are asked for, or the manifest has features."""
    has_features = len(manifest.text_configs) < len(manifest.configs)
    wants_videos = options.sources == ("videos",) or ("videos" in options.sources and has_features)
    fetched = Fetched({"files": str(fetch_pinned(BUILDER.files, raw))})
    if wants_videos and not options.metadata_only:
        _save_videos(raw, options).add_to(fetched)
    return fetched


def _save_videos(raw: Path, options: FetchOptions) -> VideoFetch:
    ids = {clip["video_url"]: clip["video_id"] for clip in _clips(raw)}
    files = VideoFiles(raw)
    return save_videos(
        raw, ids, lambda video_id: files.locate({"video_path": download_path(video_id)}).path.is_file(), options
    )


def _rows(raw: Path) -> list[Row]:
    clips = _clips(raw)
    descriptions = _descriptions(raw, {clip["video_id"] for clip in clips})
    for clip in clips:
        clip["contexts"] = [descriptions[clip["video_id"]]] if clip["video_id"] in descriptions else []
    return with_cast(clips, _casts(raw, {clip["group"] for clip in clips}), CASTS.name)


def _clips(raw: Path) -> list[Row]:
    return read_clips(raw / CAPTIONS.name, ("text", "scaled_start", "scaled_end", "cmd_filename", "imdbid"), _clip)


def _clip(line: Line) -> Row:
    video_id = line.matching("cmd_filename", r"(?:.*[/\\])?([\w-]{11})(?:\.\w{2,4})?", "<year>/<YouTube id>")[1]
    film = line.imdb_id("imdbid")
    start, end = line.seconds("scaled_start"), line.seconds("scaled_end")
    return {
        "id": f"{film}_{video_id}_{start:.3f}",
        "caption": line.caption("text"),
        "group": film,
        "film_title": line.cells.get("movie_title", ""),
        "video_id": video_id,
        "video_url": WATCH_URL + video_id,
        "video_path": download_path(video_id),
        "video_start": start,
        "video_end": end,
    }


def _descriptions(raw: Path, video_ids: set[str]) -> dict[str, str]:
    """By video. The file also describes many videos that have no captions."""
    descriptions: dict[str, str] = {}
    for line in read_lines(raw / DESCRIPTIONS.name, "videoid", "description"):
        video_id, description = line.cells["video_id"], line.cells["description"]
        if video_id in video_ids and description and descriptions.setdefault(video_id, description) != description:
            raise line.error(f"the video {video_id} has another description above. Keep one of them.")
    if undescribed := sorted(video_ids - descriptions.keys()):
        log.warning("%s has no description of the videos %s.", DESCRIPTIONS.name, first_few(undescribed))
    return descriptions


def _casts(raw: Path, films: Collection[str]) -> dict[str, Cast]:
    """By film. The published file lists some films twice, and some without a cast."""
    casts: dict[str, Cast] = {}
    for line in read_lines(raw / CASTS.name, "imdbid", "cast"):
        film = line.cells["imdbid"]
        if film in films and line.cells["cast"]:
            cast = _cast(line)
            if casts.setdefault(film, cast) != cast:
                raise line.error(f"the film {film} has another cast above. Keep one of them.")
    return casts


def _cast(line: Line) -> Cast:
    """The cell is a Python dict as text."""
    if len(line.cells["cast"]) > _LONGEST_CAST:
        raise line.error(f"the cast is over {_LONGEST_CAST:,} characters. Look for an unclosed quote.")
    try:
        cast = {} if line.cells["cast"] == "{}" else structure_in_cell(line.cells["cast"], line.where)
    except InputError:
        cast = None
    if not isinstance(cast, dict) or not all(isinstance(name, str) for name in (*cast, *cast.values())):
        raise line.error("the cast is not of the form {'Actor': 'Character', ...}. Mend that row.")
    return [Credit(actor, role) for actor, role in cast.items()]


def _read(build: Build, options: object) -> list[Config]:
    """CRITIC's casts are no part of the rows, so the manifest holds them, and a build can do without."""
    path = build.raw / MAIN_CASTS.name
    if path.is_file():
        build.record(path)
        build.details = {"main_casts": read_published(path, dict[str, list[str]])}
    else:
        log.info("There is no %s, so critic will use the whole casts. `ctxcap fetch cmd-ad` gets it.", path)
    return list(_TABLE.read(build, options))


_TABLE = table_builder(CMD_AD, (CAPTIONS, DESCRIPTIONS, CASTS), _rows, contexts=("Description of the video", "Cast"))
BUILDER = replace(
    _TABLE, read=_read, files=(*_TABLE.files, MAIN_CASTS), sources=(CMD_AD.name, "videos"), fetch=_fetch_listed
)
