"""A film's time against its screenplay: the place for any moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ....benchmark.errors import InputError
from ..screenplay.scenes import Scene
from .matching import Match, Speech, add_looser_matches, measure_pace, spoken_words, sure_matches
from .runs import TOP_SPEED, find_route, is_jump
from .subtitles import Cue
from .support import HALF_CONFIDENCE, Stretch, find_stretches, share_within, supporting

# Of the subtitles' word 3-grams. Unrelated films stay under 1%, and a much rewritten draft reaches 5%.
MIN_CORRESPONDENCE = 0.02
_LOW_CORRESPONDENCE = 0.1  # below this, the shared lines could be those that a remake kept
_MUCH_UNSUPPORTED = 0.25  # of the subtitles' words
_CHANCE_MATCHES = 5  # 3-grams that a short subtitle file may share with any screenplay

_INSERT_MARGIN = 20.0  # seconds that an insert lasts before its first line and after its last

Point = tuple[float, float]  # a time, and a position in the screenplay
Points = NDArray[np.float64]  # one in each row


class Mismatch(InputError):
    """The screenplay and the subtitles are not of the same film."""


@dataclass(frozen=True)
class Timeline:
    """A path through the screenplay, straight between its points. A position counts words, dialogue included."""

    correspondence: float
    path: Points
    inserts: list[Points]  # paths that replace it for their time
    sure: Points  # each surely matched word
    supported: NDArray[np.float64]  # the times of the matches that count
    stretches: list[Stretch]  # in order
    unsupported: float  # the share of the subtitles' words that are said in doubtful stretches

    @property
    def weakness(self) -> str | None:
        """A sentence on how little the two files share, if a remake could share as much."""
        if self.correspondence < _LOW_CORRESPONDENCE:
            return f"Only {self.correspondence:.1%} of the subtitles' phrases are in the screenplay."
        if self.unsupported > _MUCH_UNSUPPORTED:
            return f"{self.unsupported:.0%} of the subtitles' words are far from any line that the screenplay has."
        return None

    def confidence(self, start: float, end: float) -> float:
        """1 at a match, and 0 where the place is unknown."""
        if any(not stretch.is_placed and stretch.start <= start <= end <= stretch.end for stretch in self.stretches):
            return 0.0
        after = int(np.searchsorted(self.supported, start))
        distance = min(max(start - time, time - end, 0) for time in self.supported[max(0, after - 1) : after + 1])
        return round(float(HALF_CONFIDENCE / (HALF_CONFIDENCE + distance)), 3)

    def position(self, times: NDArray[np.float64]) -> NDArray[np.float64]:
        positions = np.interp(times, *self.path.T)
        for insert in self.inserts:
            during = (times >= insert[0, 0]) & (times <= insert[-1, 0])
            positions[during] = np.interp(times[during], *insert.T)
        # Rounded, so that a last digit that differs between processors cannot pick another sentence.
        return np.round(positions, 3)


def trace(scenes: Sequence[Scene], cues: Sequence[Cue], film_end: float) -> Timeline:
    """Follow the film through the screenplay. Nothing here sees a caption."""
    speech = Speech.from_cues(cues)
    dialogue = [word for scene in scenes for word in scene_dialogue(scene)]
    chain = sure_matches(speech, dialogue)
    correspondence = _correspondence(chain, speech)
    pace = measure_pace(chain, speech)
    told, inserts = find_route(chain, speech, pace)
    sure = sorted([*told, *(match for insert in inserts for match in insert)])
    supported = _points(supporting(sure, speech), speech)
    if not supported:
        raise Mismatch("they share only scattered phrases. Get English subtitles of this film, or a later draft.")

    story = _points(add_looser_matches(told, speech, dialogue, pace), speech)
    sure_points = np.array(_points(sure, speech))
    stretches = find_stretches(supported, speech, pace, (film_end, len(dialogue)))
    return Timeline(
        correspondence,
        path=np.array(_path(story, pace, film_end, len(dialogue))),
        inserts=[_insert_path(_points(insert, speech), sure_points[:, 0], pace) for insert in inserts],
        sure=sure_points,
        supported=np.array(supported)[:, 0],
        stretches=stretches,
        unsupported=share_within(stretches, speech),
    )


def _correspondence(chain: Sequence[Match], speech: Speech) -> float:
    matched = sum(match.length - 2 for match in chain)
    phrases = max(1, len(speech.words) - 2)
    if matched < MIN_CORRESPONDENCE * phrases or matched <= _CHANCE_MATCHES:
        raise Mismatch(
            f"{matched} of the subtitles' {phrases:,} three-word phrases ({matched / phrases:.1%}) follow the "
            f"screenplay's dialogue, and at least {MIN_CORRESPONDENCE:.0%}, and over {_CHANCE_MATCHES}, must. "
            "They may be of another film with the same title. Get English subtitles of this film, or a draft nearer "
            "to the one that was filmed."
        )
    return min(1.0, matched / phrases)


def scene_dialogue(scene: Scene) -> list[str | None]:
    words: list[str | None] = [None] * len(spoken_words(scene.heading))
    for passage in scene.passages:
        words += [None if passage.speaker is None else word for word in spoken_words(passage.text)]
    return words


def _points(matches: Sequence[Match], speech: Speech) -> list[Point]:
    return [(speech.times[m.said + word], m.written + word + 0.5) for m in matches for word in range(m.length)]


def _path(points: list[Point], pace: float, end: float, words: int) -> list[Point]:
    """Add the film's start and end to the matched points, and a jump wherever scenes were cut or moved."""
    speed = TOP_SPEED * pace
    first_time, first = points[0]
    last_time, last = points[-1]
    # One disc of two starts or stops in mid-screenplay, so the ends are not simply tied together.
    path = [(min(0.0, first_time), max(0.0, first - speed * max(0.0, first_time)))]
    for (time, position), (next_time, next_position) in pairwise(points):
        path.append((time, position))
        if is_jump(next_position - position, next_time - time, pace):
            half = (next_time - time) / 2
            path += [(time + half, position + half * pace), (time + half, next_position - half * pace)]
    return [*path, points[-1], (max(end, last_time), min(words, last + speed * max(0.0, end - last_time)))]


def _insert_path(points: list[Point], sure_times: NDArray[np.float64], pace: float) -> Points:
    """An insert's points with a margin, which reaches at most halfway to the next match."""
    start, first = points[0]
    end, last = points[-1]
    lead = min(_INSERT_MARGIN, (start - sure_times[sure_times < start].max(initial=-np.inf)) / 2)
    tail = min(_INSERT_MARGIN, (sure_times[sure_times > end].min(initial=np.inf) - end) / 2)
    return np.array([(start - lead, first - lead * pace), *points, (end + tail, last + tail * pace)])
