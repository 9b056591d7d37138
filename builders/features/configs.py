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

from ...benchmark.dataset.manifest import Dropped, Row
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath
from ...benchmark.tasks.base import Task
from ...benchmark.tasks.columns import FEATURES
from ...benchmark.video.errors import VideoError
from ...benchmark.video.files import VideoFiles
from ...benchmark.video.spans import Span
from ..writer.base import Report, TaskBuilder
from ..writer.workspace import Workspace
from .options import Options
from .precomputed import Precomputed, Published, find_precomputed

log = logging.getLogger(__name__)

_STORE = ".features"  # within the dataset folder


@dataclass(frozen=True)
class _Place:
    """Where a row's video is."""

    path: str | None  # within the raw folder
    span: Span


@dataclass
class _Source:
    """One feature set, by row id."""

    settings: dict[str, Any]
    load: dict[str, Callable[[], NDArray[np.float16]]] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)  # of what the features were made from
    dropped: dict[str, VideoError] = field(default_factory=dict)


class WithFeatures(TaskBuilder):
    def __init__(self, text: TaskBuilder, name: str, source: _Source, cache_dir: str) -> None:
        self._text = text
        self._source = source
        self._shape = next(iter(source.load.values()))().shape[1:]
        super().__init__(cache_dir, text.dataset_name, f"{text.config.name}.{name}")

    @property
    def task(self) -> Task:
        return replace(self._text.task, columns=(*self._text.task.columns, FEATURES))

    @property
    def feature_settings(self) -> dict[str, Any]:
        return self._source.settings | {"shape": list(self._shape)}

    def splits(self) -> list[str]:
        return [split for split in self._text.splits() if any(self._text_rows(split))]

    def rows(self, split: str) -> Iterator[Row]:
        for row in tqdm(self._text_rows(split), f"{self.config.name} {split}", unit="row", disable=None, leave=False):
            yield row | {"features": self._source.load[row["id"]]()}

    def video_hash(self, row: Row) -> str:
        return self._source.hashes[row["id"]][:16]

    def _text_rows(self, split: str) -> Iterator[Row]:
        return (row for row in self._text.rows(split) if row["id"] in self._source.load)


def feature_configs(
    builders: Sequence[TaskBuilder],
    raw: Path,
    options: Options,
    store: StrPath | None,
    report: Report,
    work: Workspace,
    *,
    missing_video: str = "The row {id} has no video. Put it in the raw folder, and build again.",
    published: Published | None = None,
) -> list[TaskBuilder]:
    """A config for each text config and feature set. Rows without features are left out of it, with the reason.

    A row's features are of the file at its `video_path`, from `video_start` to `video_end` if it has them.
    `missing_video` is the advice for a row without a `video_path`.
    """
    if not options.sets:
        return []
    places = [_places(builder) for builder in builders]
    all_places = {row_id: place for config in places for row_id, place in config.items()}
    sources = {}
    for each in options.sets:
        precomputed = find_precomputed(raw / "features", each.name, published or Published())
        if precomputed:
            sources[each.name] = _imported(each.name, precomputed, list(all_places))
    others = replace(options, sets=tuple(each for each in options.sets if each.name not in sources))
    if others.sets:
        folder = Path(store or work.out / _STORE)
        sources |= _extracted(all_places, raw, others, store=folder, missing_video=missing_video)

    configs: list[TaskBuilder] = []
    for each in options.sets:
        source = sources[each.name]
        if not source.load:
            raise InputError(f"No row has {each.name} features. {next(iter(source.dropped.values()))}")
        for builder, ids in zip(builders, places, strict=True):
            dropped = {row_id: source.dropped[row_id] for row_id in ids if row_id in source.dropped}
            _report_dropped(report, f"{builder.config.name}.{each.name}", dropped)
            if len(dropped) < len(ids):
                configs.append(WithFeatures(builder, each.name, source, str(work.folder)))
    return configs


def _places(builder: TaskBuilder) -> dict[str, _Place]:
    rows = (row for split in builder.splits() for row in builder.rows(split))
    return {row["id"]: _Place(row.get("video_path"), Span.of_row(row)) for row in rows}


def _report_dropped(report: Report, config: str, dropped: Mapping[str, VideoError]) -> None:
    for row_id, error in dropped.items():
        report.dropped.append(Dropped(item=row_id, config=config, rows=1, reason=error.reason, detail=error.detail))
    if dropped:
        log.warning("Left out of %s: %s. %s", config, first_few(list(dropped)), next(iter(dropped.values())))


def _extracted(
    places: Mapping[str, _Place], raw: Path, options: Options, *, store: Path, missing_video: str
) -> dict[str, _Source]:
    from .compute import Clip, compute
    from .store import Store

    files = VideoFiles(raw)
    clips = {}
    missing = {}
    for row_id, place in places.items():
        if not place.path:
            missing[row_id] = VideoError("no video", missing_video.format(id=row_id))
        elif not files.locate(place.path).is_file():
            missing[row_id] = VideoError("no video", f"Save its video in the raw folder as {place.path}.")
        else:
            clips[row_id] = Clip(files.locate(place.path), place.span)
    result = compute(clips.values(), options, Store(store))
    sources = {name: _Source(settings, dropped=dict(missing)) for name, settings in result.settings.items()}
    for name, source in sources.items():
        for row_id, clip in clips.items():
            if clip in result.dropped:
                source.dropped[row_id] = result.dropped[clip]
            else:
                source.load[row_id] = partial(np.load, result.files[name][clip])
                source.hashes[row_id] = result.content_hash(clip)
    return sources


def _imported(name: str, precomputed: Precomputed, ids: Sequence[str]) -> _Source:
    from .disk import later_copies

    source = _Source({"model": name, "weights": "released", "precision": "as released"})
    size = 0
    shape = None  # of one step, in the first file
    for row_id in tqdm(ids, f"Checking {name}", unit="clip", disable=None, leave=False):
        try:
            features = precomputed.load(row_id)
            shape = shape or features.shape[1:]
            if features.shape[1:] != shape:
                raise VideoError("wrong shape", f"{row_id}.npy has steps of {features.shape[1:]}, and others {shape}.")
        except VideoError as error:
            source.dropped[row_id] = error
            continue
        size += features.nbytes
        source.load[row_id] = partial(precomputed.load, row_id)
        source.hashes[row_id] = precomputed.content_hash(row_id)
    log.info("%s: %s clips need %s.", name, f"{len(source.load):,}", later_copies(size))
    return source
