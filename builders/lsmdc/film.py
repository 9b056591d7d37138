"""One film's rows and figures, from its clips, screenplay and subtitles."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from ...benchmark.errors import InputError
from ..inspection_parts import word_overlap
from .alignment.clock import Clock, drift, estimate_clock
from .alignment.subtitles import read_subtitles
from .alignment.support import DOUBTFUL, Stretch
from .alignment.timeline import Mismatch, Timeline, trace
from .annotations import Clip
from .context import ContextKind
from .rows import AD, CONTEXT_TOKENS, NOWHERE, Placement, RowMaker
from .screenplay.scenes import read_screenplay

_NEAR_JUMP = 20.0  # seconds; a clip this close to a jump in the screenplay could be on either side of it
_ENOUGH_CLIPS = 200  # of audio description, for the clip times to show the right subtitles' clock
_LARGE_DRIFT = 30.0  # seconds


def process_film(
    film: str,
    config: str,
    clips: Sequence[Clip],
    screenplay: Path,
    subtitles: Path,
    given: Clock | None,
    kind: ContextKind,
) -> dict[str, Any]:
    """`rows`, `figures` and the `screenplay`'s key, or else the `reason` and `detail` why it cannot be used."""
    try:
        scenes = read_screenplay(screenplay)
        cues = read_subtitles(subtitles)
    except InputError as error:
        # The manifest must not depend on where the raw folder is.
        return {"reason": "unreadable", "detail": str(error).replace(str(screenplay.parent.parent), "RAW", 1)}
    maker = RowMaker(film, scenes, kind, CONTEXT_TOKENS[config])
    if not maker.narration.sentences:
        return {"reason": "unreadable", "detail": f"{screenplay.name} has dialogue only. Get a real screenplay."}

    times = [(clip.start, clip.end) for clip in clips]
    estimate = None if given else estimate_clock(cues, times)
    clock = given or estimate or Clock()
    cues = clock.apply(cues)
    film_end = max(end for _, end in times)
    try:
        timeline = trace(scenes, cues, max(film_end, cues[-1].end))
    except Mismatch as error:
        return {"reason": "mismatch", "detail": f"Screenplay and subtitles don't correspond: {error}"}

    placed = [(clip, _placement(clip, timeline, maker)) for clip in clips if clip.named is not None]
    rows = [maker.row(clip, placement) for clip, placement in placed]
    # The paper's caption/context overlap, as we read it. A caption without a content word does not count.
    overlaps = [share for row in rows if (share := word_overlap([row["caption"]], row["contexts"])[1]) is not None]
    shows_clock = config == AD and len(clips) >= _ENOUGH_CLIPS
    clock_source = "given" if given else "estimated" if estimate else "unclear"
    figures = {
        "clips": len(rows),
        "scenes": len(scenes),
        "correspondence": round(timeline.correspondence, 4),
        "clock": clock_source,
        "scale": clock.scale,
        "offset": clock.offset,
        "subtitles_end": round(cues[-1].end),
        "clips_end": round(film_end),
        "overlap": fmean(overlaps or [0]),
        "warning": _warning(timeline.weakness, clock_source, drift(cues, times), shows_clock=shows_clock),
        "doubtful": _doubtful(timeline.stretches, placed),
        "without_context": sum(placement.place == NOWHERE for _, placement in placed),
        "second_places": {clip.id: at.second_place for clip, at in placed if at.second_place is not None},
        "joins": maker.joins({clip.id: at for clip, at in placed}),
    }
    return {"rows": rows, "figures": figures, "screenplay": maker.screenplay_key}


def _placement(clip: Clip, timeline: Timeline, maker: RowMaker) -> Placement:
    confidence = timeline.confidence(clip.start, clip.end)
    if confidence == 0:
        return Placement(NOWHERE, confidence, is_doubtful=True)
    times = (clip.start + clip.end) / 2 + np.array([0, -_NEAR_JUMP, _NEAR_JUMP])
    place, *nearby = (maker.narration.place(float(position)) for position in timeline.position(times))
    second_place = maker.narration.far_place(place, nearby, maker.tokens) if maker.kind == "window" else None
    return Placement(place, confidence, confidence < DOUBTFUL, second_place)


def _doubtful(stretches: Sequence[Stretch], placed: Sequence[tuple[Clip, Placement]]) -> list[dict[str, Any]]:
    """The stretches that have clips, for the manifest."""
    middles = [(clip.start + clip.end) / 2 for clip, placement in placed if placement.is_doubtful]
    listed = []
    for stretch in stretches:
        if clips := sum(stretch.start <= middle < stretch.end for middle in middles):
            times = {"start": round(stretch.start, 1), "end": round(stretch.end, 1)}
            listed.append(times | {"clips": clips, "has_context": stretch.is_placed, "reason": stretch.reason})
    return listed


def _warning(weakness: str | None, clock_source: str, seconds_of_drift: float, *, shows_clock: bool) -> str | None:
    """A remake shares lines with the screenplay, but its dialogue does not fall between this film's clips."""
    if abs(seconds_of_drift) > _LARGE_DRIFT:
        return (
            f"The subtitles slip by {abs(seconds_of_drift):.0f} s against the clips between the film's halves. They "
            "may be of another cut, or of two discs. Get subtitles of the release that LSMDC used."
        )
    if clock_source == "unclear" and shows_clock:
        return (
            "The subtitles do not fall between the clips on any clock, as this film's own would. They may be of a "
            "remake, of another film with the same title or of another cut. Check them."
        )
    if weakness is None:
        return None
    if clock_source == "estimated":
        return f"{weakness} They fit the clips, so the screenplay may be an early draft or of a remake. Check it."
    return f"{weakness} Either may be of a remake or another film with the same title. Check both."
