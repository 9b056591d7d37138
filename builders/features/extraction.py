"""`ctxcap features`: a file of features for each video."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.dataset.manifest import FeatureSettings
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath, is_hidden, walk
from ...benchmark.video.errors import VideoError
from ...benchmark.video.files import VIDEO_SUFFIXES, Clip
from ...benchmark.video.pictures import PICTURE_SUFFIXES
from ...benchmark.video.sources import has_picture
from .compute import compute
from .options import Engine, Precision, feature_options
from .store import NOTES, Store

log = logging.getLogger(__name__)


@dataclass
class Extracted:
    """What became of the videos."""

    files: dict[str, dict[Path, Path]]  # by feature set, then by video
    reused: list[Path]
    dropped: dict[Path, VideoError]
    hashes: dict[Path, str]  # each video's SHA-256
    settings: dict[str, FeatureSettings]  # by feature set
    skipped: dict[Path, str]  # a folder's other files, each with the reason


def extract_features(
    videos: StrPath | Iterable[StrPath],
    model: str | Sequence[str],
    out: StrPath,
    *,
    fps: float = 1,
    precision: Precision = "float32",
    weights: StrPath | None = None,
    engine: Engine = "local",
    ray_address: str | None = None,
    overwrite: bool = False,
) -> Extracted:
    """Write `out`/<video's stem>.npy, in float16, for each video or picture, or for all of those in a folder.

    A folder's subfolders are read too, and are repeated in `out`.
    `model` is a feature set's name; with several, each gets a folder in `out`. `weights` is a folder with the
    network's model.safetensors, in place of the Hub's. Finished videos are not done again.
    """
    options = feature_options(model, fps, precision, weights, engine, ray_address)
    if not options.sets:
        raise InputError("Name a feature set with --model, such as siglip, vgg16-fc2 or resnet50.a1_in1k.")
    skipped: dict[Path, str] = {}
    found = find_videos([videos] if isinstance(videos, str | os.PathLike) else videos, Path(out), skipped)
    for path, reason in skipped.items():
        log.warning("Skipped %s: %s.", path, reason)
    clips = [Clip(video) for video in found]
    names = {}
    for each in options.sets:
        folder = f"{each.name}/" if len(options.sets) > 1 else ""
        names[each.name] = {clip: f"{folder}{found[clip.path]}" for clip in clips}
    store = Store(Path(out))
    store.check_replaceable({name for each in names.values() for name in each.values()}, overwrite=overwrite)
    result = compute(clips, options, store, names)
    if len(result.dropped) == len(clips):
        raise InputError(f"No video could be used. {first_few(result.dropped.values())}")
    return Extracted(
        files={name: {clip.path: path for clip, path in files.items()} for name, files in result.files.items()},
        reused=[clip.path for clip in result.reused],
        dropped={clip.path: error for clip, error in result.dropped.items()},
        hashes=result.video_hashes,
        settings=result.settings,
        skipped=skipped,
    )


def find_videos(paths: Iterable[StrPath], out: Path, skipped: dict[Path, str]) -> dict[Path, str]:
    """For each video, its path within its folder, as .npy. Each other file joins `skipped`, with the reason."""
    names: dict[Path, str] = {}
    for path in map(Path, paths):
        for video in _videos_in(path, out, skipped) if path.is_dir() else [path]:
            within = video.relative_to(path if path.is_dir() else path.parent)
            names.setdefault(video, within.with_suffix(".npy").as_posix())
    if not names:
        passed_over = f" Passed over: {first_few(skipped)}." if skipped else ""
        raise InputError(f"No videos were given. Give files, or a folder with videos or pictures.{passed_over}")
    owners: dict[str, Path] = {}
    for video, name in names.items():
        owner = owners.setdefault(name.casefold(), video)  # as file systems on Windows and macOS compare names
        if owner != video:
            raise InputError(f"{owner} and {video} would both give {name}. Rename one.")
    return names


def _videos_in(folder: Path, out: Path, skipped: dict[Path, str]) -> list[Path]:
    """Every file that has a picture, whatever its name."""

    def skip(path: Path) -> bool:
        is_output = path.name == NOTES or path.suffix == ".npy" or path.resolve() == out.resolve()
        if is_hidden(path) and not is_output:
            skipped[path] = "it is hidden"
        return is_output or is_hidden(path)

    files = []
    for file in walk(folder, skip):
        if file.suffix.lower() in VIDEO_SUFFIXES + PICTURE_SUFFIXES or has_picture(file):
            files.append(file)
        else:
            skipped[file] = "it cannot be read" if file.is_dir() else "it is neither a video nor a picture"
    videos = {file.with_suffix(""): file for file in files if file.suffix.lower() not in PICTURE_SUFFIXES}
    for file in files:
        if file.suffix.lower() in PICTURE_SUFFIXES and (video := videos.get(file.with_suffix(""))):
            skipped[file] = f"it is taken for the thumbnail of {video.name}"
    return [file for file in files if file not in skipped]
