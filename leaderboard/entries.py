"""An entry: a folder with predictions and a description. Nothing here reads a board's references."""

import logging
import re
import shutil
import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Literal

from ..benchmark.errors import InputError, first_few
from ..benchmark.files import MEGABYTE, StrPath, value_hash, write_jsonl, write_text
from ..benchmark.formats.predictions import load_predictions
from ..benchmark.formats.records import read_prediction_file
from ..benchmark.formats.references import Reference, References
from ..benchmark.stored import as_shape, read_stored, stored_text
from .board import CONTROLS, ENTRIES, PRIVATE_ENTRIES, SITE, Board, Item, read_board
from .secrecy import refuse_links
from .tracks import Track, extra_inputs_of

log = logging.getLogger(__name__)

DESCRIPTION = "entry.json"
PREDICTIONS = "predictions.jsonl"

_FORMAT = "ctxcap-entry"
_FORMAT_VERSION = 3
_REPLACED = ".replaced"  # `.NAME.replaced` is an entry that is giving way to a new one
_NAME = re.compile(r"[a-z0-9](?:[a-z0-9._-]{0,78}[a-z0-9])?")
_LINK = re.compile(r"https?://[^\s/?#\\]\S{0,2000}", re.IGNORECASE)

MadeOn = Literal["same inputs", "same references", "other references", "another build"]


@dataclass(frozen=True)
class Build:
    """Hashes of the build that an entry used. One that is unknown, or that may not be public, is None."""

    dataset: str
    references: str | None  # over the ids that it has predictions for
    inputs: str | None  # likewise
    all_references: str | None = None  # over all of the board's ids, to compare with the board's own


@dataclass(frozen=True)
class Description:
    model: str
    authors: str
    saw: list[str]  # what it used beyond the task's inputs
    build: Build
    link: str | None = None
    control_reasons: list[str] = field(default_factory=list)  # sentences; none unless it is a control
    leaks: list[str] = field(default_factory=list)  # sentences, beyond the board's own
    wrapping: Literal["clean", "as-is"] | None = None  # the entrant's choice; the entry holds what is to be scored


@dataclass(frozen=True)
class Entry:
    name: str
    captions: dict[str, str]
    coverage: float  # the share of the items that it has a caption for; the others score as empty
    description: Description | None = None  # a loose prediction file has none
    made_on: MadeOn | None = None
    control_reasons: list[str] = field(default_factory=list)
    leaks: list[str] = field(default_factory=list)

    @property
    def track(self) -> Track | None:
        if self.description is None:
            return None
        return "open" if self.description.saw else "paper"


def coverage_of(captions: Mapping[str, str], items: int) -> float:
    return len([caption for caption in captions.values() if caption.strip()]) / items


def check_entries(board: StrPath, names: Sequence[str] = ()) -> list[Entry]:
    """Read a board's entries, or those named, against its ids. The error lists every entry that has a fault."""
    folder = Path(board)
    pins = read_board(folder)
    refuse_links(*(folder / place for place in (SITE, PRIVATE_ENTRIES, ENTRIES)))
    found = entry_folders(folder, PRIVATE_ENTRIES, ENTRIES)
    return _read_entries([found.get(name, folder / ENTRIES / name) for name in names] or found.values(), pins)


def entries_and_controls(folder: Path, board: Board) -> list[Entry]:
    """All that a board shows. An entry takes the place of one of the keeper's controls that has its name."""
    places = (CONTROLS, PRIVATE_ENTRIES, ENTRIES)
    refuse_links(*(folder / place for place in places))
    return _read_entries(entry_folders(folder, *places).values(), board)


def entry_folders(board: Path, *places: str) -> dict[str, Path]:
    """By name. A name may stand twice only if the earlier is a control, which then gives way."""
    found: dict[str, Path] = {}
    for place in places:
        for replaced in (board / place).glob(f".*{_REPLACED}"):
            original = replaced.with_name(replaced.name[1:].removesuffix(_REPLACED))
            if not original.exists():  # `write_entry` was killed between its two moves
                replaced.rename(original)
        for path in sorted((board / place).glob("[!.]*")):
            if path.name in found and found[path.name].parent != board / CONTROLS:
                raise InputError(f"{found[path.name]} and {path} are two entries of one name. Rename or remove one.")
            found[path.name] = path
    return found


def write_entry(folder: Path, description: Description, captions: Mapping[str, str]) -> None:
    """Both files arrive together or not at all. Any other files of the folder stay."""
    refuse_links(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    replaced = folder.with_name(f".{folder.name}{_REPLACED}")
    with tempfile.TemporaryDirectory(".partial", ".", folder.parent) as temporary:
        new = Path(temporary, folder.name)
        if folder.exists():
            shutil.copytree(folder, new)
        write_jsonl(new / PREDICTIONS, ({"id": key, "caption": caption} for key, caption in captions.items()))
        write_description(new, description)
        if folder.exists():
            shutil.rmtree(replaced, ignore_errors=True)
            folder.rename(replaced)
        try:
            new.rename(folder)
        finally:
            if replaced.exists() and not folder.exists():
                replaced.rename(folder)
    shutil.rmtree(replaced, ignore_errors=True)


def write_description(folder: Path, description: Description) -> None:
    write_text(folder / DESCRIPTION, stored_text(_FORMAT, _FORMAT_VERSION, description))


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
    about = folder / DESCRIPTION
    predictions = folder / PREDICTIONS
    advice = "Make the entry with `ctxcap leaderboard add`."
    if not (about.is_file() and predictions.is_file()):
        raise InputError(f"{folder} is not a folder with {DESCRIPTION} and {PREDICTIONS}. {advice}")
    check_name(folder.name, f"Rename {folder}.")
    stated = read_stored(about, _FORMAT, _FORMAT_VERSION, MEGABYTE, advice)
    if unread := sorted(stated.keys() - {"format", "format_version", *(each.name for each in fields(Description))}):
        log.warning("%s: ignored %s. Scores come from the predictions alone.", about, first_few(unread))
    description = as_shape(stated, Description, about, advice)
    check_description(description, board, str(about))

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
        leaks=description.leaks,
    )


def _made_on(build: Build, board: Board, ids: Collection[str]) -> MadeOn:
    references, inputs = hashes_of(board.items, ids)
    if references is None or build.references is None:
        stated, expected = build.all_references, board.references
    else:
        stated, expected = build.references, references
    if stated not in (None, expected):
        return "other references"
    if build.inputs == inputs:
        return "same inputs"
    return "same references" if stated else "another build"


def hashes_of(items: Sequence[Item], ids: Collection[str]) -> tuple[str | None, str]:
    """Of references, if the items have theirs, and of inputs.

    Only the given ids count, so a build that has lost videos can still match.
    """
    chosen = sorted((item for item in items if item.id in ids), key=lambda item: item.id)
    references = value_hash([[item.id, item.caption] for item in chosen])
    inputs = value_hash([[item.id, item.contexts, item.video] for item in chosen])
    return references if all(item.caption for item in chosen) else None, inputs


def check_name(name: str, advice: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"An entry's name is up to 80 of a-z, 0-9 and inner . _ -, and not {name!r:.90}. {advice}")


def check_description(description: Description, board: Board, source: str) -> None:
    if not (0 < len(description.model.strip()) <= 200 and 0 < len(description.authors.strip()) <= 2000):
        raise InputError(f"{source} needs a model of up to 200 characters, and authors of up to 2,000. Give both.")
    known = extra_inputs_of(board.task)
    if unknown := [name for name in description.saw if name not in known]:
        raise InputError(f"{source}: {unknown[0]!r:.50} is not known. Say what it saw from: {', '.join(known)}.")
    if not all(0 < len(reason.strip()) <= 500 for reason in description.control_reasons):
        raise InputError(f"{source} is a control, and must say why. Give a sentence of up to 500 characters.")
    if (link := description.link) is not None and not (_LINK.fullmatch(link) and link.isprintable()):
        raise InputError(f"{source}: the link {link!r:.100} is not an address. Begin it with https:// or http://.")
