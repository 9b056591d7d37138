"""What predictions are scored against: a dataset's split, a file, or Python values."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import InputError, first_few
from ..files import StrPath, value_hash
from ..output.display import counted
from ..tasks.base import Task
from ..text.languages import is_english, lacks_spaces
from .captions import refuse_events
from .casts import PLACE_COLUMNS, characters_in, listed_cast, place_in_film
from .cells import as_id, is_missing, list_in_cell, structure_in_cell
from .forms import ITEM_LIMIT
from .options import Columns
from .records import Record, read_reference_file
from .suspicions import refuse_structure, refuse_wrapped_references
from .tables import column_name

log = logging.getLogger(__name__)

CAPTION_LIMIT = 50_000  # characters: room for three whole articles

ReferenceSource = StrPath | Mapping[Any, str | Sequence[str]] | Sequence[str | Sequence[str]]


@dataclass(frozen=True, slots=True)
class Reference:
    id: str
    captions: tuple[str, ...]
    names: tuple[str, ...] | None = None  # the characters in the captions, where known
    group: str | None = None
    cast: tuple[str, ...] = ()  # the film's characters; "Mara Voss / The Swift" is one with two names
    video: str | None = None  # if the film is in several, each with its own clock
    start: float | None = None  # seconds
    main_cast: tuple[str, ...] = ()  # where a dataset publishes a shorter list for CRITIC


@dataclass(frozen=True)
class References:
    items: tuple[Reference, ...]
    source: str  # for messages
    task: Task | None = None
    other_splits: Callable[[], dict[str, tuple[str, str]]] = dict  # the dataset's config and split for any id
    other_ids: Mapping[str, Set[str | None]] = field(default_factory=dict)  # a file's other columns of ids
    columns: tuple[str, ...] = ()  # those that `read_column` can give
    read_column: Callable[[str], Mapping[str, object]] = lambda name: {}  # a column's values, by id
    leaks: tuple[str, ...] = ()  # a sentence for each kind that the dataset's build was allowed to keep
    are_of_one_system: bool = False  # they were read from a file of predictions, and so may lack items
    # A board's. It keeps the numbers that it was made with, so its language is not looked at again.
    pinned_tokenizer: str | None = None

    @cached_property
    def texts(self) -> list[str]:
        return [text for item in self.items for text in item.captions]

    @cached_property
    def is_english(self) -> bool:
        return self.pinned_tokenizer is not None or is_english(self.texts)

    @cached_property
    def lacks_spaces(self) -> bool:
        return self.pinned_tokenizer is None and lacks_spaces(self.texts)

    @property
    def has_contexts(self) -> bool:
        return "contexts" in self.columns and (self.task is None or self.task.has_contexts)

    @cached_property
    def contexts(self) -> list[tuple[str, ...]]:
        """Each item's contexts, read on first use."""
        by_id = self.read_column("contexts")
        return [_contexts(by_id[item.id], f"{self.source}, item {item.id}") for item in self.items]

    @cached_property
    def hash(self) -> str:
        """Independent of the items' order, as the scores are."""
        return value_hash(sorted([item.id, item.captions, item.names, item.group] for item in self.items))

    @cached_property
    def cast_hash(self) -> str | None:
        """Of the casts and the items' places in their films, or None if there is no cast."""
        rows = sorted([item.id, item.cast, item.video, item.start] for item in self.items if item.cast)
        return value_hash(rows) if rows else None


def load_references(
    references: ReferenceSource | None,
    dataset: StrPath | None,
    config: str | None,
    split: str,
    *,
    columns: Columns | None = None,
    predictions: object = None,
) -> References:
    """Without `references` or a `dataset`, they are those that the file of `predictions` holds beside its captions."""
    if references is None and dataset is None and isinstance(predictions, str | os.PathLike):
        return _from_file(Path(predictions), columns, has_predictions=True)
    if references is None and dataset is not None:
        if columns is not None and (columns.reference_id or columns.reference_caption):
            raise InputError("The options that begin with --reference- name a file's columns. A dataset needs none.")
        return _regrouped(_from_dataset(dataset, config, split), columns)
    if references is None or dataset is not None:
        raise InputError("Give one thing to score against: --dataset DIR or --references FILE.")
    if config is not None or split != "test":
        raise InputError("--config and --split choose from a dataset. Leave them out with --references.")
    if isinstance(references, str | os.PathLike):
        return _from_file(Path(references), columns)
    return _regrouped(_from_records(python_records(references), "the references"), columns)


def python_records(values: Any) -> list[Record]:
    """From a mapping, a sequence or a pandas Series."""
    if isinstance(values, Set):
        raise InputError("A set has no order, so its texts would meet the wrong items. Give a list, or a dict by id.")
    # A Series holds ids in an index that has a name or is of texts. Any other only counts rows.
    index: Any = getattr(values, "index", None)
    has_ids = hasattr(index, "dtype") and (index.name is not None or index.dtype.kind not in "iu")
    if has_ids or isinstance(values, Mapping):
        pairs = values.items()
        records = [Record(f"key {key!r:.50}", as_id(key, "An item"), value) for key, value in pairs]
    else:
        records = [Record(f"item {number}", None, value) for number, value in enumerate(values)]
    if len(records) > ITEM_LIMIT:
        raise InputError(f"{len(records):,} items are over the limit of {ITEM_LIMIT:,}. Score a sample.")
    return records


def _from_dataset(dataset: StrPath, config: str | None, split: str) -> References:
    from ..dataset.folder import open_split  # only here, so that scoring against a file starts sooner
    from ..dataset.manifest import captions_of

    found = open_split(dataset, config, split)
    optional = [name for name in ("captions", "names", "cast", *PLACE_COLUMNS) if name in found.columns]
    optional += ["contexts"] if found.task.lists_cast else []

    main_casts = found.manifest.main_casts

    def reference(row: Mapping[str, Any]) -> Reference:
        names = tuple(row["names"]) if "names" in row else None
        cast = characters_in(row["contexts"][-1]) if row.get("contexts") else listed_cast(row.get("cast"), row["id"])
        video, start = place_in_film(row, row["id"])
        main_cast = main_casts.get(row["group"], ())
        return Reference(row["id"], tuple(captions_of(row)), names, row["group"], cast, video, start, main_cast)

    items = _sharing_casts(map(reference, found.rows("id", "caption", "group", *optional)))

    def other_splits() -> dict[str, tuple[str, str]]:
        rows = sorted(found.manifest.rows, key=lambda row: row.config == found.config)
        return {row.id: (row.config, row.split) for row in rows}

    def read_column(name: str) -> dict[str, object]:
        return {row["id"]: row[name] for row in found.rows("id", name)}

    source = f"the {split} split of {found.config}"
    return References(
        items,
        source,
        found.task,
        other_splits,
        columns=tuple(found.columns),
        read_column=read_column,
        leaks=tuple(found.manifest.leaks),
    )


def _regrouped(references: References, columns: Columns | None) -> References:
    if columns is None or columns.group is None:
        return references
    name = next((name for name in references.columns if column_name(name) == column_name(columns.group)), None)
    if name is None:
        raise InputError(
            f"There is no column {columns.group!r:.70} in {references.source} to group by. "
            f"Its columns are: {', '.join(references.columns) or 'none'}."
        )
    groups = references.read_column(name)
    items = (replace(item, group=_group(groups[item.id], f"The {name} of {item.id}")) for item in references.items)
    return replace(references, items=tuple(items))


def _group(value: object, where: str) -> str | None:
    return None if is_missing(value) else as_id(value, where)


def _from_file(path: Path, columns: Columns | None, *, has_predictions: bool = False) -> References:
    file = read_reference_file(path, columns, has_predictions=has_predictions)
    records = list(file.records)
    while records and records[-1].id is None and records[-1].value == "" and records[-1].where.startswith("line"):
        records.pop()  # blank lines at the end
    references = _from_records(records, str(path), file.group_column)
    captions = references.texts
    refuse_structure(captions, str(path))
    refuse_wrapped_references(captions, str(path))
    counts = f"{counted(len(captions), 'reference')} of {counted(len(references.items), 'item')}"
    log.info("Read %s from %s: %s.", counts, path, file.description)
    return replace(references, other_ids=file.other_ids(), are_of_one_system=has_predictions)


def _from_records(records: Sequence[Record], source: str, group_column: str | None = None) -> References:
    """An id may have several rows of one caption each, as in COCO's annotations, or one row with a list."""
    first_records: dict[str, Record] = {}
    captions: dict[str, list[str]] = {}
    repeated = []
    unusable = []
    for number, record in enumerate(records):
        key = str(number) if record.id is None else record.id
        texts = _texts(record.value)
        if not texts or not all(text.strip() and len(text) <= CAPTION_LIMIT for text in texts):
            unusable.append(record.where)
        elif record.fields and isinstance(record.value, str) and is_missing(record.value):
            raise InputError(
                f"{source}, {record.where}: the reference {record.value!r} is a word for a missing value. Mend or "
                f'remove that row, or write ["{record.value}"] if that is the caption.'
            )
        elif key in captions and (time := _other_time(record, first_records[key])):
            refuse_events(f"{source}, {record.where}", time)
        elif key in captions and not isinstance(record.value, str):
            repeated.append(key)
        else:
            first_records.setdefault(key, record)
            captions.setdefault(key, []).extend(texts)
    if unusable:
        raise InputError(
            f"In {source}, {first_few(unusable)}: captions must be one or more texts, none blank or over "
            f"{CAPTION_LIMIT:,} characters. Mend or remove those items."
        )
    if repeated:
        raise InputError(f"In {source}, ids are repeated: {first_few(repeated)}. Give each id one list of captions.")
    if len({record.id is None for record in records}) != 1:
        raise InputError(f"In {source}, {'only some items have ids' if records else 'there are no items'}. Add them.")
    has_cast = any(not is_missing(record.fields.get("cast")) for record in first_records.values())
    items = _sharing_casts(
        _reference(key, captions[key], record, source, group_column, has_cast=has_cast)
        for key, record in first_records.items()
    )

    def read_column(name: str) -> dict[str, object]:
        return {key: record.fields.get(name) for key, record in first_records.items()}

    columns = dict.fromkeys(name for record in first_records.values() for name in record.fields)
    return References(items, source, columns=tuple(columns), read_column=read_column)


def _other_time(record: Record, first: Record) -> str | None:
    """The column in which two rows of one id have different times."""
    for name in ("start", "start_time", "timestamp", "segment"):
        if not is_missing(record.fields.get(name)) and record.fields[name] != first.fields.get(name):
            return name
    return None


def _reference(
    key: str, captions: list[str], record: Record, source: str, group_column: str | None, *, has_cast: bool
) -> Reference:
    where = f"{source}, {record.where}"
    names = _listed(record, "names", where)
    cast = listed_cast(record.fields.get("cast"), where)
    video, start = place_in_film(record.fields, where) if has_cast else (None, None)
    group = _group(record.fields.get(group_column or "group"), where)
    return Reference(key, tuple(captions), names, group, cast, video, start, _listed(record, "main_cast", where) or ())


def _sharing_casts(items: Iterable[Reference]) -> tuple[Reference, ...]:
    """A film's cast need stand in only one of its rows."""
    listed = list(items)
    casts = dict(sorted({(item.group, item.cast) for item in listed if item.group is not None and item.cast}))
    return tuple(
        replace(item, cast=casts[item.group]) if not item.cast and item.group in casts else item for item in listed
    )


def _listed(record: Record, column: str, where: str) -> tuple[str, ...] | None:
    listed = list_in_cell(record.fields.get(column), where)
    texts = None if listed is None else _texts(listed)
    if listed is not None and texts is None:
        raise InputError(f"{where}: {column} must be a list of texts. Mend that item.")
    return texts


def _contexts(value: object, where: str) -> tuple[str, ...]:
    texts = _texts(structure_in_cell(value, where)) if value else ()
    if texts is None:
        raise InputError(f"{where}: contexts must be a text or a list of texts. Mend that item.")
    return texts


def _texts(value: object) -> tuple[str, ...] | None:
    if isinstance(value, str):
        return (value,)
    if isinstance(value, Iterable) and not isinstance(value, Mapping) and all(isinstance(v, str) for v in value):
        return tuple(value)
    return None
