"""What a build says about its films: warnings, the card's section and the printed summary."""

import logging
from collections.abc import Sequence

from ...benchmark.dataset.manifest import Manifest
from ...benchmark.errors import first_few
from ...benchmark.output.display import counted, markdown_table, text_table
from ..base import Build, Config
from ..writer.summary import sizes_text, warn_of_drops, warn_of_empty_splits
from .manifest_parts import Film, read_details

log = logging.getLogger(__name__)

_PAPER = {"lsmdc-context-ad": (23, 14_464), "lsmdc-context-script": (26, 17_954)}  # films and clips: Rimle, Table I
_HEADER = ("Film", "Split", "Kept", "Clips", "Doubtful", "Correspondence", "Overlap", "Scale", "Offset", "Clock")
_OWN_FIGURES = ("mismatch", "low overlap", "unreadable")  # reasons whose detail differs from film to film
_EARLY_END = 0.8  # of the clips' span; closing credits have neither subtitles nor many clips


def log_outcome(build: Build, aligned: Sequence[Film], configs: Sequence[Config]) -> None:
    """Warn of all that makes the dataset smaller or less sure than the user may expect."""
    # Each of these has its own figures or cause, which one warning for all would hide.
    for dropped in build.dropped:
        if dropped.reason in _OWN_FIGURES:
            warn_of_drops([dropped])
    warn_of_drops(dropped for dropped in build.dropped if dropped.reason not in _OWN_FIGURES)

    films = [film for film in aligned if film.kept]
    for film in aligned:
        if film.warning:
            log.warning("%s: %s", film.film, film.warning)
    _warn_of_doubtful_clips(films)
    if unclear := [film.film for film in films if film.clock == "unclear"]:
        log.warning(
            "The clip times don't show the subtitles' clock for %s, so it is taken as it is. "
            "If you know it to be off, set it with --clock FILM SCALE OFFSET.",
            first_few(unclear),
        )
    if short := [film.film for film in films if film.subtitles_end < _EARLY_END * film.clips_end]:
        log.warning("The subtitles of %s stop early, so later clips are doubtful. Get whole ones.", first_few(short))
    for config in configs:
        warn_of_empty_splits(config.name, config.splits, "films")


def card_sections(manifest: Manifest) -> dict[str, str]:
    films = read_details(manifest).films
    return {"Films": "\n\n".join([*_beside_paper(films), markdown_table(_HEADER, map(_cells, films))])}


def summary(manifest: Manifest) -> str:
    films = read_details(manifest).films
    tables = [text_table(_HEADER, map(_cells, films))] if films else []
    return "\n\n".join([*tables, sizes_text(manifest), "\n".join(_beside_paper(films))])


def _doubtful_clips(film: Film) -> int:
    return sum(stretch.clips for stretch in film.doubtful or [])


def _warn_of_doubtful_clips(films: Sequence[Film]) -> None:
    if doubtful := {film.film: _doubtful_clips(film) for film in films if film.doubtful}:
        without_context = sum(film.without_context for film in films)
        log.warning(
            "Clips that are far from any matched dialogue: %d, in %s. Their places are estimates%s. The manifest "
            "lists the stretches, and `ctxcap inspect` shows them.",
            sum(doubtful.values()),
            first_few(doubtful),
            f", or unknown for {without_context}, which get no context" if without_context else "",
        )


def _beside_paper(films: Sequence[Film]) -> list[str]:
    lines = []
    for config, (paper_films, paper_clips) in _PAPER.items():
        clips = [film.clips for film in films if film.config == config and film.kept]
        lines.append(
            f"{config}: {counted(len(clips), 'film')} kept, {sum(clips):,} clips; "
            f"the paper has {paper_films} films, {paper_clips:,} clips."
        )
    return lines


def _cells(film: Film) -> list[str]:
    return [
        film.film,
        film.split,
        "yes" if film.kept else "no",
        f"{film.clips:,}",
        f"{_doubtful_clips(film):,}" if film.doubtful is not None else "not recorded",
        f"{film.correspondence:.1%}",
        f"{film.overlap:.1%}",
        f"{film.scale:.4f}",
        f"{film.offset:+.1f} s",
        film.clock,
    ]
