"""Raw folder to LSMDC-Context: which films go into which config, and why the others don't."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Unpack, get_args

import msgspec
from tqdm import tqdm

from ...benchmark.dataset.manifest import Dropped
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath
from ..base import Build, Builder, Config
from ..pipeline import BuildOptions, run_pipeline
from ..workspace import read_step
from .alignment.clock import Clock
from .annotations import Clip, read_films
from .context import ContextKind
from .fetch import fetch_listed
from .film import FilmJob, process_film
from .inspection import inspect_films
from .manifest_parts import Details, Film, SomeClips, read_parts, replay_facts
from .raw import RawFolder, how_to_get_screenplay, how_to_get_subtitles
from .replay import replay_films
from .report import card_sections, log_outcome, summary
from .rows import AD, CONTEXT_TOKENS, RULES_VERSION, SCRIPT, STAR, KeptFilms, film_configs, star_rows
from .splits import split_of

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
    return run_pipeline(BUILDER, raw, out, choices, **options)


class _Reader:
    def __init__(self, build: Build, choices: FilmOptions) -> None:
        self.build = build
        self.choices = choices
        self.raw = RawFolder(build.raw)
        self.clocks = {film: Clock(*map(float, clock)) for film, clock in sorted(choices.clocks.items())}
        self.screenplays: dict[str, str] = {}
        self.aligned: list[Film] = []
        self.kept: KeptFilms = {AD: {}, SCRIPT: {}, STAR: {}}

    def configs(self) -> list[Config]:
        films = self._read_annotations()
        has_star = any(clip.someone for clips in films.values() for clip in clips)
        for film, clips in tqdm(films.items(), "Films", unit="film", disable=None, leave=False):
            self._add_to_context(film, clips)
            if has_star:
                self._add_to_star(film, clips)
        configs = film_configs(self.kept, self.build, self.screenplays)
        log_outcome(self.build, self.aligned, configs)
        if not configs:
            dropped = self.build.dropped[0]
            raise InputError(f"No film could be used, so nothing was built. {dropped.item}: {dropped.detail}")
        self.build.options = vars(self.choices) | {"clocks": self.clocks}
        self.build.details = Details(self.aligned, RULES_VERSION)
        return configs

    def _read_annotations(self) -> dict[str, list[Clip]]:
        paths = self.raw.annotation_files()
        films = read_films(paths)
        if not films:
            raise InputError(f"{first_few(paths)}: no clips. A line should begin with a clip id, as in LSMDC's files.")
        if unknown := sorted(self.clocks.keys() - films.keys()):
            raise InputError(f"A clock is set for {first_few(unknown)}, but the films are {first_few(films)}.")
        for path in paths:
            self.build.record(path)
        return films

    def _add_to_context(self, film: str, clips: list[Clip]) -> None:
        config = SCRIPT if film.startswith("0") else AD
        screenplay = self.raw.screenplay(film)
        subtitles = self.raw.subtitles(film)
        drop = partial(self._drop, film, config, len(clips))
        if not any(clip.named or clip.someone for clip in clips):
            return drop("no captions", "The annotation files give no sentences for this film.")
        if not any(clip.named for clip in clips):
            return drop("no named captions", "Its captions say SOMEONE. Add LSMDC's files with character names.")
        if screenplay is None:
            return drop("no screenplay", how_to_get_screenplay(film))
        if subtitles is None:
            return drop("no subtitles", how_to_get_subtitles(film))

        job = FilmJob(
            film,
            clips,
            screenplay=screenplay,
            subtitles=subtitles,
            clock=self.clocks.get(film),
            context=self.choices.context,
            tokens=CONTEXT_TOKENS[config],
            is_described=config == AD,
        )
        hashes = [self.build.record(path) for path in (screenplay, subtitles)]
        key = [RULES_VERSION, film, hashes, [astuple(clip) for clip in clips], repr(job.clock), job.context, job.tokens]
        step = self.build.work.step(key, partial(process_film, job))
        result = read_step(step)
        if "reason" in result:
            return drop(result["reason"], result["detail"])

        self.screenplays[film] = result["screenplay"]
        overlap = result["figures"]["overlap"]
        needed = self.choices.min_overlap if config == AD else self.choices.min_script_overlap
        fields = {"film": film, "config": config, "split": split_of(film), "kept": overlap >= needed}
        fields |= {"screenplay": self.raw.name(screenplay), "url": self.raw.addresses().get(hashes[0])}
        about = msgspec.convert(fields | result["figures"], Film)
        if not about.kept:
            # It will have no rows, and its alignment is the first thing to look at.
            placed = [row for row in result["rows"] if row["contexts"]]
            some = placed[:: 1 + len(placed) // _PLOTTED_CLIPS]
            alignment = SomeClips([row["start"] for row in some], [row["screenplay_position"] for row in some])
            self.aligned.append(replace(about, alignment=alignment))
            option = "--min-overlap" if config == AD else "--min-script-overlap"
            return drop("low overlap", f"Mean caption/context overlap is {overlap:.2%}; {option} asks {needed:.2%}.")
        self.aligned.append(about)
        self.kept[config][film] = lambda: read_step(step)["rows"]
        for clip in clips:
            if clip.named is None:
                self._drop(clip.id, config, 1, "no named captions", "No file has this clip with character names.")
        return None

    def _add_to_star(self, film: str, clips: list[Clip]) -> None:
        lacking = [clip.id for clip in clips if clip.someone is None]
        detail = "No file gives a sentence with SOMEONE for names. Add LSMDC's _someone files."
        if len(lacking) == len(clips):
            self._drop(film, STAR, len(clips), "no SOMEONE captions", detail)
            return
        self.kept[STAR][film] = partial(star_rows, film, clips)
        for clip_id in lacking:
            self._drop(clip_id, STAR, 1, "no SOMEONE captions", detail)

    def _drop(self, item: str, config: str, rows: int, reason: str, detail: str) -> None:
        self.build.dropped.append(Dropped(item, config, rows, reason, detail))


def _without_leaking_films(details: Details, configs: Sequence[Config]) -> Details:
    kept = {row["film"] for config in configs if config.task.has_contexts for row in config.rows()}
    return replace(details, films=[replace(film, kept=film.film in kept) for film in details.films])


BUILDER = Builder(
    name="lsmdc-context",
    read=lambda build, choices: _Reader(build, choices).configs(),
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
