"""The `<config>.<features>` configs: a text config's rows, with their videos' features."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...benchmark.dataset.manifest import Dropped, FeatureSettings, Row
from ...benchmark.errors import InputError, first_few
from ...benchmark.output.progress import progress_bar
from ...benchmark.tasks.columns import FEATURES
from ...benchmark.video.errors import VideoError
from ...benchmark.video.files import Clip, VideoFiles
from ..base import Config, Features, LazyRows
from .options import Options
from .precomputed import Precomputed, find_precomputed

log = logging.getLogger(__name__)


@dataclass
class _Source:
    """One feature set, by row id."""

    settings: FeatureSettings
    load: dict[str, Callable[[], NDArray[np.float16]]] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)  # of what the features were made from
    dropped: dict[str, VideoError] = field(default_factory=dict)


def feature_configs(
    configs: Sequence[Config], raw: Path, options: Options, store: Path, dropped: list[Dropped]
) -> list[Config]:
    """A config for each text config and feature set. Rows without features are left out of it, and join `dropped`."""
    if not options.sets:
        return []
    files = VideoFiles(raw)
    clips: dict[str, Clip | VideoError] = {}
    for row in (row for config in configs for row in config.rows()):
        try:
            clips[row["id"]] = files.find(row)
        except VideoError as error:
            clips[row["id"]] = VideoError(error.reason, error.detail)  # without its traceback, which holds the row
    sources = {}
    for each in options.sets:
        if precomputed := find_precomputed(raw / "features", each.name):
            sources[each.name] = _imported(each.name, precomputed, clips.keys())
    others = replace(options, sets=tuple(each for each in options.sets if each.name not in sources))
    if others.sets:
        sources |= _extracted(clips, others, store)

    twins = []
    for each in options.sets:
        source = sources[each.name]
        if not source.load:
            raise InputError(f"No row has {each.name} features. {next(iter(source.dropped.values()))}")
        twins += [_with_features(config, each.name, source, dropped) for config in configs]
    return [twin for twin in twins if twin.splits]


def _with_features(text: Config, name: str, source: _Source, dropped: list[Dropped]) -> Config:
    def rows(text_rows: Iterable[Row]) -> Iterator[Row]:
        for row in progress_bar(text_rows, twin.name, unit="row"):
            if row["id"] in source.load:
                yield row | {"features": source.load[row["id"]]()}

    shape = list(next(iter(source.load.values()))().shape[1:])
    twin = Config(
        replace(text.task, columns=(*text.task.columns, FEATURES)),
        {
            split: LazyRows(partial(rows, text_rows))
            for split, text_rows in text.splits.items()
            if any(row["id"] in source.load for row in text_rows)
        },
        Features(name, source.settings | {"shape": shape}, source.hashes),
    )
    errors = {row["id"]: source.dropped[row["id"]] for row in text.rows() if row["id"] in source.dropped}
    dropped += [Dropped(row_id, twin.name, 1, error.reason, error.detail) for row_id, error in errors.items()]
    if errors:
        log.warning("Left out of %s: %s. %s", twin.name, first_few(errors), next(iter(errors.values())))
    return twin


def _extracted(clips: Mapping[str, Clip | VideoError], options: Options, store: Path) -> dict[str, _Source]:
    from .compute import compute
    from .store import Store

    result = compute([clip for clip in clips.values() if isinstance(clip, Clip)], options, Store(store))
    sources = {name: _Source(settings) for name, settings in result.settings.items()}
    for name, source in sources.items():
        for row_id, clip in clips.items():
            if isinstance(clip, VideoError):
                source.dropped[row_id] = clip
            elif clip in result.dropped:
                source.dropped[row_id] = result.dropped[clip]
            else:
                source.load[row_id] = partial(np.load, result.files[name][clip])
                source.hashes[row_id] = result.content_hash(clip)
    return sources


def _imported(name: str, precomputed: Precomputed, ids: Collection[str]) -> _Source:
    from .disk import later_copies

    source = _Source({"model": name, "weights": "released", "precision": "as released"})
    size = 0
    shape = None  # of one step, in the first file
    for row_id in progress_bar(ids, f"Checking {name}", unit="clip"):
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
