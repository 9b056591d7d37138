"""A system's captions by id, checked against the references so that none is scored in the wrong place."""

import logging
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError, first_few
from ..files import StrPath
from .lsmdc_files import read_annotation_file
from .records import PREDICTION_KEYS, Record, read_records
from .references import CAPTION_LIMIT, References, python_records

log = logging.getLogger(__name__)

PredictionSource = StrPath | Mapping[Any, str] | Sequence[str]


def load_predictions(source: PredictionSource, references: References, ids_from: StrPath | None) -> dict[str, str]:
    """The captions for those of the references' ids that the source has, which must be some."""
    label = describe(source)
    if isinstance(source, str | os.PathLike):
        records = read_records(Path(source), PREDICTION_KEYS)
    else:
        records = python_records(source)
    if not records:
        raise InputError(f"{label} holds no captions. Write them to it first.")
    if ids_from is not None:
        records = _by_row_number(records, Path(ids_from), label)
    elif all(record.id is None for record in records):
        records = _by_order(records, references, label, is_file=isinstance(source, str | os.PathLike))
    captions = _captions(records, label)

    known = {item.id for item in references.items}
    extra = [key for key in captions if key not in known]
    if len(extra) == len(captions):
        advice = _why_unknown(records, references)
        raise InputError(f"{label}: none of its ids ({first_few(extra)}) is in {references.source}. {advice}")
    if extra:
        log.warning("%s: ignored %d id(s) not in %s: %s.", label, len(extra), references.source, first_few(extra))
    if empty := [key for key, caption in captions.items() if key in known and not caption.strip()]:
        log.warning("%s: %d empty caption(s) score 0: %s.", label, len(empty), first_few(empty))
    return {key: caption for key, caption in captions.items() if key in known}


def in_order(captions: Mapping[str, str], references: References, label: str, *, allow_missing: bool) -> list[str]:
    """One caption for each reference."""
    if missing := [item.id for item in references.items if item.id not in captions]:
        lack = f"{label} lacks {len(missing):,} of the {len(references.items):,} ids in {references.source}"
        if not allow_missing:
            raise InputError(f"{lack}: {first_few(missing)}. Add them, or pass --allow-missing to score them as empty.")
        log.warning("%s, which are scored as empty: %s.", lack, first_few(missing))
    return [captions.get(item.id, "") for item in references.items]


def describe(source: PredictionSource) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "The predictions"


def _captions(records: Sequence[Record], label: str) -> dict[str, str]:
    if without := [record.where for record in records if record.id is None]:
        raise InputError(f"{label}: no id at {first_few(without)}. Give every item an id.")
    if repeated := [key for key, count in Counter(record.id for record in records).items() if count > 1]:
        raise InputError(f"{label} has duplicate ids: {first_few(repeated)}. Keep one caption for each.")
    captions, not_text = {}, []
    for record in records:
        value = record.value[0] if isinstance(record.value, list | tuple) and len(record.value) == 1 else record.value
        if isinstance(value, str):
            captions[str(record.id)] = value
        else:
            not_text.append(record.id)
    if not_text:
        raise InputError(f'{label}: the caption is not one text for {first_few(not_text)}. Give a string; "" is none.')
    if long := [key for key, caption in captions.items() if len(caption) > CAPTION_LIMIT]:
        raise InputError(f"{label}: the caption of {first_few(long)} is over {CAPTION_LIMIT:,} characters. Cut it.")
    return captions


def _by_order(records: list[Record], references: References, label: str, *, is_file: bool) -> list[Record]:
    ids = [item.id for item in references.items]
    if is_file:
        filled = [record for record in records if str(record.value).strip()]
        known = set(ids)
        starts = (re.match(r'"?([^\t,;|"]+)"?[\t,;|]', str(record.value)) for record in filled)
        if 2 * sum(start is not None and start[1].strip() in known for start in starts) > len(filled):
            raise InputError(f"{label} begins its lines with ids but has no header. Add one: id, separator, caption.")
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
    return [
        replace(record, id=clips[str(record.id)])
        for record in records
        if first_rows.setdefault((clips[str(record.id)], repr(record.value)), record.id) == record.id
    ]


def _why_unknown(records: Sequence[Record], references: References) -> str:
    elsewhere = references.other_splits()
    if places := Counter(elsewhere[record.id] for record in records if record.id in elsewhere):
        config, split = places.most_common(1)[0][0]
        return f"They are in the {split} split of {config}: pass --config {config} --split {split}, or predict again."
    if all("video_id" in record.fields and str(record.id).isdigit() for record in records):
        return "In LSMDC's challenge format, video_id is a row number: pass --ids-from with LSMDC's file of those rows."
    return f"The ids there are like {references.items[0].id}. Check that the predictions were made for it."
