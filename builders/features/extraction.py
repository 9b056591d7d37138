"""`ctxcap features`: a file of features for each video."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath
from ...benchmark.video.errors import VideoError
from .compute import Clip, compute
from .options import VIDEO_SUFFIXES, Engine, Precision, feature_options
from .store import Store


@dataclass
class Extracted:
    """What became of the videos."""

    files: dict[str, dict[Path, Path]] = field(default_factory=dict)  # by feature set, then by video
    reused: list[Path] = field(default_factory=list)
    dropped: dict[Path, VideoError] = field(default_factory=dict)
    hashes: dict[Path, str] = field(default_factory=dict)  # each video's SHA-256
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by feature set


def extract_features(
    videos: StrPath | Iterable[StrPath],
    model: str | Sequence[str],
    out: StrPath,
    *,
    fps: float = 1,
    precision: Precision = "auto",
    weights: StrPath | None = None,
    engine: Engine = "local",
    ray_address: str | None = None,
) -> Extracted:
    """Write `out`/<video's stem>.npy, in float16, for each video file or for all of those in a folder.

    `model` is a feature set's name; with several, each gets a folder in `out`. `weights` is a folder with the
    network's model.safetensors, in place of the Hub's. Finished videos are not done again.
    """
    options = feature_options(model, fps, precision, weights, engine, ray_address)
    if not options.sets:
        raise InputError("Name a feature set with --model, such as vgg16-fc2 or resnet50.a1_in1k.")
    by_stem: dict[str, Path] = {}
    for video in _video_files([videos] if isinstance(videos, str | os.PathLike) else videos):
        if by_stem.setdefault(video.stem.casefold(), video) != video:
            raise InputError(
                f"{by_stem[video.stem.casefold()]} and {video} would both give {video.stem}.npy. Rename one."
            )
    clips = [Clip(video) for video in by_stem.values()]
    names = {}
    for each in options.sets:
        folder = f"{each.name}/" if len(options.sets) > 1 else ""
        names[each.name] = {clip: f"{folder}{clip.video.stem}.npy" for clip in clips}
    result = compute(clips, options, Store(Path(out)), names)
    if len(result.dropped) == len(clips):
        raise InputError(f"No video could be used. {first_few(result.dropped.values())}")
    return Extracted(
        files={name: {clip.video: path for clip, path in files.items()} for name, files in result.files.items()},
        reused=[clip.video for clip in result.reused],
        dropped={clip.video: error for clip, error in result.dropped.items()},
        hashes=result.video_hashes,
        settings=result.settings,
    )


def _video_files(paths: Iterable[StrPath]) -> list[Path]:
    videos = []
    for path in map(Path, paths):
        inside = sorted(path.glob("[!.]*")) if path.is_dir() else None
        videos += [path] if inside is None else [file for file in inside if file.suffix.lower() in VIDEO_SUFFIXES]
    if not videos:
        raise InputError(f"No videos were given. Give files, or a folder of {', '.join(VIDEO_SUFFIXES)} files.")
    return videos
