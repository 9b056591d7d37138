"""An entry: a folder with predictions and a description. Nothing here reads a board's references."""

import logging
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Literal

from ..benchmark.dataset.manifest import Manifest, read_manifest
from ..benchmark.errors import InputError, first_few
from ..benchmark.files import MEGABYTE, StrPath, value_hash, write_jsonl, write_text
from ..benchmark.formats.options import Columns
from ..benchmark.formats.predictions import PredictionSource, load_predictions
from ..benchmark.formats.records import read_prediction_file
from ..benchmark.formats.references import Reference, References, load_references
from ..benchmark.output.display import counted
from ..benchmark.provenance import read_provenance
from ..benchmark.stored import as_shape, read_stored, stored_text
from ..benchmark.text.words import fold
from .board import CONTROLS, ENTRIES, Board, Item, items_of, private_folder, read_board
from .tracks import Track, extra_inputs_of, read_extra_inputs

log = logging.getLogger(__name__)

_DESCRIPTION = "entry.json"
_PREDICTIONS = "predictions.jsonl"
_FORMAT = "ctxcap-entry"
_FORMAT_VERSION = 2  # it added `control_reasons`
_NAME = re.compile(r"[a-z0-9](?:[a-z0-9._-]{0,78}[a-z0-9])?")
_LINK = re.compile(r"https?://[^\s/?#\\]\S{0,2000}", re.IGNORECASE)

MadeOn = Literal["same inputs", "same references", "other references"]


@dataclass(frozen=True)
class Build:
    """Hashes of the build that an entry used. The last two are over the ids that it has predictions for."""

    dataset: str
    references: str
    inputs: str


@dataclass(frozen=True)
class Description:
    model: str
    authors: str
    saw: list[str]  # what it used beyond the task's inputs
    build: Build
    link: str | None = None
    control_reasons: list[str] = field(default_factory=list)  # sentences; none unless it is a control


@dataclass(frozen=True)
class Entry:
    name: str
    captions: dict[str, str]
    coverage: float  # the share of the items that it has a caption for; the others score as empty
    description: Description | None = None  # a loose prediction file has none
    made_on: MadeOn | None = None
    control_reasons: list[str] = field(default_factory=list)

    @property
    def track(self) -> Track | None:
        if self.description is None:
            return None
        return "open" if self.description.saw else "paper"


def coverage_of(captions: Mapping[str, str], items: int) -> float:
    return len([caption for caption in captions.values() if caption.strip()]) / items


def add_entry(
    board: StrPath,
    predictions: PredictionSource,
    *,
    dataset: StrPath,
    model: str,
    authors: str,
    saw: str | Sequence[str],
    link: str | None = None,
    name: str | None = None,
    ids_from: StrPath | None = None,
    replace: bool = False,
    control: str | None = None,
    columns: Columns | None = None,
) -> Path:
    """Write an entry into a board's folder, and return its path.

    `dataset` is the build that the predictions were made on. `saw` lists what the model used beyond the task's
    inputs, from titles, audio, on-screen-text, web, outside-pretraining and lsmdc-pretraining, or is "none".
    `control` is a sentence that says why the entry is a control, which takes no rank. A file from `predict` that
    holds a control is known as one without it.
    """
    pins = read_board(Path(board))
    manifest = read_manifest(dataset)
    name = name or "-".join(re.findall(r"[a-z0-9]+", fold(model)))[:60].strip("-")
    _check_name(name, "Give one with --name.")
    folder = Path(board) / ENTRIES / name
    if (folder / _DESCRIPTION).exists() and not replace:
        raise InputError(f"{folder} exists. Give another --name, or --replace it.")

    _check_splits(pins, manifest, dataset)
    references = load_references(None, dataset, pins.config, pins.split)
    captions = _on_the_board(load_predictions(predictions, references, ids_from, columns=columns), pins)
    description = Description(
        model=model.strip(),
        authors=authors.strip(),
        saw=_with_inputs_of_the_build(read_extra_inputs(saw), pins, manifest),
        build=_build_of(pins, manifest, captions),
        link=(link or "").strip() or None,
        control_reasons=_recorded_reasons(predictions, manifest) if control is None else [control.strip()],
    )
    _check_description(description, pins, "The entry")
    _write_entry(folder, description, captions)
    return folder


def add_control(board: StrPath, dataset: StrPath, name: str, captions: Mapping[str, str], reason: str) -> Path:
    """Write one of the keeper's controls into the board's private folder, in place of any earlier one."""
    pins = read_board(Path(board))
    manifest = read_manifest(dataset)
    _check_splits(pins, manifest, dataset)
    captions = _on_the_board(captions, pins)
    build = _build_of(pins, manifest, captions)
    description = Description(model=name, authors="ctxcap", saw=[], build=build, control_reasons=[reason])
    private_folder(Path(board))
    folder = Path(board) / CONTROLS / f"control-{name}"
    _write_entry(folder, description, captions)
    return folder


def check_entries(board: StrPath, names: Sequence[str] = ()) -> list[Entry]:
    """Read a board's entries, or those named, against its ids. The error lists every entry that has a fault."""
    folder = Path(board) / ENTRIES
    paths = [folder / name for name in names] or sorted(folder.glob("[!.]*"))
    return _read_entries(paths, read_board(Path(board)))


def entries_and_controls(folder: Path, board: Board) -> list[Entry]:
    """All that a board shows. An entry takes the place of one of the keeper's controls that has its name."""
    paths = {path.name: path for place in (CONTROLS, ENTRIES) for path in sorted((folder / place).glob("[!.]*"))}
    return _read_entries(paths.values(), board)


def _check_splits(board: Board, manifest: Manifest, dataset: StrPath) -> None:
    known = {item.id for item in board.items}
    if elsewhere := {row.id: None for row in manifest.rows if row.id in known and row.split != board.split}:
        raise InputError(
            f"{dataset} has the board's {first_few(elsewhere)} outside its {board.split} split, so a model may have "
            "been trained on them. Build with the board's splits, and train again."
        )


def _on_the_board(given: Mapping[str, str], board: Board) -> dict[str, str]:
    captions = {item.id: given[item.id] for item in board.items if item.id in given}
    if not captions:
        raise InputError(
            f"None of the predictions' ids ({first_few(given)}) is on the board. Check that it is the right board."
        )
    if extra := [key for key in given if key not in captions]:
        log.warning("Left out %s that the board does not have: %s.", counted(len(extra), "id"), first_few(extra))
    return captions


def _with_inputs_of_the_build(stated: list[str], board: Board, manifest: Manifest) -> list[str]:
    allowed = (*board.extra_inputs, *stated)
    unstated = [name for name in board.task.extra_inputs_of(manifest.options) if name not in allowed]
    if unstated:
        log.warning(
            "Unlike the board's build, this one used %s to make its contexts, so the entry is in the open track.",
            " and ".join(unstated),
        )
    return [*unstated, *stated]


def _recorded_reasons(predictions: PredictionSource, manifest: Manifest) -> list[str]:
    provenance = read_provenance(predictions) if isinstance(predictions, str | os.PathLike) else None
    if provenance is None:
        return []
    if provenance.dataset_hash != manifest.hash:
        log.warning("%s was predicted on another build. Give --dataset the build that the model read.", predictions)
    return provenance.control_reasons


def _build_of(board: Board, manifest: Manifest, ids: Collection[str]) -> Build:
    references, inputs = _hashes(items_of(manifest.rows, board.config, board.split), ids)
    return Build(dataset=manifest.hash, references=references, inputs=inputs)


def _write_entry(folder: Path, description: Description, captions: Mapping[str, str]) -> None:
    stated = asdict(description)
    version = _FORMAT_VERSION
    # A board's workflow may run an older ctxcap, so an entry that needs nothing of version 2 stays at version 1.
    if not description.control_reasons:
        del stated["control_reasons"]
        version = 1
    write_jsonl(folder / _PREDICTIONS, ({"id": key, "caption": caption} for key, caption in captions.items()))
    write_text(folder / _DESCRIPTION, stored_text(_FORMAT, version, stated))


def _read_entries(folders: Iterable[Path], board: Board) -> list[Entry]:
    ids = References(tuple(Reference(item.id, ()) for item in board.items), "the board")
    entries = []
    faults = []
    for folder in folders:
        try:
            entries.append(_read_entry(folder, board, ids))
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n".join(faults))
    return entries


def _read_entry(folder: Path, board: Board, ids: References) -> Entry:
    about = folder / _DESCRIPTION
    predictions = folder / _PREDICTIONS
    # On the keeper's machine, a link could lead to the references.
    if links := [path for path in (folder.parent, folder, about, predictions) if path.is_symlink()]:
        raise InputError(f"{links[0]} is a symbolic link. Put the file or folder itself there.")
    advice = "Make the entry with `ctxcap leaderboard add`."
    if not (about.is_file() and predictions.is_file()):
        raise InputError(f"{folder} is not a folder with {_DESCRIPTION} and {_PREDICTIONS}. {advice}")
    _check_name(folder.name, f"Rename {folder}.")
    stated = read_stored(about, _FORMAT, _FORMAT_VERSION, MEGABYTE, advice)
    if unread := sorted(stated.keys() - {"format", "format_version", *(each.name for each in fields(Description))}):
        log.warning("%s: ignored %s. Scores come from the predictions alone.", about, first_few(unread))
    description = as_shape(stated, Description, about, advice)
    _check_description(description, board, str(about))

    known = {item.id for item in board.items}
    records = read_prediction_file(predictions).records
    if unknown := [record.id or record.where for record in records if record.id not in known]:
        raise InputError(f"{predictions}: {first_few(unknown)} is no id of the board. {advice}")
    captions = load_predictions(predictions, ids, None, quiet=True)
    return Entry(
        name=folder.name,
        captions=captions,
        coverage=coverage_of(captions, len(known)),
        description=description,
        made_on=_made_on(description.build, board, captions),
        control_reasons=description.control_reasons,
    )


def _made_on(build: Build, board: Board, ids: Collection[str]) -> MadeOn:
    references, inputs = _hashes(board.items, ids)
    if build.references != references:
        return "other references"
    return "same inputs" if build.inputs == inputs else "same references"


def _hashes(items: Sequence[Item], ids: Collection[str]) -> tuple[str, str]:
    """Of references and of inputs. Only the given ids count, so a build that has lost videos can still match."""
    chosen = sorted((item for item in items if item.id in ids), key=lambda item: item.id)
    references = value_hash([[item.id, item.caption] for item in chosen])
    inputs = value_hash([[item.id, item.contexts, item.video] for item in chosen])
    return references, inputs


def _check_name(name: str, advice: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"An entry's name is up to 80 of a-z, 0-9 and inner . _ -, and not {name!r:.90}. {advice}")


def _check_description(description: Description, board: Board, source: str) -> None:
    if not (0 < len(description.model.strip()) <= 200 and 0 < len(description.authors.strip()) <= 2000):
        raise InputError(f"{source} needs a model of up to 200 characters, and authors of up to 2,000. Give both.")
    known = extra_inputs_of(board.task)
    if unknown := [name for name in description.saw if name not in known]:
        raise InputError(f"{source}: {unknown[0]!r:.50} is not known. Say what it saw from: {', '.join(known)}.")
    if not all(0 < len(reason.strip()) <= 500 for reason in description.control_reasons):
        raise InputError(f"{source} is a control, and must say why. Give a sentence of up to 500 characters.")
    if (link := description.link) is not None and not (_LINK.fullmatch(link) and link.isprintable()):
        raise InputError(f"{source}: the link {link!r:.100} is not an address. Begin it with https:// or http://.")
