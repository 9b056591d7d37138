"""The `<config>.<features>` configs: a text config's rows, with their videos' features."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ...benchmark.dataset.folder import Row
from ...benchmark.dataset.frames import VideoError
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath, file_hash, value_hash
from ...benchmark.tasks.base import FEATURES, Task
from ..writer.base import Dropped, Report, TaskBuilder
from ..writer.workspace import Workspace
from .options import Options
from .released import load_released, released_files
from .store import Store

log = logging.getLogger(__name__)

_STORE = ".features"  # within the dataset folder


@dataclass
class _Source:
    """One feature set, by row id."""

    settings: dict[str, Any]
    load: dict[str, Callable[[], NDArray[np.float16]]] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)  # of what the features were made from
    dropped: dict[str, VideoError] = field(default_factory=dict)


class WithFeatures(TaskBuilder):
    def __init__(self, text: TaskBuilder, name: str, source: _Source, cache_dir: str) -> None:
        self._text, self._source = text, source
        self._shape = next(iter(source.load.values()))().shape[1:]
        super().__init__(cache_dir, text.dataset_name, f"{text.config.name}.{name}")

    @property
    def task(self) -> Task:
        return replace(self._text.task, columns=(*self._text.task.columns, FEATURES))

    @property
    def feature_settings(self) -> dict[str, Any]:
        return self._source.settings | {"shape": list(self._shape)}

    def splits(self) -> list[str]:
        return [s for s in self._text.splits() if any(row["id"] in self._source.load for row in self._text.rows(s))]

    def rows(self, split: str) -> Iterator[Row]:
        rows = (row for row in self._text.rows(split) if row["id"] in self._source.load)
        for row in tqdm(rows, f"{self.config.name} {split}", unit="row", disable=None, leave=False):
            yield row | {"features": self._source.load[row["id"]]()}

    def video_hash(self, row: Row) -> str:
        return self._source.hashes[row["id"]][:16]


def feature_configs(
    builders: Sequence[TaskBuilder], raw: Path, options: Options, store: StrPath | None, report: Report, work: Workspace
) -> list[TaskBuilder]:
    """A config for each text config and feature set. Rows without features are left out of it, with the reason."""
    if not options.sets:
        return []
    paths = [{row["id"]: row["video_path"] for split in b.splits() for row in b.rows(split)} for b in builders]
    videos = {key: path for config in paths for key, path in config.items()}
    released = {each.name: released_files(raw / "features", each.name) for each in options.sets}
    sources = {name: _imported(name, parts, list(videos)) for name, parts in released.items() if parts}
    if others := tuple(each for each in options.sets if each.name not in sources):
        sources |= _extracted(videos, raw, replace(options, sets=others), Store(Path(store or work.out / _STORE)))

    configs: list[TaskBuilder] = []
    for name, source in ((each.name, sources[each.name]) for each in options.sets):
        if not source.load:
            raise InputError(f"No row has {name} features. {next(iter(source.dropped.values()))}")
        for builder, ids in zip(builders, paths, strict=True):
            config, lacking = f"{builder.config.name}.{name}", [key for key in ids if key in source.dropped]
            report.dropped += [
                Dropped(k, config, 1, source.dropped[k].reason, source.dropped[k].detail) for k in lacking
            ]
            if lacking:
                log.warning("Left out of %s: %s. %s", config, first_few(lacking), source.dropped[lacking[0]])
            if len(lacking) < len(ids):
                configs.append(WithFeatures(builder, name, source, str(work.folder)))
    return configs


def _extracted(videos: Mapping[str, str | None], raw: Path, options: Options, store: Store) -> dict[str, _Source]:
    from .extraction import compute

    present = {key: raw / path for key, path in videos.items() if path and (raw / path).is_file()}
    result = compute(list(present.values()), options, store)
    sources = {name: _Source(settings) for name, settings in result.settings.items()}
    for name, source in sources.items():
        for key, path in videos.items():
            if key not in present:
                where = path or f"videos/vid.{key}.mp4, as `ctxcap fetch videos` does"
                source.dropped[key] = VideoError("no video", f"Save its video in the raw folder as {where}.")
            elif present[key] in result.dropped:
                source.dropped[key] = result.dropped[present[key]]
            else:
                source.load[key] = partial(np.load, result.files[name][present[key]])
                source.hashes[key] = result.hashes[present[key]]
    return sources


def _imported(name: str, parts: Mapping[str, Mapping[str, Path]], ids: Sequence[str]) -> _Source:
    source, size, shape = _Source({"model": name, "weights": "released", "precision": "as released"}), 0, None
    for key in tqdm(ids, f"Checking {name}", unit="clip", disable=None, leave=False):
        try:
            if missing := [part for part, files in parts.items() if key not in files]:
                raise VideoError("no features", f"features/{missing[0]} has no {key}.npy. Unpack all of the archive.")
            load = partial(load_released, [(part, files[key]) for part, files in parts.items()])
            features = load()
            if features.shape[1:] != (shape := shape or features.shape[1:]):
                raise VideoError("wrong shape", f"{key}.npy has steps of {features.shape[1:]}, and others {shape}.")
        except VideoError as error:
            source.dropped[key] = error
            continue
        size += features.nbytes
        source.load[key] = load
        source.hashes[key] = value_hash([file_hash(files[key]) for files in parts.values()])
    log.info("%s: %s clips need up to %s of disk.", name, f"{len(source.load):,}", tqdm.format_sizeof(size, "B"))
    return source
