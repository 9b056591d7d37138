"""Features for many videos, reusing what is finished."""

import filecmp
import logging
import math
import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from ...benchmark.dataset.frames import VideoError, duration_of, frame_count
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath, file_hash, replacing, value_hash
from ..cluster import cluster
from .local import Outcome, run_local
from .network import Recipe, choose_dtype
from .options import VIDEO_SUFFIXES, Engine, FeatureSet, Options, Precision, feature_options
from .store import Store

log = logging.getLogger(__name__)

VERSION = 1  # of the sampling and preprocessing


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
    folders = {each.name: f"{each.name}/" if len(options.sets) > 1 else "" for each in options.sets}
    names = {
        name: {video: f"{folder}{video.stem}.npy" for video in by_stem.values()} for name, folder in folders.items()
    }
    result = compute(list(by_stem.values()), options, Store(Path(out)), names)
    if len(result.dropped) == len(by_stem):
        raise InputError(f"No video could be used. {first_few(result.dropped.values())}")
    return result


def compute(
    videos: Sequence[Path], options: Options, store: Store, names: Mapping[str, Mapping[Path, str]] | None = None
) -> Extracted:
    """Without `names`, for a build: files are named by their keys, and the dataset will hold a second copy."""
    result = Extracted({each.name: {} for each in options.sets})
    for video in tqdm(videos, "Hashing videos", disable=None, leave=False):
        try:
            result.hashes[video] = file_hash(video)
        except OSError as error:
            result.dropped[video] = VideoError("unreadable", f"{video.name}: {error.strerror}. Check the file.")
    by_model = defaultdict(list)
    for each in options.sets:
        by_model[each.model].append(each)
    with cluster(options.engine, options.ray_address) as resources:
        dtype = choose_dtype(options.precision, gpu=resources.gpus > 0 if resources else torch.cuda.is_available())
        for model, sets in by_model.items():
            recipe = Recipe(model, tuple(each.layer for each in sets), dtype, options.weights)
            _Run(sets, recipe, options, store, names, result).finish()
    result.reused = [video for video, networks in Counter(result.reused).items() if networks == len(by_model)]
    for dropped in result.dropped.values():
        log.warning("Dropped (%s): %s", dropped.reason, dropped.detail)
    return result


@dataclass
class _Run:
    """One network over the videos."""

    sets: list[FeatureSet]
    recipe: Recipe
    options: Options
    store: Store
    names: Mapping[str, Mapping[Path, str]] | None
    result: Extracted

    def finish(self) -> None:
        for each in self.sets:
            self.result.settings[each.name] = {
                "version": VERSION,
                "model": each.model,
                "layer": each.layer,
                "weights": file_hash(self.recipe.weights) if self.recipe.weights else "hub",
                "size": self.recipe.size,
                "fps": self.options.fps,
                "precision": self.recipe.dtype,
            }
        todo = [video for video in self.result.hashes if not self._reuse(video)]
        for video, outcome in tqdm(self._outcomes(todo), self.recipe.model, len(todo), disable=None, leave=False):
            if isinstance(outcome, VideoError):
                self.result.dropped[video] = outcome
                continue
            for each, features in zip(self.sets, outcome, strict=True):
                path = self.store.save(self._key(each, video), self._name(each, video), features)
                self.result.files[each.name][video] = path

    def _outcomes(self, videos: list[Path]) -> Iterator[tuple[Path, Outcome]]:
        if not videos:
            return iter(())
        network = self.recipe.load()  # for Ray too, so that a wrong name or file fails here, with our message
        self._announce(videos, sum(2 * math.prod(shape) for shape in network.shapes))
        if self.options.engine == "local":
            return run_local(videos, self.recipe, network, self.options.fps)
        from .on_ray import run_on_ray

        return run_on_ray(videos, self.recipe, self.options.fps)

    def _reuse(self, video: Path) -> bool:
        for each in self.sets:
            path = self.store.find(self._key(each, video))
            if path is None:
                return False
            wanted = self.store.folder / self._name(each, video) if self.names else path
            if not (wanted.is_file() and filecmp.cmp(path, wanted, shallow=False)):  # it was done under another name
                with replacing(wanted) as partial:
                    shutil.copyfile(path, partial)
            self.result.files[each.name][video] = wanted
        self.result.reused.append(video)
        return True

    def _announce(self, videos: list[Path], bytes_a_frame: int) -> None:
        frames = 0
        for video in videos:
            with suppress(VideoError):
                frames += frame_count(duration_of(video), self.options.fps)
        self.store.folder.mkdir(parents=True, exist_ok=True)
        needed, free = frames * bytes_a_frame, shutil.disk_usage(self.store.folder).free
        size, sets = tqdm.format_sizeof(needed, "B"), " and ".join(each.name for each in self.sets)
        again = "" if self.names else ", and up to as much again for the dataset's shards"
        log.info("%s: about %s frames of %d video(s) need %s of disk%s.", sets, f"{frames:,}", len(videos), size, again)
        if needed > free:
            raise InputError(
                f"{self.store.folder} has only {tqdm.format_sizeof(free, 'B')} free. Make room for {size}."
            )

    def _key(self, feature_set: FeatureSet, video: Path) -> str:
        return value_hash([self.result.hashes[video], self.result.settings[feature_set.name]])

    def _name(self, feature_set: FeatureSet, video: Path) -> str:
        return self.names[feature_set.name][video] if self.names else f"{self._key(feature_set, video)}.npy"


def _video_files(paths: Iterable[StrPath]) -> list[Path]:
    videos = []
    for path in map(Path, paths):
        inside = sorted(path.glob("[!.]*")) if path.is_dir() else None
        videos += [path] if inside is None else [file for file in inside if file.suffix.lower() in VIDEO_SUFFIXES]
    if not videos:
        raise InputError(f"No videos were given. Give files, or a folder of {', '.join(VIDEO_SUFFIXES)} files.")
    return videos
