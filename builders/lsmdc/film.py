"""One film's rows and figures, from its clips, screenplay and subtitles."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...benchmark.dataset.manifest import Row
from ...benchmark.errors import InputError
from .alignment.clock import Clock, estimate_clock
from .alignment.subtitles import read_subtitles
from .alignment.timeline import Mismatch, trace
from .annotations import Clip
from .context import Context, ContextKind, Narration
from .overlap import mean_overlap
from .screenplay.characters import Cast, names_from_twin
from .screenplay.scenes import Scene, read_screenplay
from .splits import group_of


@dataclass(frozen=True)
class FilmJob:
    film: str
    clips: Sequence[Clip]
    screenplay: Path
    subtitles: Path
    clock: Clock | None  # as the user set it
    context: ContextKind
    tokens: int


def _clip_row(film: str, clip: Clip, caption: str, contexts: list[str]) -> Row:
    return {
        "id": clip.id,
        "caption": caption,
        "contexts": contexts,
        "group": group_of(film),
        "film": film,
        "start": clip.start,
        "end": clip.end,
        "video_url": None,
        "video_path": f"clips/{film}/{clip.id}.avi",
    }


def star_rows(film: str, clips: Sequence[Clip]) -> list[Row]:
    return [_clip_row(film, clip, clip.someone, []) for clip in clips if clip.someone]


class RowMaker:
    """A film's rows, once the clips' places in its screenplay are known."""

    def __init__(self, film: str, scenes: Sequence[Scene], kind: ContextKind, tokens: int) -> None:
        self._film, self._scenes, self._kind, self._tokens = film, scenes, kind, tokens
        self.narration, self._cast = Narration(scenes), Cast(scenes)

    def context(self, place: int) -> Context:
        return self.narration.context(place, self._kind, self._tokens)

    def row(self, clip: Clip, caption: str, place: int, confidence: float) -> Row:
        context = self.context(place)
        return _clip_row(self._film, clip, caption, [context.text]) | {
            "context_position": context.offset,
            "scene_heading": self._scenes[self.narration.sentences[place].scene].heading,
            "screenplay_position": place,
            "alignment_confidence": confidence,
            "someone_caption": clip.someone,
            "names": names_from_twin(caption, clip.someone) if clip.someone else self._cast.names_in(caption),
        }


def process_film(job: FilmJob) -> dict[str, Any]:
    """`rows` and `figures`, or else the `reason` and `detail` why the film cannot be used."""
    try:
        scenes = read_screenplay(job.screenplay)
        cues = read_subtitles(job.subtitles)
    except InputError as error:
        # The manifest must not depend on where the raw folder is.
        return {"reason": "unreadable", "detail": str(error).replace(str(job.screenplay.parent.parent), "RAW", 1)}
    maker = RowMaker(job.film, scenes, job.context, job.tokens)
    if not maker.narration.sentences:
        return {"reason": "unreadable", "detail": f"{job.screenplay.name} has dialogue only. Get a real screenplay."}

    times = [(clip.start, clip.end) for clip in job.clips]
    estimate = None if job.clock else estimate_clock(cues, times)
    clock = job.clock or estimate or Clock()
    cues = clock.apply(cues)
    film_end = max(end for _, end in times)
    try:
        timeline = trace(scenes, cues, max(film_end, cues[-1].end))
    except Mismatch as error:
        return {"reason": "mismatch", "detail": f"Screenplay and subtitles don't correspond: {error}"}

    rows = [
        maker.row(clip, clip.named, maker.narration.place(float(position)), timeline.confidence(clip.start, clip.end))
        for clip, position in zip(job.clips, timeline.position(np.mean(times, axis=1)), strict=True)
        if clip.named is not None
    ]
    figures = {
        "clips": len(rows),
        "scenes": len(scenes),
        "correspondence": round(timeline.correspondence, 4),
        "clock": "given" if job.clock else "estimated" if estimate else "unclear",
        "scale": clock.scale,
        "offset": clock.offset,
        "subtitles_end": round(cues[-1].end),
        "clips_end": round(film_end),
        "overlap": mean_overlap((row["caption"], row["contexts"][0]) for row in rows),
    }
    return {"rows": rows, "figures": figures}
