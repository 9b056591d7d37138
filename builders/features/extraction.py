"""`ctxcap features`: a file of features for each video."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...benchmark.dataset.manifest import FeatureSettings
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath
from ...benchmark.video.errors import VideoError
from ...benchmark.video.files import Clip
from .compute import compute
from .folders import find_videos
from .options import Engine, Precision, feature_options
from .store import Store

log = logging.getLogger(__name__)


@dataclass
class Extracted:
    """What became of the videos."""

    files: dict[str, dict[Path, Path]] = field(default_factory=dict)  # by feature set, then by video
    reused: list[Path] = field(default_factory=list)
    dropped: dict[Path, VideoError] = field(default_factory=dict)
    hashes: dict[Path, str] = field(default_factory=dict)  # each video's SHA-256
    settings: dict[str, FeatureSettings] = field(default_factory=dict)  # by feature set
    skipped: dict[Path, str] = field(default_factory=dict)  # a folder's other files, each with the reason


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
    found = find_videos([videos] if isinstance(videos, str | os.PathLike) else videos, Path(out))
    for path, reason in found.skipped.items():
        log.warning("Skipped %s: %s.", path, reason)
    clips = [Clip(video) for video in found.names]
    names = {}
    for each in options.sets:
        folder = f"{each.name}/" if len(options.sets) > 1 else ""
        names[each.name] = {clip: f"{folder}{found.names[clip.path]}" for clip in clips}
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
        skipped=found.skipped,
    )
