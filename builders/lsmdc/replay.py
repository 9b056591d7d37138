"""LSMDC-Context from a manifest: each clip's place is given, so it needs no subtitles."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...benchmark.dataset.manifest import Manifest
from ...benchmark.errors import InputError
from ...benchmark.files import value_hash
from ...benchmark.output.progress import progress_bar
from ..base import Build, Config
from ..writer.summary import warn_of_drops
from .alignment.support import DOUBTFUL
from .annotations import Clip
from .context import ContextKind
from .manifest_parts import Details, ListedClip, read_parts
from .rows import (
    CONTEXT_TOKENS,
    NOWHERE,
    STAR,
    Films,
    Placement,
    RowMaker,
)
from .screenplay.scenes import read_screenplay


def replay_films(build: Build, manifest: Manifest) -> list[Config]:
    details, kind, listed = read_parts(manifest)
    films = Films(build)
    clips = {clip.id: clip for film in films.clips.values() for clip in film}
    wanted = defaultdict(list)
    for each in listed:
        clip = clips.get(each.id)
        if clip and (clip.someone if each.config == STAR else clip.named):
            wanted[each.config, each.film].append((clip, each))
        else:
            reason = "no SOMEONE captions" if each.config == STAR else "no named captions"
            films.drop(each.id, each.config, 1, reason, "Add the annotation file that has it.")
    joins = {}
    for (config, film), pairs in progress_bar(wanted.items(), "Films", unit="film"):
        if config == STAR:
            films.keep_star(film, [clip for clip, _ in pairs])
        else:
            joins[film] = _add_to_context(films, pairs, details, kind)
    kept = [each for each in details.films if each.film in films.kept.get(each.config, {})]
    kept = [replace(each, clips=len(wanted[each.config, each.film]), joins=joins.get(each.film)) for each in kept]
    build.details = replace(details, films=kept)
    warn_of_drops(build.dropped)
    if not any(films.kept.values()):
        raise InputError(f"{build.raw} gives none of the manifest's rows. Add the files that the warnings name.")
    return films.configs()


def _add_to_context(
    films: Films, pairs: Sequence[tuple[Clip, ListedClip]], details: Details, kind: ContextKind
) -> dict[str, int] | None:
    """Keep one film's clips, and return the joins in their contexts; None if it has to be dropped."""
    listed = [each for _, each in pairs]
    film, config = listed[0].film, listed[0].config
    drop = partial(films.drop, film, config, len(pairs))
    path = films.raw.screenplay(film)
    if path is None:
        return drop("no screenplay", f"Run `ctxcap fetch RAW --from MANIFEST`, or save it as scripts/{film}.txt.")
    name = films.raw.name(path)
    films.build.record(path)
    try:
        scenes = read_screenplay(path, by_layout_only=details.rules_version == 1)
    except InputError as error:
        # The manifest must not depend on where the raw folder is.
        return drop("unreadable", str(error).replace(str(path), name))
    maker = RowMaker(film, scenes, kind, CONTEXT_TOKENS[config])
    films.screenplays[film] = maker.screenplay_key
    second_places = next((each.second_places for each in details.films if each.film == film), {})
    given = []
    for each in listed:
        is_doubtful = details.rules_version > 1 and each.alignment_confidence < DOUBTFUL
        given.append(
            Placement(each.screenplay_position, each.alignment_confidence, is_doubtful, second_places.get(each.id))
        )
    placements = _moved(maker, given, [each.contexts for each in listed])
    if placements is None:
        return drop("another screenplay", f"{name} is not the draft that the manifest's places are in. Get that.")
    rows = [maker.row(clip, at) for (clip, _), at in zip(pairs, placements, strict=True)]
    films.kept[config][film] = films.build.work.step(
        rows, rows.copy
    )  # on disk, so that one film at a time is in memory
    return maker.joins({each.id: at for each, at in zip(listed, placements, strict=True)})


def _moved(maker: RowMaker, given: Sequence[Placement], hashes: Sequence[str]) -> list[Placement] | None:
    """The given places, moved with their contexts where the screenplay was edited; None if most contexts are gone."""
    size = len(maker.narration.sentences)
    places_by_context = defaultdict(list)
    for place in range(size):
        places_by_context[value_hash([maker.context(Placement(place, 1.0)).text])].append(place)
    # Only contexts of the usual kind can be looked up. The others move as their neighbours do.
    usual = [
        (placement.place, context)
        for placement, context in zip(given, hashes, strict=True)
        if placement.second_place is None and not placement.is_doubtful
    ]
    if not size or sum(context in places_by_context for _, context in usual) < len(usual) / 2:
        return None
    shifts = {0: 0}  # by the given place
    shift = 0  # by which the last place moved, and so the next is likely to
    for place, context in sorted(set(usual)):
        likely = place + shift
        candidates = places_by_context.get(context, [likely])
        shift = min(candidates, key=lambda candidate: abs(candidate - likely)) - place
        shifts[place] = shift
    known = sorted(shifts)

    def move(place: int) -> int:
        before = known[bisect_right(known, place) - 1]
        return min(max(place + shifts[before], 0), size - 1)

    return [
        replace(
            placement,
            place=NOWHERE if placement.place == NOWHERE else move(placement.place),
            second_place=None if placement.second_place is None else move(placement.second_place),
        )
        for placement in given
    ]
