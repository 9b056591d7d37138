"""Predictions that have no ids of ours, matched by the film and the reference that each row repeats.

Systems of audio description write such files. Their times are not the published ones, so they only help to tell apart
the rows of one film that have the same reference.
"""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from ..errors import InputError, first_few
from ..output.display import counted
from ..text.words import plain_words
from .cells import id_or_none
from .columns import FILM_COLUMNS
from .records import CaptionFile, Record
from .references import References

log = logging.getLogger(__name__)

_SPANS = (("start", "end"), ("video_start", "video_end"))
_NEAR = 1.5  # seconds between the middles of two spans of one clip
_FEW = 50  # rows with one film and reference; more are matched in order, since each is compared with each


def match_by_reference(file: CaptionFile, references: References, label: str) -> list[Record]:
    """The file's records with the references' ids."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, item in enumerate(references.items):
        for words in dict.fromkeys(map(_words, item.captions)):
            places[words].append(place)
    choices = [places.get(_words(record.reference), []) for record in file.records]
    films = _films(references)
    if column := _film_column(file, films, choices):
        choices = [
            [place for place in found if _film(record.fields.get(column)) in films[place]]
            for record, found in zip(file.records, choices, strict=True)
        ]
    lost = [record for record, found in zip(file.records, choices, strict=True) if not found]
    # Where the references are only the rows that another system has, this one may have more.
    may_have_more = references.are_of_one_system and len(lost) < len(choices)
    if lost and not may_have_more:
        film = f" in the film {lost[0].fields.get(column)!r:.60}" if column else ""
        raise InputError(
            f"{label}, {first_few([record.where for record in lost])}: no item of {references.source} has that row's "
            f"reference. The first is {lost[0].reference!r:.100}{film}. Check that the file was made for this set, "
            "or take those rows out."
        )

    chosen = _Repeats(file, references, choices).choose()
    spare = [record.where for row, record in enumerate(file.records) if row not in chosen]
    if spare and not may_have_more:
        raise InputError(
            f"{label}, {first_few(spare)}: another row has the same reference. Keep one row for each item."
        )
    if spare:
        log.warning(
            "%s: ignored %s not in %s: %s.", label, counted(len(spare), "row"), references.source, first_few(spare)
        )
    return [replace(file.records[row], id=references.items[place].id) for row, place in sorted(chosen.items())]


def misplaced_rows(records: Sequence[Record], references: References) -> list[Record]:
    """Of rows that were matched by id or by order, those that repeat another item's reference.

    Where the references are only one system's rows, that may be an item which they lack.
    """
    if not any(record.reference for record in records):
        return []
    own = {item.id: set(map(_words, item.captions)) for item in references.items}
    every = set().union(*own.values())
    quoted = [(record, words) for record in records if record.id in own and (words := _words(record.reference))]
    return [
        record
        for record, words in quoted
        if words not in own[str(record.id)] and (words in every or references.are_of_one_system)
    ]


def _words(text: str) -> str:
    """What survives a spreadsheet, or a script that lowers the case, and splits off or drops the punctuation."""
    return "".join(plain_words(re.sub("['’]", "", text)))


def _film(value: object) -> str:
    """A path names the video that it ends in."""
    return re.sub(r".*[/\\]|\.(?:mp4|mkv|avi|webm|tar)$", "", id_or_none(value) or "")


def _films(references: References) -> list[set[str]]:
    """For each item, all that may name its film: its group, and the columns that say which video it is from."""
    declared = references.task.video_columns if references.task else FILM_COLUMNS
    columns = [references.read_column(name) for name in declared if name in references.columns]
    return [
        {_film(name) for name in (item.group, *(column[item.id] for column in columns)) if isinstance(name, str)}
        for item in references.items
    ]


def _film_column(file: CaptionFile, films: Sequence[set[str]], choices: Sequence[list[int]]) -> str | None:
    """The column that most often names the film of an item with its row's reference."""
    known = set().union(*films) - {""}
    named = {
        name: [_film(value) for value in file.table.ids(name)] for name in FILM_COLUMNS if name in file.table.names
    }
    fits = {
        name: sum(
            any(film in films[place] for place in found[:_FEW]) for film, found in zip(given, choices, strict=True)
        )
        for name, given in named.items()
        if not known.isdisjoint(given)
    }
    return max(fits, key=fits.__getitem__, default=None)


class _Repeats:
    """Chooses an item for each row. It matters to the metrics that read a film in order."""

    def __init__(self, file: CaptionFile, references: References, choices: Sequence[list[int]]) -> None:
        self._records = file.records
        self._items = references.items
        self._choices = choices
        rows = range(len(choices))
        sure = {row: found[0] for row, found in enumerate(choices) if len(found) == 1}
        self._is_in_order = all(before < after for before, after in pairwise(sure.values()))
        self._before = list(accumulate((sure.get(row, -1) for row in rows), max))
        self._after = list(accumulate((sure.get(row, len(self._items)) for row in reversed(rows)), min))[::-1]
        # Such as `anno_idx`, the row's number in the published table.
        self._numbers = [
            numbers
            for numbers in map(file.table.ids, file.table.names)
            if numbers != list(map(str, rows)) and all(numbers[row] == str(place) for row, place in sure.items())
        ]
        self._spans = [
            (references.read_column(start), references.read_column(end))
            for start, end in _SPANS
            if {start, end} <= set(references.columns)
        ]

    def choose(self) -> dict[int, int]:
        """From a row's number to its item's. A row is left out if others have taken all of its items."""
        rows_by_choices = defaultdict(list)
        for row, found in enumerate(self._choices):
            if found:
                rows_by_choices[found[0], len(found)].append(row)
        pairs: list[tuple[int, int]] = []
        for rows in rows_by_choices.values():
            if len(self._choices[rows[0]]) > _FEW:
                pairs += zip(rows, self._choices[rows[0]], strict=False)
            else:
                pairs += [(row, place) for row in rows for place in self._choices[row]]
        chosen: dict[int, int] = {}
        taken = set()
        for row, place in sorted(pairs, key=lambda pair: self._doubt(*pair)):
            if row not in chosen and place not in taken:
                chosen[row] = place
                taken.add(place)
        return chosen

    def _doubt(self, row: int, place: int) -> tuple[object, ...]:
        """The clues, from the strongest. The last makes the result the same for any order of shuffled rows."""
        record = self._records[row]
        item = self._items[place]
        apart, longer = self._distance(record.fields, item.id)
        return (
            len(self._choices[row]) > 1,
            not any(numbers[row] == str(place) for numbers in self._numbers),
            record.reference not in item.captions,
            apart > _NEAR,
            self._is_in_order and not self._before[row] < place < self._after[row],
            min(apart, _NEAR),
            longer,
            row if self._is_in_order else str(record.value),
        )

    def _distance(self, fields: Mapping[str, object], key: str) -> tuple[float, float]:
        """In seconds: between the middles of the two spans, and between their lengths."""
        try:
            start, end = (float(str(fields[name])) for name in ("start", "end"))
            spans = [(float(str(starts[key])), float(str(ends[key]))) for starts, ends in self._spans]
            apart = min(abs(first + last - start - end) / 2 for first, last in spans)
            return apart, min(abs(last - first - end + start) for first, last in spans)
        except (KeyError, ValueError):
            return math.inf, math.inf
