"""LSMDC-Context from a manifest: each clip's place is given, so it needs no subtitles."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tqdm import tqdm

from ...benchmark.dataset.manifest import Dropped, Manifest, Row
from ...benchmark.errors import InputError
from ...benchmark.files import value_hash
from ..base import Build, Config
from ..workspace import read_step
from ..writer.summary import warn_of_drops
from .alignment.support import DOUBTFUL
from .annotations import read_films
from .manifest_parts import Details, ListedClip, PlacedClip, read_parts
from .raw import RawFolder
from .rows import AD, CONTEXT_TOKENS, NOWHERE, SCRIPT, STAR, KeptFilms, Placement, RowMaker, film_configs, star_rows
from .screenplay.scenes import read_screenplay


def replay_films(build: Build, manifest: Manifest) -> list[Config]:
    replay = _Replay(build, manifest)
    replay.add_context_films()
    replay.add_star_films()
    warn_of_drops(build.dropped)
    if not any(replay.kept.values()):
        raise InputError(f"{build.raw} gives none of the manifest's rows. Add the files that the warnings name.")
    return film_configs(replay.kept, build, replay.screenplays)


class _Replay:
    def __init__(self, build: Build, manifest: Manifest) -> None:
        self._build = build
        self._listed = read_parts(manifest)
        self._folder = RawFolder(build.raw)
        self._second_places = {
            key: place for film in self._listed.details.films for key, place in film.second_places.items()
        }
        self.screenplays: dict[str, str] = {}
        self._joins: dict[str, dict[str, int]] = {}
        self.kept: KeptFilms = {AD: {}, SCRIPT: {}, STAR: {}}
        paths = self._folder.annotation_files()
        for path in paths:
            build.record(path)
        self._clips = {clip.id: clip for film in read_films(paths).values() for clip in film}

    def add_context_films(self) -> None:
        wanted = defaultdict(list)
        for listed in self._listed.placed_clips:
            if listed.id in self._clips and self._clips[listed.id].named:
                wanted[listed.config, listed.film].append(listed)
            else:
                self._drop_clip(listed, "no named captions")
        for (config, film), clips in tqdm(wanted.items(), "Films", unit="film", disable=None, leave=False):
            if rows := self._context_rows(config, film, clips):
                step = self._build.work.step(rows, rows.copy)  # on disk, so that one film at a time is in memory
                self.kept[config][film] = partial(read_step, step)
        films = [
            replace(each, clips=len(wanted[each.config, each.film]), joins=self._joins[each.film])
            for each in self._listed.details.films
            if each.film in self.kept.get(each.config, {})
        ]
        self._build.details = Details(films, self._listed.details.rules_version)

    def add_star_films(self) -> None:
        wanted = defaultdict(list)
        for listed in self._listed.star_clips:
            if listed.id in self._clips and self._clips[listed.id].someone:
                wanted[listed.film].append(self._clips[listed.id])
            else:
                self._drop_clip(listed, "no SOMEONE captions")
        self.kept[STAR] = {film: partial(star_rows, film, clips) for film, clips in wanted.items()}

    def _context_rows(self, config: str, film: str, clips: Sequence[PlacedClip]) -> list[Row]:
        """One film's rows; none if it has to be dropped."""

        def drop(reason: str, detail: str) -> list[Row]:
            self._build.dropped.append(Dropped(film, config, len(clips), reason, detail))
            return []

        path = self._folder.screenplay(film)
        if path is None:
            return drop("no screenplay", f"Run `ctxcap fetch RAW --from MANIFEST`, or save it as scripts/{film}.txt.")
        name = self._folder.name(path)
        self._build.record(path)
        try:
            scenes = read_screenplay(path, by_layout_only=self._listed.details.rules_version == 1)
        except InputError as error:
            # The manifest must not depend on where the raw folder is.
            return drop("unreadable", str(error).replace(str(path), name))
        maker = RowMaker(film, scenes, self._listed.context, CONTEXT_TOKENS[config])
        self.screenplays[film] = maker.screenplay_key
        placements = _moved(maker, [self._placement(clip) for clip in clips], [clip.contexts for clip in clips])
        if placements is None:
            return drop("another screenplay", f"{name} is not the draft that the manifest's places are in. Get that.")
        self._joins[film] = maker.joins({clip.id: at for clip, at in zip(clips, placements, strict=True)})
        rows = []
        for listed, placement in zip(clips, placements, strict=True):
            clip = self._clips[listed.id]
            rows.append(maker.row(clip, clip.named or "", placement))
        return rows

    def _placement(self, clip: PlacedClip) -> Placement:
        is_doubtful = self._listed.details.rules_version > 1 and clip.alignment_confidence < DOUBTFUL
        return Placement(
            clip.screenplay_position, clip.alignment_confidence, is_doubtful, self._second_places.get(clip.id)
        )

    def _drop_clip(self, clip: ListedClip, reason: str) -> None:
        self._build.dropped.append(Dropped(clip.id, clip.config, 1, reason, "Add the annotation file that has it."))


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
