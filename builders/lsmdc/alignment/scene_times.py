"""A time interval for each scene of a screenplay."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ....benchmark.errors import InputError
from ....benchmark.files import StrPath
from ..screenplay.scenes import Scene, read_screenplay
from .clock import Clock
from .subtitles import read_subtitles
from .support import Stretch
from .timeline import Mismatch, Timeline, scene_dialogue, trace

log = logging.getLogger(__name__)

_INTERCUT = 30.0  # seconds that the film may leave a scene and still be in it
_STEP = 0.25  # seconds; the resolution of scene times


@dataclass(frozen=True)
class TimedScene:
    """A scene that the film leaves out has an interval of no length, where the scene before it ends."""

    scene: Scene
    start: float
    end: float
    matched_words: int


@dataclass(frozen=True)
class Alignment:
    correspondence: float  # the share of the subtitles' word 3-grams that are in the chain of sure matches
    scenes: list[TimedScene]
    doubtful: list[Stretch] = field(default_factory=list)  # scene times within these are not to be relied on


def align(screenplay: StrPath, subtitles: StrPath, *, scale: float = 1.0, offset: float = 0.0) -> Alignment:
    """Give each scene of a screenplay its time in the film: subtitle time x `scale` + `offset` seconds.

    Raises InputError if the two files don't correspond.
    """
    scenes = read_screenplay(Path(screenplay))
    cues = Clock(scale, offset).apply(read_subtitles(Path(subtitles)))
    try:
        timeline = trace(scenes, cues, cues[-1].end)
    except Mismatch as error:
        raise InputError(f"{screenplay} and {subtitles} don't correspond: {error}") from error
    if timeline.weakness:
        log.warning(
            "%s: %s They may be of a remake or another film with the same title, or %s may be an early draft. "
            "Check both.",
            subtitles,
            timeline.weakness,
            screenplay,
        )
    return Alignment(timeline.correspondence, _time_scenes(scenes, timeline), timeline.stretches)


def _time_scenes(scenes: Sequence[Scene], timeline: Timeline) -> list[TimedScene]:
    starts = np.cumsum([len(scene_dialogue(scene)) for scene in scenes])[:-1]
    times = np.arange(timeline.path[0, 0], timeline.path[-1, 0], _STEP)
    shown = np.searchsorted(starts, timeline.position(times), "right")
    matched_in = np.searchsorted(starts, timeline.sure[:, 1], "right")
    timed: list[TimedScene] = []
    for number, scene in enumerate(scenes):
        moments = times[shown == number]
        matches = timeline.sure[matched_in == number, 0]
        if len(moments):
            visits = np.split(moments, np.flatnonzero(np.diff(moments) > _INTERCUT) + 1)
            best = max(visits, key=lambda visit: (((matches >= visit[0]) & (matches <= visit[-1])).sum(), len(visit)))
            start = float(best[0])
            end = float(best[-1]) + _STEP
        else:
            start = end = timed[-1].end if timed else float(timeline.path[0, 0])
        timed.append(TimedScene(scene, start, end, len(matches)))
    return timed
