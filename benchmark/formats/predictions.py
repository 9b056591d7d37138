"""A system's captions by id, checked against the references so that none is scored in the wrong place."""

import logging
import os
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError, first_few
from ..files import StrPath
from ..output.display import counted
from ..provenance import read_provenance
from ..text.languages import lacks_spaces, unspaced
from .cells import is_missing
from .columns import USUAL_IDS
from .ids import refuse_changed_ids, respellings
from .lsmdc_files import read_annotation_file
from .matching import match_by_reference, misplaced_rows
from .options import Columns, Wrapping
from .records import CaptionFile, Record, read_prediction_file
from .references import CAPTION_LIMIT, References, python_records
from .suspicions import refuse_structure
from .wrapped import without_wrapping

log = logging.getLogger(__name__)

PredictionSource = StrPath | Mapping[Any, str] | Sequence[str]

_SUSPICIOUS_SHARE = 0.1  # of predictions that equal a reference


def load_predictions(
    source: PredictionSource,
    references: References,
    ids_from: StrPath | None,
    *,
    columns: Columns | None = None,
    wrapping: Wrapping = "refuse",
    quiet: bool = False,
) -> dict[str, str]:
    """The captions for those of the references' ids that the source has, which must be some.

    `quiet` is for a file that ctxcap stored: its captions are taken as they stand, without notes on how it was read.
    """
    label = describe(source)
    file = None
    if isinstance(source, str | os.PathLike):
        file = read_prediction_file(Path(source), columns, [item.id for item in references.items], references.texts)
        records = file.records
    else:
        records = python_records(source)
    records = _with_ids(records, file, references, ids_from, label)
    given = _captions(records, label, clean=wrapping == "clean")

    known = {item.id for item in references.items}
    captions = {key: caption for key, caption in given.items() if key in known}
    # A row that repeats its reference has shown whose caption it is.
    id_column = file.id_column if file and not records[0].reference else None
    _check_reference_ids(given.keys(), references, label, id_column=id_column)
    extra = [key for key in given if key not in known]
    if not captions:
        advice = _why_unknown(records, references, file)
        raise InputError(f"{label}: none of its ids ({first_few(extra)}) is in {references.source}. {advice}")
    if extra:
        if not (quiet or records[0].reference):
            refuse_changed_ids(given.keys(), known, label, references.source)
        log.warning(
            "%s: ignored %s not in %s: %s.", label, counted(len(extra), "id"), references.source, first_few(extra)
        )
    if not quiet:
        if file is not None:
            log.info("Read %s from %s: %s.", counted(len(given), "prediction"), label, file.description)
        captions = _checked(captions, source, references, wrapping)
    empty = [key for key, caption in captions.items() if not caption.strip()]
    if empty:
        log.warning("%s: %s will score 0: %s.", label, counted(len(empty), "empty caption"), first_few(empty))
    return captions


def _with_ids(
    records: list[Record], file: CaptionFile | None, references: References, ids_from: StrPath | None, label: str
) -> list[Record]:
    """Each record with the references' spelling of its id, however the source says whose caption it is."""
    if not records:
        raise InputError(f"{label} holds no captions. Write them to it first.")
    if ids_from is not None:
        return _by_row_number(records, Path(ids_from), label)
    if file is not None and file.match_column is not None:
        return match_by_reference(file, references, label)
    if all(record.id is None for record in records):
        records = _by_order(records, references, label, is_file=file is not None)
    respelled = respellings((record.id or "" for record in records), {item.id for item in references.items})
    records = [replace(record, id=respelled[record.id]) if record.id in respelled else record for record in records]
    if not (wrong := misplaced_rows(records, references)):
        return records
    if file is not None and file.id_column not in (None, *USUAL_IDS):
        log.info("%s: %r numbers the rows of another table, so they go by their references.", label, file.id_column)
        return match_by_reference(file, references, label)
    raise InputError(
        f"{label}, {first_few([record.where for record in wrong])}: the row would be scored as the item {wrong[0].id} "
        f"of {references.source}, but it has another item's reference, {wrong[0].reference!r:.100}. Take out any "
        "--id-column and the file's own ids, so that its rows are matched by their references."
    )


def _checked(
    captions: dict[str, str], source: PredictionSource, references: References, wrapping: Wrapping
) -> dict[str, str]:
    """The captions as they are to be scored, once they are known to be captions."""
    label = describe(source)
    is_file = isinstance(source, str | os.PathLike)
    try:
        captions = without_wrapping(captions, references, label, wrapping)
        if is_file and wrapping != "as-is":
            refuse_structure(captions.values(), label)
        # Where the references lack them too, that is for the metrics to judge.
        if lacks_spaces(list(captions.values())) and not references.lacks_spaces:
            raise InputError(unspaced(label))
    except InputError:
        # A control is meant to be nonsense.
        provenance = read_provenance(label) if is_file else None
        if provenance is None or not provenance.is_control:
            raise
    _warn_of_copies(captions, references, label)
    return {key: unicodedata.normalize("NFC", caption) for key, caption in captions.items()}


def in_order(
    captions: Mapping[str, str], references: References, label: str, *, allow_missing: bool | None = None
) -> list[str]:
    """One caption for each reference. `allow_missing` is None on a command that has no such option."""
    if missing := [item.id for item in references.items if item.id not in captions]:
        lack = f"{label} lacks {len(missing):,} of the {len(references.items):,} ids in {references.source}"
        if allow_missing is None:
            raise InputError(f'{lack}: {first_few(missing)}. Add them; "" is no caption.')
        if not allow_missing:
            raise InputError(
                f"{lack}: {first_few(missing)}. Add them, or pass --allow-missing to score them as empty, "
                "or --subset to leave them out."
            )
        log.warning("%s, which are scored as empty: %s.", lack, first_few(missing))
    return [captions.get(item.id, "") for item in references.items]


def describe(source: PredictionSource) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "The predictions"


def _captions(records: Sequence[Record], label: str, *, clean: bool) -> dict[str, str]:
    if without := [record.where for record in records if record.id is None]:
        raise InputError(f"{label}: no id at {first_few(without)}. Give every item an id.")
    if repeated := [key for key, count in Counter(record.id for record in records).items() if count > 1]:
        raise InputError(f"{label} has duplicate ids: {first_few(repeated)}. Keep one caption for each.")
    captions = {}
    not_text = []
    for record in records:
        value = record.value
        while isinstance(value, list | tuple) and len(value) == 1:
            value = value[0]
        if isinstance(value, str):
            captions[str(record.id)] = value
        elif clean and is_missing(value):  # a failed answer, as pandas keeps it
            captions[str(record.id)] = ""
        else:
            not_text.append(record.id)
    if not_text:
        raise InputError(
            f"{label}: the caption is not one text for {first_few(not_text)}. Give each a string: one of the "
            'candidates where a list holds several, and "" where there is none. --clean takes a null for that.'
        )
    if long := [key for key, caption in captions.items() if len(caption) > CAPTION_LIMIT]:
        raise InputError(f"{label}: the caption of {first_few(long)} is over {CAPTION_LIMIT:,} characters. Cut it.")
    return captions


def _by_order(records: list[Record], references: References, label: str, *, is_file: bool) -> list[Record]:
    ids = [item.id for item in references.items]
    if is_file:
        filled = [record for record in records if str(record.value).strip()]
        # A blank line is an empty caption, unless the count shows it to be only spacing.
        while len(records) > len(ids) and not str(records[-1].value).strip():
            records.pop()
        if len(filled) == len(ids):
            records = filled
    if len(records) != len(ids):
        raise InputError(
            f"{label}: {len(records):,} captions without ids, but {references.source} has {len(ids):,} items. "
            "Give one caption for each item, in its order and without a title, or give ids."
        )
    return [replace(record, id=key) for record, key in zip(records, ids, strict=True)]


def _by_row_number(records: Sequence[Record], annotations: Path, label: str) -> list[Record]:
    """LSMDC's challenge format, whose ids count the rows of one of LSMDC's files from 1."""
    clips = {str(number): row.id for number, row in enumerate(read_annotation_file(annotations), start=1)}
    if not {record.id for record in records}.isdisjoint(clips.values()):
        return list(records)  # it has clip ids, and is being compared with a file that has not
    if wrong := [record.id or record.where for record in records if record.id not in clips]:
        raise InputError(
            f"{label}: {first_few(wrong)} is no row number of {annotations}, which has rows 1 to {len(clips):,}. "
            "Give --ids-from the file that the predictions were made for, and only for LSMDC's challenge format."
        )
    # A clip with several sentences has several rows. The same caption for each of them is one prediction.
    first_rows: dict[tuple[str, str], str | None] = {}
    kept = []
    for record in records:
        clip = clips[str(record.id)]
        first_row = first_rows.setdefault((clip, repr(record.value)), record.id)
        if first_row == record.id:
            kept.append(replace(record, id=clip))
    return kept


def _check_reference_ids(ids: Set[str], references: References, label: str, *, id_column: str | None) -> None:
    """Refuse predictions that fit another of the reference file's columns better than the one taken for its ids."""
    matched = sum(item.id in ids for item in references.items)
    for name, others in references.other_ids.items():
        matched_there = len(others & ids)
        has_same_name = name == id_column and name != "id"
        if matched_there > matched or (has_same_name and matched_there == matched and matched):
            raise InputError(
                f"The ids of {label} seem to be those of the column {name!r} in {references.source}, which has "
                "several columns of ids. Choose with --reference-id-column."
            )


def _warn_of_copies(captions: Mapping[str, str], references: References, label: str) -> None:
    def bare(text: str) -> str:
        return text.lower().strip().rstrip(" .")

    copies = [
        item.id
        for item in references.items
        if captions.get(item.id) and bare(captions[item.id]) in map(bare, item.captions)
    ]
    if len(copies) > _SUSPICIOUS_SHARE * len(captions):
        log.warning(
            "%s: for %s of %s, the caption equals a reference word for word (%s). Unless they are short and common "
            "sentences, check that the right column was read and that the system never saw the references.",
            label,
            f"{len(copies):,}",
            counted(len(captions), "item"),
            first_few(copies),
        )


def _why_unknown(records: Sequence[Record], references: References, file: CaptionFile | None) -> str:
    elsewhere = references.other_splits()
    places = Counter(elsewhere[record.id] for record in records if record.id in elsewhere)
    if places:
        config, split = places.most_common(1)[0][0]
        return f"They are in the {split} split of {config}: pass --config {config} --split {split}, or predict again."
    if file is not None:
        known = {item.id for item in references.items}
        for name in file.table.names:
            if 2 * len(known.intersection(file.table.ids(name))) > len(records):
                return f"Its column {name!r} has ids that are. If those are the ids, pass --id-column {name}."
    if all("video_id" in record.fields and str(record.id).isdigit() for record in records):
        return "In LSMDC's challenge format, video_id is a row number: pass --ids-from with LSMDC's file of those rows."
    advice = f"The ids there are like {references.items[0].id}. Check that the predictions were made for it."
    if file is not None and file.id_column not in USUAL_IDS:
        advice += f" If {file.id_column!r} holds no ids, give the file a column 'id' that does."
    return advice
