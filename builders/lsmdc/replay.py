"""LSMDC-Context from a manifest: each clip's place is given, so it needs no subtitles."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ...benchmark.dataset.folder import Row
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath, file_hash, value_hash
from ..features.configs import feature_configs
from ..features.options import Options
from ..writer.base import Dropped, Report, read_notice
from ..writer.export import write_dataset
from ..writer.workspace import Workspace, read_step, workspace
from .annotations import Clip, read_films
from .dataset import AD, CONTEXT_TOKENS, SCRIPT, STAR, FilmRows, LsmdcContext
from .film import RowMaker, star_rows
from .raw import RawFolder
from .report import films_section
from .screenplay.scenes import read_screenplay

log = logging.getLogger(__name__)


def replay_films(
    manifest: Mapping[str, Any], raw: Path, out: Path, features: Options, feature_store: StrPath | None
) -> None:
    folder = RawFolder(raw)
    report = Report("lsmdc-context", manifest["options"] | {"features": features.names}, notice=read_notice(raw))
    paths = folder.annotation_files()
    report.inputs |= {folder.name(path): file_hash(path) for path in paths}
    clips = {clip.id: clip for film in read_films(paths).values() for clip in film}
    kept: dict[str, dict[str, FilmRows]] = {AD: {}, SCRIPT: {}, STAR: {}}
    wanted: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in (row for row in manifest["rows"] if row["config"] in kept):
        clip, kind = clips.get(row["id"]), "SOMEONE" if row["config"] == STAR else "named"
        if clip and (clip.someone if row["config"] == STAR else clip.named):
            wanted[row["config"], row["film"]].append(row)
        else:
            detail = "Add the annotation file that has this clip."
            report.dropped.append(Dropped(row["id"], row["config"], 1, f"no {kind} captions", detail))

    with workspace(out) as work:
        for (config, film), rows in tqdm(wanted.items(), "Films", unit="film", disable=None, leave=False):
            if config == STAR:
                kept[STAR][film] = partial(star_rows, film, [clips[row["id"]] for row in rows])
            elif step := _context_step(folder, rows, clips, report, work):
                kept[config][film] = partial(read_step, step)
        _warn(report.dropped)
        builders = [LsmdcContext(name, films, str(work.folder)) for name, films in kept.items() if films]
        if not builders:
            raise InputError(f"{raw} gives none of the manifest's rows. Add the files that the warnings name.")
        films = [film for film in manifest["details"]["films"] if film["film"] in kept[film["config"]]]
        report.details["films"] = [film | {"clips": len(wanted[film["config"], film["film"]])} for film in films]
        report.card_sections["Films"] = films_section(report.details["films"])
        more = feature_configs(builders, raw, features, feature_store, report, work)
        write_dataset([*builders, *more], report, work)


def _context_step(
    folder: RawFolder, rows: Sequence[Row], clips: Mapping[str, Clip], report: Report, work: Workspace
) -> Path | None:
    """The file with one film's rows, unless the film has to be dropped."""
    film, config = rows[0]["film"], rows[0]["config"]
    if (path := folder.screenplay(film)) is None:
        why = "no screenplay", f"Run `ctxcap fetch RAW --from MANIFEST`, or save it as scripts/{film}.txt."
    else:
        report.inputs[folder.name(path)] = file_hash(path)
        try:
            maker = RowMaker(film, read_screenplay(path), report.options["context"], CONTEXT_TOKENS[config])
        except InputError:
            maker = None
        if maker and (places := _places(maker, rows)):
            made = [
                maker.row(clip := clips[row["id"]], clip.named or "", place, row["alignment_confidence"])
                for row, place in zip(rows, places, strict=True)
            ]
            return work.step(made, lambda: made)
        why = "another screenplay", f"{folder.name(path)} is not the draft that the manifest's places are in. Get that."
    report.dropped.append(Dropped(film, config, len(rows), *why))
    return None


def _places(maker: RowMaker, rows: Sequence[Row]) -> list[int] | None:
    """The given places, moved with their contexts where the screenplay was edited; None if most contexts are gone."""
    size, holders = len(maker.narration.sentences), defaultdict(list)
    for place in range(size):
        holders[value_hash([maker.context(place).text])].append(place)
    if 2 * sum(row["contexts"] in holders for row in rows) < len(rows):
        return None
    moved, shift = {}, 0
    for given, context in sorted({(row["screenplay_position"], row["contexts"]) for row in rows}):
        likely = min(max(given + shift, 0), size - 1)
        moved[given] = min(holders.get(context, [likely]), key=lambda place: abs(place - likely))
        shift = moved[given] - given
    return [moved[row["screenplay_position"]] for row in rows]


def _warn(dropped: Sequence[Dropped]) -> None:
    alike = defaultdict(list)
    for each in dropped:
        alike[each.config, each.reason].append(each)
    for (config, reason), group in alike.items():
        log.warning("Left out of %s (%s): %s. %s", config, reason, first_few([d.item for d in group]), group[0].detail)
