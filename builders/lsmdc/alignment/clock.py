"""The subtitles' frame rate and offset against LSMDC's clock, found from clip times alone.

Audio description is spoken in the gaps between dialogue. On the right clock, clips and subtitles therefore avoid
each other, which shows as one sharp trough in their cross-correlation.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ....benchmark.errors import InputError
from .subtitles import LONGEST_FILM, Cue

_FRAME_RATES = (24000 / 1001, 24.0, 25.0)
_SCALES = sorted({a / b for a in _FRAME_RATES for b in _FRAME_RATES})
_STEPS_PER_SECOND = 5
_TREND_SECONDS = 30  # talkative and quiet parts of a film match at any nearby offset, so they are levelled out
_USUAL_OFFSET = 120  # seconds

# In standard deviations of the cross-correlation. Another film's subtitles reach about 4.5 by chance.
_MIN_FIT = 5.0
_UNUSUAL_OFFSET_PENALTY = 1.5
_WORTH_CHANGING = 1.0


@dataclass(frozen=True)
class Clock:
    """LSMDC time = subtitle time x `scale` + `offset` seconds."""

    scale: float = 1.0
    offset: float = 0.0

    def __post_init__(self) -> None:
        if not (0.5 <= self.scale <= 2 and abs(self.offset) <= LONGEST_FILM):
            raise InputError(
                f"Scale {self.scale} with offset {self.offset} is no subtitle clock. Give a ratio of frame rates "
                "from 0.5 to 2, such as 25/23.976, and an offset in seconds of at most six hours."
            )

    def apply(self, cues: Sequence[Cue]) -> list[Cue]:
        return [Cue(cue.start * self.scale + self.offset, cue.end * self.scale + self.offset, cue.text) for cue in cues]


def estimate_clock(cues: Sequence[Cue], clip_times: Sequence[tuple[float, float]]) -> Clock | None:
    """The clock on which the subtitles fall between the clips, or None if none clearly does."""
    clips = _activity(clip_times)
    best = Clock()
    best_fit = -math.inf
    unchanged_fit = 0.0
    strongest_overlap = 0.0
    for scale in _SCALES:
        offsets, avoidance = _avoidance(clips, _activity([(cue.start * scale, cue.end * scale) for cue in cues]))
        fit = avoidance - _UNUSUAL_OFFSET_PENALTY * (np.abs(offsets) > _USUAL_OFFSET)
        strongest_overlap = max(strongest_overlap, -float(avoidance.min()))
        if scale == 1:
            unchanged_fit = float(fit[0])
        if fit.max() > best_fit and abs(offset := float(offsets[fit.argmax()])) <= LONGEST_FILM:
            best = Clock(round(scale, 6), offset)
            best_fit = float(fit.max())
    # Clips cut to a script's sentences may coincide with dialogue instead; troughs beside that peak mean nothing.
    if best_fit < max(_MIN_FIT, strongest_overlap):
        return None
    return best if best_fit - unchanged_fit >= _WORTH_CHANGING else Clock()


def drift(cues: Sequence[Cue], clip_times: Sequence[tuple[float, float]]) -> float:
    """The seconds by which the clocks of the film's halves differ; 0 unless both are clear."""
    half = len(clip_times) // 2
    if not half:
        return 0.0
    first = estimate_clock(cues, clip_times[:half])
    second = estimate_clock(cues, clip_times[half:])
    if first is None or second is None:
        return 0.0
    middle = clip_times[half][0]
    return (second.scale - first.scale) * middle + second.offset - first.offset


def _activity(intervals: Sequence[tuple[float, float]]) -> NDArray[np.float64]:
    """1 inside the intervals and 0 outside, less the local mean."""
    window = _TREND_SECONDS * _STEPS_PER_SECOND + 1
    signal = np.zeros(round(max(end for _, end in intervals) * _STEPS_PER_SECOND) + window)
    for start, end in intervals:
        signal[round(start * _STEPS_PER_SECOND) : round(end * _STEPS_PER_SECOND)] = 1
    return signal - np.convolve(signal, np.ones(window), "same") / window


def _avoidance(
    clips: NDArray[np.float64], speech: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Every offset in seconds, zero first, and how strongly clips and speech avoid each other at it."""
    size = 1 << (len(clips) + len(speech)).bit_length()

    def correlate(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.fft.irfft(np.fft.rfft(a, size) * np.fft.rfft(b, size).conj(), size)

    overlap = correlate(clips**2, speech**2)
    enough = overlap > max(0.1 * overlap.max(), 1.0)
    avoidance = np.zeros(size)
    if enough.sum() > 1:
        values = -correlate(clips, speech)[enough] / np.sqrt(overlap[enough])
        # Rounded, so that a last digit that differs between processors cannot pick another offset.
        avoidance[enough] = np.round(values / max(values.std(), 1e-9), 6)
    steps = np.arange(size)
    return np.where(steps < len(clips), steps, steps - size) / _STEPS_PER_SECOND, avoidance
