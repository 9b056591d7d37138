"""Features for many clips, reusing what is finished and decoding equal files once."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ...benchmark.dataset.manifest import FeatureSettings
from ...benchmark.files import file_hash, value_hash
from ...benchmark.hardware import usable_cores
from ...benchmark.output.progress import progress_bar
from ...benchmark.video.errors import VideoError
from ...benchmark.video.files import Clip
from ...benchmark.video.spans import FRAME_LIMIT, WHOLE, Span
from ..cluster import ask_worker, cluster
from .disk import check_disk
from .local import Finished, Job, Outcome, run_local
from .network import Recipe, choose_dtype
from .options import FeatureSet, Options
from .store import VERSION, Store

log = logging.getLogger(__name__)


FileNames = Mapping[str, Mapping[Clip, str]]  # within the store, by feature set


@dataclass
class Computed:
    files: dict[str, dict[Clip, Path]] = field(default_factory=dict)  # by feature set
    settings: dict[str, FeatureSettings] = field(default_factory=dict)  # by feature set
    video_hashes: dict[Path, str] = field(default_factory=dict)
    reused: list[Clip] = field(default_factory=list)
    dropped: dict[Clip, VideoError] = field(default_factory=dict)

    def content_hash(self, clip: Clip) -> str:
        video_hash = self.video_hashes[clip.path]
        span = clip.span
        return video_hash if span == WHOLE else value_hash([video_hash, span.start, span.end, *span.frame_numbers])


def compute(clips: Iterable[Clip], options: Options, store: Store, names: FileNames | None = None) -> Computed:
    """Without `names`, for a build: files are named by their keys, and the dataset will hold a second copy."""
    result = Computed({each.name: {} for each in options.sets})
    clips = list(dict.fromkeys(clips))
    videos = list(dict.fromkeys(clip.path for clip in clips))
    with ThreadPoolExecutor(usable_cores()) as pool:
        hashed = dict(zip(videos, progress_bar(pool.map(_hash, videos), "Hashing", total=len(videos)), strict=True))
    result.video_hashes = {video: outcome for video, outcome in hashed.items() if isinstance(outcome, str)}
    result.dropped = {clip: error for clip in clips if isinstance(error := hashed[clip.path], VideoError)}
    readable = [clip for clip in clips if clip not in result.dropped]
    by_model = defaultdict(list)
    for each in options.sets:
        by_model[each.model].append(each)
    reuses: Counter[Clip] = Counter()
    with cluster(options.engine, options.ray_address):
        choose = partial(choose_dtype, options.precision)
        dtype = ask_worker(choose) if options.engine == "ray" else choose()
        for model, sets in by_model.items():
            recipe = Recipe(model, tuple(each.layer for each in sets), dtype, options.weights)
            reuses.update(_Run(sets, recipe, options, store, names, result).finish(readable))
    result.reused = [clip for clip, networks in reuses.items() if networks == len(by_model)]
    for reason, detail in dict.fromkeys((error.reason, error.detail) for error in result.dropped.values()):
        log.warning("Dropped (%s): %s", reason, detail)
    return result


def _hash(video: Path) -> str | VideoError:
    try:
        return file_hash(video)
    except OSError as error:
        return VideoError("unreadable", f"{video.name}: {error.strerror}. Check the file.")


@dataclass
class _Run:
    """One network over the clips."""

    sets: list[FeatureSet]
    recipe: Recipe
    options: Options
    store: Store
    names: FileNames | None
    result: Computed

    def finish(self, clips: Sequence[Clip]) -> list[Clip]:
        """Returns the clips that were finished already."""
        self._record_settings()
        reused = []
        first_copies: dict[str, Path] = {}  # by content: the one of equal files that is decoded
        to_do: dict[Path, dict[Span, list[Clip]]] = defaultdict(lambda: defaultdict(list))
        for clip in clips:
            if self._reuse(clip):
                reused.append(clip)
            else:
                video = first_copies.setdefault(self.result.video_hashes[clip.path], clip.path)
                to_do[video][clip.span].append(clip)
        jobs = [job for video, spans in to_do.items() for job in _jobs(video, spans, self.options.fps)]
        for job, outcomes in progress_bar(self._run(jobs), self.recipe.model, total=len(jobs)):
            for span, outcome in outcomes.items():
                for clip in to_do[job.video][span]:
                    self._keep(clip, outcome, decoded_from=job.video)
        return reused

    def _record_settings(self) -> None:
        weights = file_hash(self.recipe.weights) if self.recipe.weights else "hub"
        for each in self.sets:
            self.result.settings[each.name] = {
                "version": VERSION,
                "model": each.model,
                "layer": each.layer,
                "weights": weights,
                "size": self.recipe.size,
                "fps": self.options.fps,
                "precision": self.recipe.dtype,
            }

    def _run(self, jobs: list[Job]) -> Iterator[Finished]:
        if not jobs:
            return iter(())
        network = self.recipe.load()  # for Ray too, so that a wrong name or file fails here, with our message
        check_disk(
            jobs,
            self.store.folder,
            name=" and ".join(each.name for each in self.sets),
            fps=self.options.fps,
            bytes_per_frame=sum(2 * math.prod(shape) for shape in network.shapes),
            is_build=self.names is None,
        )
        if self.options.engine == "local":
            return run_local(jobs, self.recipe, network, self.options.fps)
        from .on_ray import run_on_ray

        return run_on_ray(jobs, self.recipe, self.options.fps)

    def _keep(self, clip: Clip, outcome: Outcome, decoded_from: Path) -> None:
        if isinstance(outcome, VideoError):
            detail = outcome.detail.replace(decoded_from.name, clip.path.name, 1)
            self.result.dropped[clip] = VideoError(outcome.reason, detail)
            return
        for each, features in zip(self.sets, outcome, strict=True):
            path = self.store.save(self._key(each, clip), self._name(each, clip), features)
            self.result.files[each.name][clip] = path

    def _reuse(self, clip: Clip) -> bool:
        for each in self.sets:
            path = self.store.find(self._key(each, clip))
            if path is None:
                return False
            if self.names:  # it may have been done under another name
                path = self.store.copy(path, self._name(each, clip))
            self.result.files[each.name][clip] = path
        return True

    def _key(self, feature_set: FeatureSet, clip: Clip) -> str:
        return value_hash([self.result.content_hash(clip), self.result.settings[feature_set.name]])

    def _name(self, feature_set: FeatureSet, clip: Clip) -> str:
        return self.names[feature_set.name][clip] if self.names else f"{self._key(feature_set, clip)}.npy"


def _jobs(video: Path, spans: Iterable[Span], fps: float) -> Iterator[Job]:
    """One job, unless the spans have more frames between them than memory should hold at once."""
    group: list[Span] = []
    frames = 0.0
    for span in sorted(spans, key=lambda span: span.start or 0):
        span_frames = 0 if span.end is None else (span.end - (span.start or 0)) * fps
        if group and frames + span_frames > FRAME_LIMIT:
            yield Job(video, tuple(group))
            group = []
            frames = 0
        group.append(span)
        frames += max(0, span_frames)
    yield Job(video, tuple(group))
