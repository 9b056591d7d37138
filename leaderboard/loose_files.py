"""Prediction files that are ranked without a board."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from ..benchmark.errors import InputError
from ..benchmark.files import StrPath
from ..benchmark.formats.options import Columns, Wrapping
from ..benchmark.formats.predictions import load_predictions
from ..benchmark.formats.references import References
from ..benchmark.provenance import SUFFIX as PROVENANCE_SUFFIX
from ..benchmark.provenance import read_provenance
from ..benchmark.text.words import plain_words
from .board import BOARD
from .entries import Entry, coverage_of

_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".txt")


def prediction_files(paths: Sequence[Path], others: Collection[Path]) -> dict[str, Path]:
    """By the system's name, which is its file's without the suffix. `others`, such as the references, are left out."""
    files: dict[str, Path] = {}
    for given in paths:
        found = [given]
        if given.is_dir():
            found = [path for path in sorted(given.glob("[!.]*")) if path.suffix.lower() in _SUFFIXES]
        for path in found:
            # A shell's * brings these along too.
            if path.name.endswith(PROVENANCE_SUFFIX) or (path.exists() and any(map(path.samefile, others))):
                continue
            if files.setdefault(path.stem, path) != path:
                raise InputError(f"{files[path.stem]} and {path} would both be listed as {path.stem}. Rename one.")
    if not files:
        raise InputError(f"No {BOARD} or prediction files ({', '.join(_SUFFIXES)}) were found. Give some.")
    return files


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


def _are_the_references(captions: Mapping[str, str], references: References) -> bool:
    return all(plain_words(captions.get(item.id, "")) in map(plain_words, item.captions) for item in references.items)
