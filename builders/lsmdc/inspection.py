"""LSMDC-Context's part of the page that `inspect` writes: each film's alignment, and each clip's place."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.manifest import Dropped, Manifest, Row
from ...benchmark.output.axes import Axis, axis_for
from ...benchmark.output.pages import render
from ...benchmark.text.clock import clock_time
from ..inspection_parts import ContextSource, Inspection, RowNotes
from .alignment.support import DOUBTFUL
from .manifest_parts import Doubt, Film, read_details
from .rows import NOWHERE, STAR

_CLIP_TIMES = re.compile(r"_[\d.]+-[\d.]+\Z")  # the end of a clip's id

_TERMS = {
    "Correspondence": (
        "The share of the subtitles' three-word phrases that follow the screenplay's dialogue in order. True pairs "
        "have had from 5% (a much rewritten draft) to 82%. Unrelated films stay under 1%."
    ),
    "Film overlap": (
        "The mean overlap of a film's clips. Films with audio description have had from 32% to 49%. The paper keeps "
        "those from 33.3%, and films with script captions from 90%."
    ),
    "Alignment confidence": (
        "How near a clip is to dialogue that was surely matched. It is 1 at such dialogue, 0.5 half a minute from it "
        "and 0.2 two minutes from it. Most clips of a well aligned film are over 0.5, and long scenes without "
        "speech are lower. It is not a probability."
    ),
    "Joined context": (
        "Where the film jumps in the screenplay close to a clip, the clip may belong on either side. Its context then "
        "has a piece from each. The page marks the join, which the text that a model reads does not."
    ),
    "Doubtful stretch": (
        f"A part of a film in which the confidence is under {DOUBTFUL}. Its clips' places are estimates. Where no "
        "estimate is possible, the confidence is 0, and the clips have no context and no dot."
    ),
}


def inspect_films(manifest: Manifest, splits: Sequence[Split]) -> Inspection:
    films = read_details(manifest).films
    clips = _clips_by_film(splits)
    dropped = _dropped_films(manifest)
    plots = [_plot(film, clips[film.film]) for film in films]
    html = render(
        __package__, "alignment.html", plots=plots, dropped_films=dropped, has_text=bool(splits), clock_time=clock_time
    )
    return Inspection(
        group_name="Film",
        notes=partial(_notes, {film.film: film for film in films}),
        confidence_name="alignment confidence",
        terms=_TERMS,
        gallery=("Alignment", html) if films else None,
        dropped_groups=dropped,
    )


def _dropped_films(manifest: Manifest) -> list[Dropped]:
    """Those that have no row with a context, whether they were left out at once or clip by clip."""
    kept = {_film_of(row.id) for row in manifest.rows if row.config != STAR}
    films: dict[str, Dropped] = {}
    for each in manifest.dropped:
        film = _film_of(each.item)
        if each.config != STAR and film not in kept:
            first = films.get(film, replace(each, item=film, rows=0))
            films[film] = replace(first, rows=first.rows + each.rows)
    return list(films.values())


def _film_of(item: str) -> str:
    return _CLIP_TIMES.sub("", item)


def _notes(films: dict[str, Film], row: Row) -> RowNotes:
    facts = {"Time in the film": f"{clock_time(row['start'])} to {clock_time(row['end'])}"}
    if "alignment_confidence" not in row:
        return RowNotes(group=row["film"], facts=facts)
    facts["Alignment confidence"] = f"{row['alignment_confidence']:.2f}"
    film = films.get(row["film"])
    join = (film.joins or {}).get(row["id"]) if film else None
    if join:
        facts["Context"] = "joined from two places"
    elif film and film.joins is None and row["id"] in film.second_places:
        facts["Context"] = "joined from two places; build the dataset again to see where"
    return RowNotes(
        group=row["film"],
        sources=[ContextSource("Screenplay", row["scene_heading"], place=row["context_position"], join=join)],
        facts=facts,
        warnings=[
            f"The clip is in the doubtful stretch from {_times(doubt)}. {doubt.reason}"
            for doubt in (film and film.doubtful) or []
            if _holds(doubt, row)
        ],
        confidence=row["alignment_confidence"],
        may_quote_context=True,  # script captions always do, and describers often follow the script
    )


def _clips_by_film(splits: Sequence[Split]) -> dict[str, list[Row]]:
    """Each film's clips, in the order in which they are shown."""
    columns = ("id", "film", "start", "end", "screenplay_position", "alignment_confidence")
    rows = [row for split in splits if split.task.has_contexts for row in split.rows(*columns)]
    clips = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["start"]):
        clips[row["film"]].append(row)
    return clips


def _plot(film: Film, clips: Sequence[Row]) -> tuple[Film, list[Row], list[Row], Axis, Axis]:
    """With its dots, its doubtful stretches, and its axes of minutes and of sentences."""
    dots = [clip for clip in clips if clip["screenplay_position"] != NOWHERE]
    if film.alignment:
        places = zip(film.alignment.start, film.alignment.screenplay_position, strict=False)
        dots = [{"start": start, "screenplay_position": place} for start, place in places]
    doubts = [
        vars(doubt) | {"label": _times(doubt), "row": next((clip["id"] for clip in clips if _holds(doubt, clip)), None)}
        for doubt in film.doubtful or []
    ]
    minutes = [*(dot["start"] / 60 for dot in dots), *(doubt.end / 60 for doubt in film.doubtful or [])]
    return film, dots, doubts, axis_for(minutes), axis_for(dot["screenplay_position"] for dot in dots)


def _times(doubt: Doubt) -> str:
    return f"{clock_time(doubt.start)} to {clock_time(doubt.end)}"


def _holds(doubt: Doubt, row: Row) -> bool:
    middle: float = (row["start"] + row["end"]) / 2
    return doubt.start <= middle < doubt.end and row["alignment_confidence"] < DOUBTFUL
