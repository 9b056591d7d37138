"""Giving a predictor its rows batch by batch, and going on from where it was interrupted."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from tqdm import tqdm

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.manifest import Row
from ...benchmark.errors import InputError
from ...benchmark.formats.casts import PLACE_COLUMNS, place_in_film
from ...benchmark.video.errors import VideoError
from ..data.rows import VIDEO, Rows
from .identity import as_json, is_built_in
from .inputs import name_of
from .journal import Journal, Progress
from .predictor import EARLIER_CAPTIONS, NoCaption, Predictor

log = logging.getLogger(__name__)


class Batches:
    """The first `count` rows. For a predictor that reads its earlier captions, a film's rows come in time order."""

    def __init__(self, predictor: Predictor, split: Split, rows: Rows, count: int) -> None:
        self._predictor = predictor
        self._rows = rows
        self._ids = rows.ids[:count]
        self._earlier: dict[int, list[int]] = {}
        self._rounds = [list(range(count))]  # a row needs only the captions of the rounds before its own
        if wanted := predictor.earlier_captions:
            films = _films_in_time_order(split, count)
            self._earlier = {row: film[max(0, n - wanted) : n] for film in films for n, row in enumerate(film)}
            self._rounds = [[row for row in together if row is not None] for together in zip_longest(*films)]

    def caption_all(self, journal: Journal | None, finished: Progress | None) -> tuple[Progress, dict[str, str]]:
        """The captions, and by id why a row has none. `finished` is an earlier result of the same job."""
        stored = finished or (journal.read() if journal else Progress())
        if stored.captions and not self._is_same_model(stored):
            log.warning("%s has changed since its earlier captions, so it starts afresh.", name_of(self._predictor))
            stored = Progress()
            if journal:
                journal.discard()
        captions = dict(stored.captions)
        settings = stored.settings
        skipped: dict[str, str] = {}
        batches = self._batches_without(captions)
        done = len(self._ids) - sum(map(len, batches))
        if done:
            log.info("%d of %d rows have their captions already.", done, len(self._ids))
        with tqdm(desc="Predicting", total=len(self._ids), initial=done, disable=None, leave=False) as bar:
            for positions in batches:
                answers = self._answers(positions, captions)
                skipped |= {key: answer.reason for key, answer in answers.items() if isinstance(answer, NoCaption)}
                if new := {key: answer for key, answer in answers.items() if isinstance(answer, str)}:
                    settings = as_json(self._predictor.settings())
                    captions |= new
                    if journal:
                        journal.append(Progress(new, settings))
                bar.update(len(positions))
        return Progress({key: captions[key] for key in self._ids if key in captions}, settings), skipped

    def _is_same_model(self, stored: Progress) -> bool:
        """A model can change in ways that no hash shows, so it is given some of its earlier rows again."""
        captions = stored.captions
        batches = (batch for batch in self._batches_without({}) if any(self._ids[row] in captions for row in batch))
        batch = next(batches, [])
        if is_built_in(self._predictor):  # a server names its model only when it answers
            for row in batch:
                if self._ids[row] in captions and isinstance(self._answers([row], captions)[self._ids[row]], str):
                    break
            return as_json(self._predictor.settings()) == stored.settings
        again = self._answers(batch, captions)
        if all(answer == captions[key] for key, answer in again.items() if key in captions):
            return True
        # One that samples never repeats itself, so there are only its settings to go by.
        return bool(self._predictor.settings()) and self._answers(batch, captions) != again

    def _batches_without(self, done: Mapping[str, str]) -> list[list[int]]:
        size = max(1, self._predictor.batch_size)
        rounds = ([row for row in rows if self._ids[row] not in done] for rows in self._rounds)
        return [rows[start : start + size] for rows in rounds for start in range(0, len(rows), size)]

    def _answers(self, positions: Sequence[int], captions: Mapping[str, str]) -> dict[str, str | NoCaption]:
        rows = [self._rows[position] for position in positions]
        if self._predictor.earlier_captions:
            for position, row in zip(positions, rows, strict=True):
                ids = (self._ids[earlier] for earlier in self._earlier[position])
                row[EARLIER_CAPTIONS] = [captions[key] for key in ids if key in captions]
        return _caption_batch(self._predictor, rows)


def _films_in_time_order(split: Split, count: int) -> list[list[int]]:
    """Positions of rows. Videos that each have their own clock count as films, and rows without times keep theirs."""
    films = defaultdict(list)
    rows = split.rows("id", "group", *(name for name in PLACE_COLUMNS if name in split.columns))
    for position, row in enumerate(rows[:count]):
        video, start = place_in_film(row, row["id"])
        films[row["group"], video].append((start or 0, position))
    return [[position for _, position in sorted(film)] for film in films.values()]


def _caption_batch(predictor: Predictor, rows: Sequence[Row]) -> dict[str, str | NoCaption]:
    """A video that is missing or broken costs its own row, and not the batch."""
    missing = {row["id"]: NoCaption("its video is missing") for row in rows if _lacks_video(row)}
    usable = [row for row in rows if row["id"] not in missing]
    ids = [row["id"] for row in usable]
    try:
        answers = _checked(predictor, predictor.predict(usable), ids) if usable else []
    except VideoError as error:
        if len(usable) == 1:
            answers = [NoCaption(str(error))]
        else:
            answers = [_caption_batch(predictor, [row])[row["id"]] for row in usable]
    return {**missing, **dict(zip(ids, answers, strict=True))}


def _lacks_video(row: Row) -> bool:
    return VIDEO in row and not (row[VIDEO].path and row[VIDEO].path.is_file())


def _checked(predictor: Predictor, given: Any, ids: Sequence[str]) -> list[str | NoCaption]:
    advice = "Its predict(rows) must return a list with one text for each row, in their order."
    if isinstance(given, str | Mapping | set) or not isinstance(given, Iterable):
        raise InputError(f"{name_of(predictor)} returned a {type(given).__name__}. {advice}")
    answers = list(given)
    if len(answers) != len(ids):
        raise InputError(f"{name_of(predictor)} returned {len(answers)} captions for {len(ids)} rows. {advice}")
    for key, answer in zip(ids, answers, strict=True):
        if not isinstance(answer, str | NoCaption):
            raise InputError(f"{name_of(predictor)} returned {answer!r:.50} for the row {key}. {advice}")
    return answers
