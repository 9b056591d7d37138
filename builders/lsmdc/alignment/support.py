"""Where matched dialogue supports the alignment, and the stretches of film where it does not."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .matching import Match, Speech
from .runs import is_jump

HALF_CONFIDENCE = 30.0  # seconds from a supporting match
_DOUBTFUL_DISTANCE = 90.0  # seconds
DOUBTFUL = HALF_CONFIDENCE / (HALF_CONFIDENCE + _DOUBTFUL_DISTANCE)  # the confidence at that distance

# Any film's subtitles share a phrase with a screenplay now and then, so a match counts only in company.
_NEARBY = 60.0  # seconds
_LEAST_WEIGHT = 3.0  # of the matches nearby, in 3-grams

_LONGEST_BRIDGE = 900.0  # seconds between matches, beyond which a straight line between them says too little
_SLOWEST_BRIDGE = 0.25  # times the film's pace; any slower, and the film has scenes that the screenplay lacks
_REACH = 240.0  # seconds that a match can place clips by itself
_FEW_WORDS = 0.25  # a second: a tenth of a conversation's


@dataclass(frozen=True)
class Stretch:
    """A part of the film, in seconds, whose place in the screenplay is doubtful or, if not `is_placed`, unknown."""

    start: float
    end: float
    is_placed: bool
    reason: str


def supporting(matches: Sequence[Match], speech: Speech) -> list[Match]:
    """The matches, given in the film's order, that chance does not explain."""
    times = np.array([speech.times[match.said] for match in matches])
    totals = np.cumsum([0, *(match.weight for match in matches)])
    nearby = totals[np.searchsorted(times, times + _NEARBY, "right")] - totals[np.searchsorted(times, times - _NEARBY)]
    return [match for match, weight in zip(matches, nearby.round(6), strict=True) if weight >= _LEAST_WEIGHT]


def find_stretches(
    points: Sequence[tuple[float, float]], speech: Speech, pace: float, last: tuple[float, float]
) -> list[Stretch]:
    """The stretches far from all `points`: supporting words' times and positions. `last` ends film and screenplay."""
    stretches = []
    for number, (before, after) in enumerate(pairwise([(0.0, 0.0), *points, last])):
        # The film's start and end bound a gap, but they are no matches, and lend it no confidence.
        is_first = number == 0
        is_last = number == len(points)
        start = before[0] if is_first else before[0] + _DOUBTFUL_DISTANCE
        end = after[0] if is_last else after[0] - _DOUBTFUL_DISTANCE
        if start >= end:
            continue
        cause = _cause(speech, start, end)
        estimated = f"{cause} Places are estimated from the matches around it."
        lost_start = start if is_first else before[0] + _REACH
        lost_end = end if is_last else after[0] - _REACH
        if lost_start >= lost_end or _is_bridged(after[1] - before[1], after[0] - before[0], pace):
            stretches.append(Stretch(start, end, True, estimated))
            continue
        stretches += [
            Stretch(start, lost_start, True, estimated),
            Stretch(lost_start, lost_end, False, f"{cause} No match is near enough to give a place."),
            Stretch(lost_end, end, True, estimated),
        ]
    return [stretch for stretch in stretches if stretch.start < stretch.end]


def share_within(stretches: Sequence[Stretch], speech: Speech) -> float:
    """The share of the subtitles' words that are said within the stretches."""
    spans = [np.searchsorted(speech.times, [stretch.start, stretch.end]) for stretch in stretches]
    return sum(int(last - first) for first, last in spans) / len(speech.words)


def _is_bridged(advance: float, seconds: float, pace: float) -> bool:
    """Whether the screenplay between two matches could fill the time between them."""
    is_too_short = advance < _SLOWEST_BRIDGE * pace * seconds
    return seconds <= _LONGEST_BRIDGE and not is_too_short and not is_jump(advance, seconds, pace)


def _cause(speech: Speech, start: float, end: float) -> str:
    if start > speech.times[-1]:
        return "The subtitles have ended."
    first, last = np.searchsorted(speech.times, [start, end])
    if last - first < _FEW_WORDS * (end - start):
        return "The subtitles have little or no dialogue here."
    return "What is said here is not at this place in the screenplay."
