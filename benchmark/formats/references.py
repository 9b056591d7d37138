"""What predictions are scored against: a dataset's split, a file, or Python values."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..dataset.folder import open_split
from ..dataset.manifest import captions_of
from ..errors import InputError, first_few
from ..files import StrPath, value_hash
from ..tasks.base import Task
from .records import ITEM_LIMIT, REFERENCE_KEYS, Record, as_id, read_records

CAPTION_LIMIT = 50_000  # characters: room for three whole articles

ReferenceSource = StrPath | Mapping[Any, str | Sequence[str]] | Sequence[str | Sequence[str]]


@dataclass(frozen=True, slots=True)
class Reference:
    id: str
    captions: tuple[str, ...]
    names: tuple[str, ...] | None = None  # the characters in the captions, where known
    group: str | None = None


@dataclass(frozen=True)
class References:
    items: tuple[Reference, ...]
    source: str  # for messages
    task: Task | None = None
    other_splits: Callable[[], dict[str, tuple[str, str]]] = dict  # the dataset's config and split for any id

    @cached_property
    def hash(self) -> str:
        """Independent of the items' order, as the scores are."""
        return value_hash(sorted([item.id, item.captions, item.names, item.group] for item in self.items))


def load_references(
    references: ReferenceSource | None, dataset: StrPath | None, config: str | None, split: str
) -> References:
    if references is None and dataset is not None:
        return _from_dataset(dataset, config, split)
    if references is None or dataset is not None:
        raise InputError("Give one thing to score against: --dataset DIR or --references FILE.")
    if config is not None or split != "test":
        raise InputError("--config and --split choose from a dataset. Leave them out with --references.")
    if isinstance(references, str | os.PathLike):
        return _from_records(read_records(Path(references), REFERENCE_KEYS), str(references))
    return _from_records(python_records(references), "the references")


def python_records(values: Mapping[Any, object] | Iterable[object]) -> list[Record]:
    if isinstance(values, Mapping):
        records = [Record(f"key {key!r:.50}", as_id(key, "An item"), value) for key, value in values.items()]
    else:
        records = [Record(f"item {number}", None, value) for number, value in enumerate(values)]
    if len(records) > ITEM_LIMIT:
        raise InputError(f"{len(records):,} items are over the limit of {ITEM_LIMIT:,}. Score a sample.")
    return records


def _from_dataset(dataset: StrPath, config: str | None, split: str) -> References:
    found = open_split(dataset, config, split)
    optional = [name for name in ("captions", "names") if name in found.columns]
    items = tuple(
        Reference(row["id"], tuple(captions_of(row)), tuple(row["names"]) if "names" in row else None, row["group"])
        for row in found.rows("id", "caption", "group", *optional)
    )

    def other_splits() -> dict[str, tuple[str, str]]:
        rows = sorted(found.manifest.rows, key=lambda row: row.config == found.config)
        return {row.id: (row.config, row.split) for row in rows}

    return References(items, f"the {split} split of {found.config}", found.task, other_splits)


def _from_records(records: Sequence[Record], source: str) -> References:
    items: dict[str, Reference] = {}
    repeated, unusable = [], []
    while records and records[-1].id is None and records[-1].value == "" and records[-1].where.startswith("line"):
        records = records[:-1]
    for number, record in enumerate(records):
        key = str(number) if record.id is None else record.id
        captions, names = _texts(record.value), _texts(record.fields.get("names", []))
        if not captions or names is None or not all(text.strip() and len(text) <= CAPTION_LIMIT for text in captions):
            unusable.append(record.where)
        elif key not in items:
            group = None if record.fields.get("group") in (None, "") else as_id(record.fields["group"], source)
            has_names = isinstance(record.fields.get("names"), list)
            items[key] = Reference(key, captions, names if has_names else None, group)
        elif isinstance(record.value, str):  # one row for each reference, as in COCO's annotations
            items[key] = Reference(key, items[key].captions + captions, items[key].names, items[key].group)
        else:
            repeated.append(key)
    if unusable:
        raise InputError(
            f"In {source}, {first_few(unusable)}: captions must be one or more texts, none blank or over "
            f"{CAPTION_LIMIT:,} characters, and names a list of texts. Mend or remove those items."
        )
    if repeated:
        raise InputError(f"In {source}, ids are repeated: {first_few(repeated)}. Give each id one list of captions.")
    if len({record.id is None for record in records}) != 1:
        raise InputError(f"In {source}, {'only some items have ids' if records else 'there are no items'}. Add them.")
    return References(tuple(items.values()), source)


def _texts(value: object) -> tuple[str, ...] | None:
    if isinstance(value, str):
        return (value,)
    if isinstance(value, Iterable) and not isinstance(value, Mapping) and all(isinstance(v, str) for v in value):
        return tuple(value)
    return None
