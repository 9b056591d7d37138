"""One film's rows and figures, from its clips, screenplay and subtitles."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...benchmark.dataset import Row
from ...benchmark.errors import InputError
from .alignment import Mismatch, trace
from .annotations import Clip
from .characters import Cast, names_from_twin
from .clock import Clock, estimate_clock
from .context import ContextKind, Narration
from .overlap import mean_overlap
from .screenplay import read_screenplay
from .splits import group_of
from .subtitles import read_subtitles


@dataclass(frozen=True)
class FilmJob:
    film: str
    clips: Sequence[Clip]
    screenplay: Path
    subtitles: Path
    clock: Clock | None  # as the user set it
    context: ContextKind
    tokens: int


def clip_row(film: str, clip: Clip, caption: str, contexts: list[str]) -> Row:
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


def process_film(job: FilmJob) -> dict[str, Any]:
    """`rows` and `figures`, or else the `reason` and `detail` why the film cannot be used."""
    try:
        scenes = read_screenplay(job.screenplay)
        cues = read_subtitles(job.subtitles)
    except InputError as error:
        # The manifest must not depend on where the raw folder is.
        return {"reason": "unreadable", "detail": str(error).replace(str(job.screenplay.parent.parent), "RAW", 1)}
    narration = Narration(scenes)
    if not narration.sentences:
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

    cast = Cast(scenes)
    rows: list[Row] = []
    for clip, position in zip(job.clips, timeline.position(np.mean(times, axis=1)), strict=True):
        if clip.named is None:
            continue
        place = narration.place(float(position))
        context = narration.context(place, job.context, job.tokens)
        rows.append(
            clip_row(job.film, clip, clip.named, [context.text])
            | {
                "context_position": context.offset,
                "scene_heading": scenes[narration.sentences[place].scene].heading,
                "screenplay_position": place,
                "alignment_confidence": timeline.confidence(clip.start, clip.end),
                "someone_caption": clip.someone,
                "names": names_from_twin(clip.named, clip.someone) if clip.someone else cast.names_in(clip.named),
            }
        )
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
