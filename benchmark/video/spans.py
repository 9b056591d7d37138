"""Timed spans of a video, and the times within one at which frames are taken."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .errors import VideoError

FRAME_LIMIT = 10_000  # from one span: nearly three hours at 1 fps
SLACK = 1e-3  # seconds: Matroska rounds times to this


@dataclass(frozen=True)
class Span:
    """Seconds as a player's clock shows them. None stands for the picture's own start or end."""

    start: float | None = None
    end: float | None = None
    frame_numbers: tuple[int, ...] = ()  # in a tar of frames: those that fill the span, in equal parts

    def __post_init__(self) -> None:
        # Equal spans must hash alike, whether they came as ints or NumPy's floats. NumPy gives a null as NaN.
        for name in ("start", "end"):
            seconds = getattr(self, name)
            is_null = seconds is None or math.isnan(seconds)
            object.__setattr__(self, name, None if is_null else float(seconds))

    @classmethod
    def of_row(cls, row: Mapping[str, Any]) -> "Span":
        """Not from `start` and `end`, which a task may have on another clock, such as the whole film's."""
        numbers = row.get("video_frame_numbers")
        return cls(row.get("video_start"), row.get("video_end"), () if numbers is None else tuple(map(int, numbers)))

    def __str__(self) -> str:
        start = "the start" if self.start is None else f"{self.start:g} s"
        end = "the end" if self.end is None else f"{self.end:g} s"
        return f"from {start} to {end}"

    def within(self, duration: float, first: float = 0) -> tuple[float, float]:
        """The start and end, cut to a picture that is shown from `first` to `duration`."""
        start = first if self.start is None else max(self.start, first)
        end = duration if self.end is None else min(self.end, duration)
        return start, end


WHOLE = Span()


def frame_count(duration: float, fps: float) -> int:
    return max(1, math.ceil((duration - 2 * SLACK) * fps))


def frame_times(
    span: Span, duration: float, name: str, *, fps: float, count: int | None, first: float = 0
) -> list[float]:
    """Every 1/`fps` s from the span's start, or the middles of `count` equal parts. `name` is the video's."""
    if span.start is not None and span.end is not None and span.end < span.start:
        raise VideoError("bad span", f"The span {span} of {name} ends before it starts. Correct its times.")
    start, end = span.within(duration, first)
    if start >= duration or end < start:
        raise VideoError(
            "outside the video",
            f"The span {span} lies outside {name}, whose picture runs from {first:.1f} to {duration:.1f} s. "
            "Check that the times are seconds within this file.",
        )
    total = count or frame_count(end - start, fps)
    if total > FRAME_LIMIT:
        raise VideoError("too long", f"{name} would give {total:,} frames; the limit is {FRAME_LIMIT:,}. Cut it.")
    if count:
        return [start + (number + 0.5) * (end - start) / count for number in range(count)]
    return [start + number / fps for number in range(total)]
