"""How a file of predictions was made. `ctxcap predict` stores this beside the file, and boards read it."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .files import MEGABYTE, StrPath, file_hash, write_text

log = logging.getLogger(__name__)

FORMAT = "ctxcap-provenance"
FORMAT_VERSION = 2  # added leaks, arguments_hash and job_hash
SUFFIX = ".meta.json"

_SIZE_LIMIT = 100 * MEGABYTE
_ADVICE = "Delete it, or run `ctxcap predict` again."


@dataclass(frozen=True)
class Provenance:
    ctxcap_version: str
    predictions_sha256: str
    predictor: str
    settings: dict[str, Any]
    inputs: list[str]  # the columns that the predictor was given; "video" stands for the pixels
    dataset_hash: str
    config: str
    split: str
    shuffled: list[str] = field(default_factory=list)  # the sources that were moved: "contexts" or "video"
    limit: int | None = None
    control_reasons: list[str] = field(default_factory=list)  # whole sentences; none unless it is a control
    skipped: dict[str, str] = field(default_factory=dict)  # by id, why a row has no caption
    # Whole sentences: what `predict --allow-leaks` let through, and the leaks of the datasets behind the predictions.
    leaks: list[str] = field(default_factory=list)
    arguments_hash: str = ""  # of the command's arguments, by which it knows its own earlier output
    job_hash: str = ""  # of the model and the rows that they stood for at the time

    @property
    def is_control(self) -> bool:
        return bool(self.control_reasons)


def provenance_path(predictions: StrPath) -> Path:
    """`lead.jsonl` has `lead.jsonl.meta.json`."""
    path = Path(predictions).resolve()
    return path.with_name(path.name + SUFFIX)


def write_provenance(predictions: StrPath, provenance: Provenance) -> None:
    from .stored import stored_text

    write_text(provenance_path(predictions), stored_text(FORMAT, FORMAT_VERSION, provenance))


def read_provenance(predictions: StrPath) -> Provenance | None:
    """None if the predictions have no such record, or if it describes an earlier file of their name.

    Editing the file does not undo a leak or make a control a result, so a record that names either still holds.
    """
    provenance = stored_provenance(predictions)
    if provenance is None or provenance.predictions_sha256 == file_hash(Path(predictions)):
        return provenance
    record = provenance_path(predictions)
    if provenance.leaks or provenance.is_control:
        log.warning(
            "%s has changed since it was recorded as %s, and still counts as that. If it now holds another "
            "system's captions, delete %s.",
            predictions,
            "a control" if provenance.is_control else "made with a leak",
            record,
        )
        return provenance
    log.warning("%s has changed since %s was written, so that record is ignored.", predictions, record.name)
    return None


def stored_provenance(predictions: StrPath) -> Provenance | None:
    """The record, whether or not the file is still the one that it describes."""
    path = provenance_path(predictions)
    if not path.is_file():
        return None
    from .stored import as_shape, read_stored  # only now, so that scoring a file without a record starts sooner

    return as_shape(read_stored(path, FORMAT, FORMAT_VERSION, _SIZE_LIMIT, _ADVICE), Provenance, path, _ADVICE)
