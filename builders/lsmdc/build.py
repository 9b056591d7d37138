"""Raw folder to LSMDC-Context: which films go into which config, and why the others don't."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Unpack, get_args

import msgspec

from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath
from ...benchmark.output.progress import progress_bar
from ..base import Build, Builder, Config
from ..pipeline import BuildOptions, run_pipeline
from .alignment.clock import Clock
from .annotations import Clip
from .context import ContextKind
from .fetch import fetch_listed
from .film import process_film
from .inspection import inspect_films
from .manifest_parts import Details, Film, SomeClips, read_parts, replay_facts
from .replay import replay_films
from .report import card_sections, log_outcome, summary
from .rows import AD, RULES_VERSION, SCRIPT, STAR, Films
from .splits import is_upstream, split_of

_PLOTTED_CLIPS = 150


@dataclass(frozen=True)
class FilmOptions:
    min_overlap: float = 0.333
    min_script_overlap: float = 0.9
    context: ContextKind = "window"
    clocks: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (0 <= self.min_overlap <= 1 and 0 <= self.min_script_overlap <= 1):
            raise InputError("An overlap is a share from 0 to 1. For 33.3%, give 0.333.")
        if self.context not in get_args(ContextKind):
            raise InputError(f"There is no context {self.context!r}. Choose window or scene.")


def build_lsmdc_context(
    raw: StrPath,
    out: StrPath,
    *,
    min_overlap: float = 0.333,
    min_script_overlap: float = 0.9,
    context: ContextKind = "window",
    clocks: Mapping[str, tuple[float, float]] | None = None,
    **options: Unpack[BuildOptions],
) -> Path:
    """Build the dataset folder `out` from the raw folder, and return its path.

    A film is kept if its mean caption/context overlap reaches `min_overlap` (audio description) or
    `min_script_overlap` (script captions). `clocks` sets the subtitles' (scale, offset in seconds) by film id.
    """
    choices = FilmOptions(float(min_overlap), float(min_script_overlap), context, clocks or {})
    return run_pipeline(BUILDER, raw, out, **vars(choices), **options)


def _read(build: Build, choices: FilmOptions) -> list[Config]:
    films = Films(build)
    clocks = {film: Clock(*map(float, clock)) for film, clock in sorted(choices.clocks.items())}
    if unknown := sorted(clocks.keys() - films.clips.keys()):
        raise InputError(f"A clock is set for {first_few(unknown)}, but the films are {first_few(films.clips)}.")
    has_star = any(clip.someone for clips in films.clips.values() for clip in clips)
    aligned = []
    for film, clips in progress_bar(films.clips.items(), "Films", unit="film"):
        if about := _add_to_context(films, film, choices, clocks.get(film)):
            aligned.append(about)
        if has_star:
            _add_to_star(films, film, clips)
    configs = films.configs()
    log_outcome(build, aligned, configs)
    if not configs:
        dropped = build.dropped[0]
        raise InputError(f"No film could be used, so nothing was built. {dropped.item}: {dropped.detail}")
    build.options = vars(choices) | {"clocks": clocks}
    build.details = Details(aligned, RULES_VERSION)
    return configs


def _add_to_context(films: Films, film: str, choices: FilmOptions, clock: Clock | None) -> Film | None:
    """Returns the film's figures, if it could be aligned."""
    config = SCRIPT if film.startswith("0") else AD
    clips = films.clips[film]
    screenplay = films.raw.screenplay(film)
    subtitles = films.raw.subtitles(film)
    drop = partial(films.drop, film, config, len(clips))
    if not any(clip.named or clip.someone for clip in clips):
        return drop("no captions", "The annotation files give no sentences for this film.")
    if not any(clip.named for clip in clips):
        return drop("no named captions", "Its captions say SOMEONE. Add LSMDC's files with character names.")
    if screenplay is None and is_upstream(film):
        advice = f"Run `ctxcap fetch scripts` on the raw folder, or save the screenplay as scripts/{film}.txt."
        return drop("no screenplay", advice)
    if screenplay is None:
        advice = f"If you have one, save it as scripts/{film}.txt or .html."
        return drop("no screenplay", f"The paper's list has none for this film. {advice}")
    if subtitles is None:
        advice = "Take English subtitles from the disc or a site such as opensubtitles.org"
        return drop("no subtitles", f"{advice}; save them as subtitles/{film}.srt or .vtt.")

    hashes = films.build.record(screenplay, subtitles)
    key = [RULES_VERSION, film, hashes, [astuple(clip) for clip in clips], repr(clock), choices.context]
    work = partial(process_film, film, config, clips, screenplay, subtitles, clock, choices.context)
    step = films.build.work.step(key, work)
    result = step()
    if "reason" in result:
        return drop(result["reason"], result["detail"])

    films.screenplays[film] = result["screenplay"]
    overlap = result["figures"]["overlap"]
    needed = choices.min_overlap if config == AD else choices.min_script_overlap
    fields = {"film": film, "config": config, "split": split_of(film), "kept": overlap >= needed}
    fields |= {"screenplay": films.raw.name(screenplay), "url": films.raw.addresses().get(hashes[0])}
    about = msgspec.convert(fields | result["figures"], Film)
    if not about.kept:
        option = "--min-overlap" if config == AD else "--min-script-overlap"
        drop("low overlap", f"Mean caption/context overlap is {overlap:.2%}; {option} asks {needed:.2%}.")
        # It will have no rows, and its alignment is the first thing to look at.
        placed = [row for row in result["rows"] if row["contexts"]]
        some = placed[:: 1 + len(placed) // _PLOTTED_CLIPS]
        alignment = SomeClips([row["start"] for row in some], [row["screenplay_position"] for row in some])
        return replace(about, alignment=alignment)
    films.kept[config][film] = lambda: step()["rows"]
    for clip in clips:
        if clip.named is None:
            films.drop(clip.id, config, 1, "no named captions", "No file has this clip with character names.")
    return about


def _add_to_star(films: Films, film: str, clips: list[Clip]) -> None:
    lacking = [clip.id for clip in clips if clip.someone is None]
    detail = "No file gives a sentence with SOMEONE for names. Add LSMDC's _someone files."
    if len(lacking) == len(clips):
        films.drop(film, STAR, len(clips), "no SOMEONE captions", detail)
        return
    films.keep_star(film, clips)
    for clip_id in lacking:
        films.drop(clip_id, STAR, 1, "no SOMEONE captions", detail)


def _without_leaking_films(details: Details, configs: Sequence[Config]) -> Details:
    kept = {row["film"] for config in configs if config.task.has_contexts for row in config.rows()}
    return replace(details, films=[replace(film, kept=film.film in kept) for film in details.films])


BUILDER = Builder(
    name="lsmdc-context",
    read=_read,
    options=FilmOptions,
    describe=_without_leaking_films,
    replay=replay_films,
    facts=replay_facts,
    parts=read_parts,
    sources=("scripts",),
    fetch=fetch_listed,
    preparation="Put LSMDC's annotation files in `RAW/annotations` first. Subtitles are not needed.",
    summary=summary,
    card_sections=card_sections,
    inspection=inspect_films,
)
