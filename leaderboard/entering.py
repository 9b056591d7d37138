"""Making an entry from predictions. The entrant's copy of the dataset may lack the references."""

import logging
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..benchmark.dataset.folder import Split, open_split
from ..benchmark.dataset.manifest import Manifest, read_manifest
from ..benchmark.errors import InputError, first_few
from ..benchmark.files import StrPath
from ..benchmark.formats.options import Columns, wrapping_choice
from ..benchmark.formats.predictions import PredictionSource, load_predictions
from ..benchmark.formats.references import Reference, References, load_references
from ..benchmark.output.display import counted
from ..benchmark.outputs import paths_among, refuse_input
from ..benchmark.provenance import Provenance, read_provenance
from ..benchmark.text.words import fold
from .board import CONTROLS, ENTRIES, PRIVATE_ENTRIES, Board, items_of, read_board
from .entries import (
    DESCRIPTION,
    PREDICTIONS,
    Build,
    Description,
    check_description,
    check_name,
    entry_folders,
    hashes_of,
    write_entry,
)
from .secrecy import ignore_private_folder, quotes_references
from .tracks import read_extra_inputs

log = logging.getLogger(__name__)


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
    allow_leaks: bool = False,
    clean: bool = False,
    as_is: bool = False,
    columns: Columns | None = None,
) -> Path:
    """Write an entry into a board's folder, and return its path.

    `dataset` is the build that the predictions were made on. `saw` lists what the model used beyond the task's
    inputs, from titles, audio, on-screen-text, web, outside-pretraining and lsmdc-pretraining, or is "none".
    `control` is a sentence that says why the entry is a control, which takes no rank. A file from `predict` that
    holds a control is known as one without it. `allow_leaks` takes a build that has the board's rows in another split.
    Captions with a model's wrapping are refused, unless `clean` takes that off or `as_is` enters them as they stand.

    On a hidden board, an entry that would give the references away goes into the private folder.
    """
    top = Path(board)
    pins = read_board(top)
    name = name or "-".join(re.findall(r"[a-z0-9]+", fold(model)))[:60].strip("-")
    check_name(name, "Give one with --name.")
    earlier = entry_folders(top, PRIVATE_ENTRIES, ENTRIES).get(name)
    if earlier:
        for file in (PREDICTIONS, DESCRIPTION):
            refuse_input(earlier / file, paths_among([predictions, ids_from]))
        if not replace and any(earlier.iterdir()):
            raise InputError(f"{earlier} exists. Give another --name, or --replace it.")

    moved = _moved_ids(pins, dataset)
    if moved and not allow_leaks:
        advice = "Build with the board's splits and train again, or pass --allow-leaks, which the board will show."
        raise _trained_on(moved, pins, dataset, advice)
    split = open_split(dataset, pins.config, pins.split)
    references = _references_or_ids(split)
    wrapping = wrapping_choice(clean=clean, as_is=as_is)
    given = load_predictions(predictions, references, ids_from, columns=columns, wrapping=wrapping)
    captions = _on_the_board(given, pins)
    provenance = read_provenance(predictions) if isinstance(predictions, str | os.PathLike) else None
    leaks = [*split.manifest.leaks, *(provenance.leaks if provenance else ())]
    if moved:
        leaks.append(f"Its build has {counted(len(moved), 'item')} of the board outside the {pins.split} split.")
    recorded_reasons = provenance.control_reasons if provenance else []
    description = Description(
        model=model.strip(),
        authors=authors.strip(),
        saw=_with_inputs_of_the_build(read_extra_inputs(saw), pins, split.manifest),
        build=_other_build(provenance, split) or _build_of(pins, split, references, captions),
        link=(link or "").strip() or None,
        control_reasons=recorded_reasons if control is None else [control.strip()],
        leaks=[leak for leak in dict.fromkeys(leaks) if leak not in pins.leaks],
        wrapping=None if wrapping == "refuse" else wrapping,
    )
    check_description(description, pins, "The entry")

    is_private = not pins.is_open and (
        _reads_hidden_columns(provenance, split) or quotes_references(captions, references)
    )
    folder = top / (PRIVATE_ENTRIES if is_private else ENTRIES) / name
    if is_private:
        ignore_private_folder(top)
        log.warning(
            "These captions would give the board's references away, so they go into %s, which git ignores. "
            "If you are not the board's keeper, send that folder to them privately.",
            folder,
        )
    if earlier and earlier != folder:
        folder.parent.mkdir(exist_ok=True)
        # The private captions must never lie in the public folder, not even for a moment.
        if is_private:
            shutil.move(earlier, folder)
        else:
            write_entry(earlier, description, captions)
            return Path(shutil.move(earlier, folder))
    write_entry(folder, description, captions)
    return folder


def add_control(board: StrPath, dataset: StrPath, name: str, captions: Mapping[str, str], reason: str) -> Path:
    """Write one of the keeper's controls into the board's private folder, in place of any earlier one."""
    top = Path(board)
    pins = read_board(top)
    if moved := _moved_ids(pins, dataset):
        raise _trained_on(moved, pins, dataset, "Give the build that the board was pinned to.")
    split = open_split(dataset, pins.config, pins.split)
    captions = _on_the_board(captions, pins)
    description = Description(
        model=name,
        authors="ctxcap",
        saw=[],
        build=_build_of(pins, split, _references_or_ids(split), captions),
        control_reasons=[reason],
        leaks=[leak for leak in split.manifest.leaks if leak not in pins.leaks],
    )
    ignore_private_folder(top)
    folder = top / CONTROLS / f"control-{name}"
    write_entry(folder, description, captions)
    return folder


def _references_or_ids(split: Split) -> References:
    if split.name not in split.manifest.hidden_splits:
        return load_references(None, split.folder, split.config, split.name)
    items = tuple(Reference(row["id"], ()) for row in split.rows("id"))

    def read_column(name: str) -> dict[str, object]:
        return {row["id"]: row[name] for row in split.rows("id", name)}

    source = f"the {split.name} split of {split.config}"
    return References(items, source, split.task, columns=tuple(split.inputs), read_column=read_column)


def _moved_ids(board: Board, dataset: StrPath) -> list[str]:
    """Those of the board that the build has in another split."""
    known = {item.id for item in board.items}
    return sorted({row.id for row in read_manifest(dataset).rows if row.id in known and row.split != board.split})


def _trained_on(moved: Sequence[str], board: Board, dataset: StrPath, advice: str) -> InputError:
    return InputError(
        f"{dataset} has the board's {first_few(moved)} outside its {board.split} split, so a model may have been "
        f"trained on them. {advice}"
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


def _other_build(provenance: Provenance | None, split: Split) -> Build | None:
    """The build that `predict` recorded, if it is not the one at hand, whose hashes would then vouch for nothing."""
    if provenance is None:
        return None
    config = split.manifest.configs.get(provenance.config)
    if provenance.dataset_hash == split.manifest.hash and config and config.task == split.config:
        return None
    log.warning(
        "The predictions were not made on %s of %s, so the entry is marked as made on another build.",
        split.config,
        split.folder,
    )
    return Build(dataset=provenance.dataset_hash, references=None, inputs=None)


def _build_of(board: Board, split: Split, references: References, captions: Mapping[str, str]) -> Build:
    some_references, inputs = hashes_of(items_of(split.manifest.rows, board.task, board.split), captions)
    known = {item.id for item in board.items}
    held = tuple(item for item in references.items if item.id in known and item.captions)
    # Never a hash of fewer than all, since that of a few would confirm a guess.
    all_references = replace(references, items=held).hash if len(held) == len(known) else None
    return Build(split.manifest.hash, some_references, inputs, all_references)


def _reads_hidden_columns(provenance: Provenance | None, split: Split) -> bool:
    """A control may read a target, or a video's title, which nearly gives its caption away."""
    if provenance is None or not provenance.is_control:
        return False
    return any(name in split.columns and name not in split.inputs for name in provenance.inputs)
