"""How much disk a run's features will take, known before any video is decoded."""

import logging
import math
import random
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from ...benchmark.errors import InputError
from ...benchmark.video.errors import VideoError
from ...benchmark.video.pictures import PICTURE_SUFFIXES
from ...benchmark.video.sources import duration_of
from ...benchmark.video.spans import frame_count

if TYPE_CHECKING:
    from .local import Job

log = logging.getLogger(__name__)

_SAMPLE = 100  # videos whose headers stand for those of the rest


def check_disk(
    jobs: Sequence["Job"], folder: Path, *, name: str, fps: float, bytes_per_frame: int, is_build: bool
) -> None:
    """Say what the features need, and refuse if `folder` has no room for their files."""
    folder.mkdir(parents=True, exist_ok=True)
    free = shutil.disk_usage(folder).free
    frames = expected_frames(jobs, fps, sample_size=_SAMPLE)
    if frames * bytes_per_frame > free / 2:  # too close to leave to a sample
        frames = expected_frames(jobs, fps, sample_size=len(jobs))
    size = frames * bytes_per_frame
    if is_build:
        need = f"need up to {_readable(3 * size)} of disk: {_readable(size)} as files, {later_copies(size)}"
    else:
        need = f"need {_readable(size)} of disk"
    log.info("%s: about %s frames %s.", name, f"{frames:,}", need)
    if size > free:
        raise InputError(f"{folder} has only {_readable(free)} free. Make room for {_readable(size)}.")
    if is_build and 3 * size > free:
        log.warning("%s has %s free, which may not hold all three copies of the features.", folder, _readable(free))


def later_copies(size: int) -> str:
    """What a dataset's features of this many bytes will take, in words."""
    return (
        f"at most {_readable(size)} in the dataset's shards, "
        f"and {_readable(size)} for the uncompressed copy that training makes in the cache of `datasets`"
    )


def expected_frames(jobs: Sequence["Job"], fps: float, sample_size: int) -> int:
    """Only videos that are read to their end need their duration, and only a sample of those is opened for it."""
    frames = 0
    open_ended = []
    for job in jobs:
        if job.video.suffix.lower() in PICTURE_SUFFIXES:
            frames += len(job.spans)
        elif all(span.end is not None for span in job.spans):
            frames += _frames(job, math.inf, fps)
        else:
            open_ended.append(job)
    sample = random.Random(0).sample(open_ended, min(sample_size, len(open_ended)))
    if sample:
        in_sample = sum(_frames_by_header(job, fps) for job in sample)
        frames += round(in_sample * len(open_ended) / len(sample))
    return frames


def _frames_by_header(job: "Job", fps: float) -> int:
    try:
        return _frames(job, duration_of(job.video), fps)
    except VideoError:  # it is reported when the video is decoded
        return 0


def _frames(job: "Job", duration: float, fps: float) -> int:
    bounds = [span.within(duration) for span in job.spans]
    return sum(frame_count(end - start, fps) for start, end in bounds if start <= end)


def _readable(size: int) -> str:
    return str(tqdm.format_sizeof(size, "B"))
