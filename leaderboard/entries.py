"""An entry: a folder with predictions and a description. Nothing here reads a board's references."""

import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

from ..benchmark.dataset.manifest import read_manifest
from ..benchmark.errors import InputError, first_few
from ..benchmark.files import MEGABYTE, StrPath, value_hash, write_jsonl, write_text
from ..benchmark.formats.predictions import PredictionSource, load_predictions
from ..benchmark.formats.records import PREDICTION_KEYS, read_records
from ..benchmark.formats.references import Reference, References, load_references
from ..benchmark.stored import as_shape, read_stored, stored_text
from ..benchmark.text.words import fold
from .board import ENTRIES, Board, Item, items_of, read_board

log = logging.getLogger(__name__)

SIGHTS = ("titles", "audio", "on-screen-text", "web", "outside-pretraining", "lsmdc-pretraining")
_DESCRIPTION, _PREDICTIONS = "entry.json", "predictions.jsonl"
_FORMAT, _FORMAT_VERSION = "ctxcap-entry", 1
_NAME = re.compile(r"[a-z0-9](?:[a-z0-9._-]{0,78}[a-z0-9])?")
_LINK = re.compile(r"https?://[^\s/?#\\]\S{0,2000}", re.IGNORECASE)

Track = Literal["paper", "open"]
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
    saw: list[str]  # of SIGHTS
    build: Build
    link: str | None = None


@dataclass(frozen=True)
class Entry:
    name: str
    captions: dict[str, str]
    coverage: float  # the share of the items that it has a caption for; the others score as empty
    description: Description | None = None  # a loose prediction file has none
    made_on: MadeOn | None = None

    @property
    def track(self) -> Track | None:
        return None if self.description is None else "open" if self.description.saw else "paper"


def coverage_of(captions: dict[str, str], items: int) -> float:
    return sum(bool(caption.strip()) for caption in captions.values()) / items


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
) -> Path:
    """Write an entry into a board's folder, and return its path.

    `dataset` is the build that the predictions were made on. `saw` lists what the model used beyond the papers'
    inputs, from titles, audio, on-screen-text, web, outside-pretraining and lsmdc-pretraining, or is "none".
    """
    pins, manifest = read_board(Path(board)), read_manifest(Path(dataset))
    name = name or "-".join(re.findall(r"[a-z0-9]+", fold(model)))[:60].strip("-")
    _check_name(name, "Give one with --name.")
    folder = Path(board) / ENTRIES / name
    if (folder / _DESCRIPTION).exists() and not replace:
        raise InputError(f"{folder} exists. Give another --name, or --replace it.")

    known = {item.id for item in pins.items}
    if seen := {row.id: None for row in manifest.rows if row.id in known and row.split != pins.split}:
        raise InputError(
            f"{dataset} has the board's {first_few(seen)} outside its {pins.split} split, so a model may have been "
            "trained on them. Build with the board's splits, and train again."
        )
    own = load_predictions(predictions, load_references(None, dataset, pins.config, pins.split), ids_from)
    captions = {item.id: own[item.id] for item in pins.items if item.id in own}
    if not captions:
        raise InputError(f"None of the predictions' ids ({first_few(own)}) is on the board. Check that it is the one.")
    if extra := [key for key in own if key not in known]:
        log.warning("Left out %d id(s) that the board does not have: %s.", len(extra), first_few(extra))

    sights = _read_sights(saw)
    if manifest.options.get("query") == "tags+title" != pins.query and "titles" not in sights:
        log.warning("Unlike the board's, this build found its articles by title, so the entry has seen titles.")
        sights.insert(0, "titles")
    build = Build(manifest.hash, *_hashes(items_of(manifest.rows, pins.config, pins.split), captions))
    description = Description(model.strip(), authors.strip(), sights, build, (link or "").strip() or None)
    _check_description(description, "The entry")
    write_jsonl(folder / _PREDICTIONS, ({"id": key, "caption": caption} for key, caption in captions.items()))
    write_text(folder / _DESCRIPTION, stored_text(_FORMAT, _FORMAT_VERSION, description))
    return folder


def check_entries(board: StrPath, names: Sequence[str] = ()) -> list[Entry]:
    """Read a board's entries, or those named, against its ids. The error lists every entry that has a fault."""
    pins, folder = read_board(Path(board)), Path(board) / ENTRIES
    ids = References(tuple(Reference(item.id, ()) for item in pins.items), "the board")
    entries, faults = [], []
    for path in [folder / name for name in names] or sorted(folder.glob("[!.]*")):
        try:
            entries.append(_read_entry(path, pins, ids))
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n".join(faults))
    return entries


def _read_entry(folder: Path, board: Board, ids: References) -> Entry:
    about, predictions = folder / _DESCRIPTION, folder / _PREDICTIONS
    # On the keeper's machine, a link could lead to the references.
    if links := [path for path in (folder.parent, folder, about, predictions) if path.is_symlink()]:
        raise InputError(f"{links[0]} is a symbolic link. Put the thing itself there.")
    advice = "Make the entry with `ctxcap leaderboard add`."
    if not (about.is_file() and predictions.is_file()):
        raise InputError(f"{folder} is not a folder with {_DESCRIPTION} and {_PREDICTIONS}. {advice}")
    _check_name(folder.name, f"Rename {folder}.")
    stated = read_stored(about, _FORMAT, _FORMAT_VERSION, MEGABYTE, advice)
    if unread := sorted(stated.keys() - {"format", "format_version", *(field.name for field in fields(Description))}):
        log.warning("%s: ignored %s. Scores come from the predictions alone.", about, first_few(unread))
    description = as_shape(stated, Description, about, advice)
    _check_description(description, str(about))

    known = {item.id for item in board.items}
    if unknown := [r.id or r.where for r in read_records(predictions, PREDICTION_KEYS) if r.id not in known]:
        raise InputError(f"{predictions}: {first_few(unknown)} is no id of the board. {advice}")
    captions = load_predictions(predictions, ids, None)
    references, inputs = _hashes(board.items, captions)
    made_on: MadeOn = "other references"
    if description.build.references == references:
        made_on = "same inputs" if description.build.inputs == inputs else "same references"
    return Entry(folder.name, captions, coverage_of(captions, len(known)), description, made_on)


def _hashes(items: Sequence[Item], ids: Collection[str]) -> tuple[str, str]:
    """Of references and of inputs. Only the given ids count, so a build that has lost videos can still match."""
    chosen = sorted((item for item in items if item.id in ids), key=lambda item: item.id)
    return value_hash([[i.id, i.caption] for i in chosen]), value_hash([[i.id, i.contexts, i.video] for i in chosen])


def _read_sights(saw: str | Sequence[str]) -> list[str]:
    parts = re.split("[,;]", saw if isinstance(saw, str) else ",".join(saw))
    given = ["-".join(re.findall(r"[^\W_]+", part.lower())) for part in parts]
    return [sight for sight in dict.fromkeys(given) if sight not in ("", "none")]


def _check_name(name: str, advice: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"An entry's name is up to 80 of a-z, 0-9 and inner . _ -, and not {name!r:.90}. {advice}")


def _check_description(description: Description, source: str) -> None:
    if not (0 < len(description.model.strip()) <= 200 and 0 < len(description.authors.strip()) <= 2000):
        raise InputError(f"{source} needs a model of up to 200 characters, and authors of up to 2,000. Give both.")
    if unknown := [sight for sight in description.saw if sight not in SIGHTS]:
        raise InputError(f"{source}: {unknown[0]!r:.50} is not known. Say what it saw from: {', '.join(SIGHTS)}.")
    if (link := description.link) is not None and not (_LINK.fullmatch(link) and link.isprintable()):
        raise InputError(f"{source}: the link {link!r:.100} is not an address. Begin it with https:// or http://.")
