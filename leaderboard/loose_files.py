"""Prediction files that are ranked without a board."""

import logging
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ..benchmark.errors import InputError
from ..benchmark.files import StrPath
from ..benchmark.formats.objects import DELIMITED_SUFFIXES, JSON_SUFFIXES
from ..benchmark.formats.options import Columns, Wrapping
from ..benchmark.formats.predictions import load_predictions
from ..benchmark.formats.records import read_prediction_file
from ..benchmark.formats.references import References
from ..benchmark.provenance import SUFFIX as PROVENANCE_SUFFIX
from ..benchmark.provenance import read_provenance
from ..benchmark.text.words import plain_words
from .board import BOARD
from .entries import Entry, coverage_of

log = logging.getLogger(__name__)

_SUFFIXES = (*JSON_SUFFIXES, *DELIMITED_SUFFIXES, ".parquet", ".txt")


def prediction_files(paths: Sequence[Path], others: Collection[Path], columns: Columns | None) -> list[Path]:
    """Each system is named after its file. `others`, such as the references, count only if they hold a system too."""
    files: dict[str, Path] = {}
    for given in paths:
        found = [given]
        if given.is_dir():
            found = [path for path in sorted(given.glob("[!.]*")) if path.suffix.lower() in _SUFFIXES]
        for path in found:
            if path.name.endswith(PROVENANCE_SUFFIX):  # a shell's * brings these along too
                continue
            if path.exists() and any(map(path.samefile, others)) and not _has_system_column(path, columns):
                log.info("Left out %s, which holds no system's captions.", path)
            elif files.setdefault(path.stem, path) != path:
                raise InputError(f"{files[path.stem]} and {path} would both be listed as {path.stem}. Rename one.")
    if not files:
        raise InputError(f"No {BOARD} or prediction files ({', '.join(_SUFFIXES)}) were found. Give some.")
    return list(files.values())


def loose_entry(
    path: Path, references: References, ids_from: StrPath | None, columns: Columns | None, wrapping: Wrapping
) -> Entry:
    captions = load_predictions(path, references, ids_from, columns=columns, wrapping=wrapping)
    provenance = read_provenance(path)
    reasons = provenance.control_reasons if provenance else []
    if not provenance and _are_the_references(captions, references):
        reasons = ["Its captions are the references themselves."]
    return Entry(
        name=path.stem,
        captions=captions,
        coverage=coverage_of(captions, len(references.items)),
        control_reasons=reasons,
        leaks=[leak for leak in (provenance.leaks if provenance else ()) if leak not in references.leaks],
    )


def _has_system_column(path: Path, columns: Columns | None) -> bool:
    """Whether a system's captions stand beside the references, as in the files of audio description."""
    with suppress(InputError):
        file = read_prediction_file(path, columns)
        are_named = columns is not None and bool(columns.caption and columns.reference_caption)
        return are_named or any(record.reference for record in file.records)
    return False


def _are_the_references(captions: Mapping[str, str], references: References) -> bool:
    """Of all the items or of some, such as one film's."""
    captioned = [item for item in references.items if captions.get(item.id, "").strip()]
    copies = [plain_words(captions[item.id]) in map(plain_words, item.captions) for item in captioned]
    return bool(copies) and all(copies)
