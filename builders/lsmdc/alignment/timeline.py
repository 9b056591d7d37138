"""A film's time against its screenplay: the place for any moment, and a time interval for each scene."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ....benchmark.errors import InputError
from ....benchmark.files import StrPath
from ..screenplay.scenes import Scene, read_screenplay
from .clock import Clock
from .matching import SCENE_WORDS, Match, Speech, add_looser_matches, measure_pace, spoken_words, sure_matches
from .subtitles import Cue, read_subtitles

# Of the subtitles' word 3-grams. Unrelated films stay under 1%, and a much rewritten draft reaches 5%.
MIN_CORRESPONDENCE = 0.02
_CHANCE_MATCHES = 5  # 3-grams that a short subtitle file may share with any screenplay

_TOP_SPEED = 2.0  # times the film's pace; where the screenplay would have to go faster, some of it was cut
_HALF_CONFIDENCE = 30.0  # seconds from a sure match
_INTERCUT = 30.0  # seconds that the film may leave a scene and still be in it
_STEP = 0.25  # seconds; the resolution of scene times


class Mismatch(InputError):
    """The screenplay and the subtitles are not of the same film."""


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


@dataclass(frozen=True)
class Timeline:
    """A path through the screenplay, straight between its points. A position counts words, dialogue included."""

    correspondence: float
    times: NDArray[np.float64]
    positions: NDArray[np.float64]
    sure: NDArray[np.float64]  # the time and position of each surely matched word

    def position(self, times: NDArray[np.float64]) -> NDArray[np.float64]:
        # Rounded, so that a last digit that differs between processors cannot pick another sentence.
        return np.round(np.interp(times, self.times, self.positions), 3)

    def confidence(self, start: float, end: float) -> float:
        sure_times = self.sure[:, 0]
        after = int(np.searchsorted(sure_times, start))
        distance = min(max(start - time, time - end, 0) for time in sure_times[max(0, after - 1) : after + 1])
        return round(float(_HALF_CONFIDENCE / (_HALF_CONFIDENCE + distance)), 3)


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
    return Alignment(timeline.correspondence, _time_scenes(scenes, timeline))


def trace(scenes: Sequence[Scene], cues: Sequence[Cue], film_end: float) -> Timeline:
    """Follow the film through the screenplay. Nothing here sees a caption."""
    speech = Speech.from_cues(cues)
    dialogue = [word for scene in scenes for word in _scene_dialogue(scene)]
    sure = sure_matches(speech, dialogue)
    matched, phrases = sum(match.length - 2 for match in sure), max(1, len(speech.words) - 2)
    if matched < MIN_CORRESPONDENCE * phrases or matched <= _CHANCE_MATCHES:
        raise Mismatch(
            f"{matched} of the subtitles' {phrases:,} three-word phrases ({matched / phrases:.1%}) follow the "
            f"screenplay's dialogue, and at least {MIN_CORRESPONDENCE:.0%}, and over {_CHANCE_MATCHES}, must. "
            "Get English subtitles of this film, or a draft nearer to the one that was filmed."
        )
    pace = measure_pace(sure, speech)
    points = _points(add_looser_matches(sure, speech, dialogue, pace), speech)
    times, positions = np.array(_path(points, pace, film_end, len(dialogue))).T
    return Timeline(min(1.0, matched / phrases), times, positions, np.array(_points(sure, speech)))


def scene_length(scene: Scene) -> int:
    return len(_scene_dialogue(scene))


def _scene_dialogue(scene: Scene) -> list[str | None]:
    words: list[str | None] = [None] * len(spoken_words(scene.heading))
    for passage in scene.passages:
        words += [None if passage.speaker is None else word for word in spoken_words(passage.text)]
    return words


def _points(matches: Sequence[Match], speech: Speech) -> list[tuple[float, float]]:
    return [(speech.times[m.said + word], m.written + word + 0.5) for m in matches for word in range(m.length)]


def _path(points: list[tuple[float, float]], pace: float, end: float, words: int) -> list[tuple[float, float]]:
    """Add the film's start and end to the matched points, and a jump wherever scenes were cut or moved."""
    speed = _TOP_SPEED * pace
    (first_time, first), (last_time, last) = points[0], points[-1]
    # One disc of two starts or stops in mid-screenplay, so the ends are not simply tied together.
    path = [(min(0.0, first_time), max(0.0, first - speed * max(0.0, first_time)))]
    for (time, position), (next_time, next_position) in pairwise(points):
        path.append((time, position))
        half = (next_time - time) / 2
        if not -SCENE_WORDS <= next_position - position <= 2 * half * speed + SCENE_WORDS:
            path += [(time + half, position + half * pace), (time + half, next_position - half * pace)]
    return [*path, points[-1], (max(end, last_time), min(words, last + speed * max(0.0, end - last_time)))]


def _time_scenes(scenes: Sequence[Scene], timeline: Timeline) -> list[TimedScene]:
    starts = np.cumsum([scene_length(scene) for scene in scenes])[:-1]
    times = np.arange(timeline.times[0], timeline.times[-1], _STEP)
    shown = np.searchsorted(starts, timeline.position(times), "right")
    matched_in = np.searchsorted(starts, timeline.sure[:, 1], "right")
    timed: list[TimedScene] = []
    for number, scene in enumerate(scenes):
        moments, matches = times[shown == number], timeline.sure[matched_in == number, 0]
        if len(moments):
            stretches = np.split(moments, np.flatnonzero(np.diff(moments) > _INTERCUT) + 1)
            best = max(stretches, key=lambda s: (((matches >= s[0]) & (matches <= s[-1])).sum(), len(s)))
            start, end = float(best[0]), float(best[-1]) + _STEP
        else:
            start = end = timed[-1].end if timed else float(timeline.times[0])
        timed.append(TimedScene(scene, start, end, len(matches)))
    return timed
