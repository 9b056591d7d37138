"""Running a predictor over a split."""

import inspect
import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ... import __version__
from ...benchmark.dataset.folder import Split, split_of
from ...benchmark.dataset.manifest import Row, read_manifest
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath, file_hash, value_hash, write_jsonl
from ...benchmark.provenance import Provenance, write_provenance
from ...benchmark.tasks.base import Source
from ...benchmark.video.errors import VideoError
from .collapse import warn_of_collapse
from .inputs import control_reasons, inputs_for, name_of
from .journal import Journal
from .predictor import Job, NoCaption, Predictor
from .registry import find_predictor
from .rows import VIDEO, Rows, source_of

log = logging.getLogger(__name__)


def predict(
    model: StrPath | Predictor,
    dataset: StrPath,
    *,
    config: str | None = None,
    split: str = "test",
    out: StrPath | None = None,
    explain: StrPath | None = None,
    shuffle_contexts: bool = False,
    shuffle_videos: bool = False,
    raw: StrPath | None = None,
    limit: int | None = None,
    settings: Mapping[str, object] | None = None,
) -> dict[str, str]:
    """A caption for each id of the split, or for the first `limit` of them.

    `model` is a run folder, the name of a built-in predictor, `module:name`, or a `Predictor`. `settings` are the
    arguments of a named predictor. `raw` is the folder that has the videos, for a predictor that reads them.
    With `out`, the captions are written there as JSON Lines, a record of how they were made is written beside them,
    and a call that was interrupted resumes. `explain` is a page to write, which shows what a pointer copied.
    `shuffle_contexts` and `shuffle_videos` give every row all of another row's inputs of that kind, as a control.
    """
    if limit is not None and limit < 1:
        raise InputError(f"The limit cannot be {limit}. Give a number of rows from 1.")
    if out is not None and Path(out).is_dir():
        raise InputError(f"{out} is a folder. Give a file name.")
    predictor = find_predictor(model, settings or {})
    name = name_of(predictor)
    if explain is not None and not predictor.can_explain:
        raise InputError(f"{name} has no pointer, so there is no copying to show. Leave --explain out.")

    found = _choose_split(predictor, dataset, config, split)
    asked: dict[Source, bool] = {"contexts": shuffle_contexts, "video": shuffle_videos}
    shuffled = tuple(source for source in asked if asked[source])
    raw_folder = None if raw is None else Path(raw)
    job = Job(found, raw_folder, inputs_for(predictor, found), shuffled)
    for source in shuffled:
        if source not in (source_of(found, column) for column in job.inputs):
            log.warning("%s reads nothing from the %s, so shuffling changes no caption.", name, source)
    rows = Rows(found, job.inputs, raw=raw_folder, shuffled=shuffled)
    ids = rows.ids[:limit]

    predictor.prepare(job)
    stored_settings = json.loads(json.dumps(dict(predictor.settings() or settings or {}), default=str))
    is_stored = out is not None and (Path(out).is_file() or not Path(out).exists())  # /dev/stdout is not
    journal = None
    if out is not None and is_stored and explain is None:  # a page needs every row decoded in this call
        key = [name, stored_settings, _fingerprint(predictor), found.manifest.hash, found.config, split, job.inputs]
        journal = Journal(Path(out), value_hash([*key, shuffled, raw_folder and str(raw_folder.resolve())]))
    captions, skipped = _caption_rows(predictor, rows, len(ids), journal)
    _report_skipped(name, skipped, len(ids))
    reasons = control_reasons(predictor, found, job.inputs, shuffled)
    if not reasons:
        warn_of_collapse(name, captions.values())

    if out is not None:
        write_jsonl(Path(out), ({"id": key, "caption": caption} for key, caption in captions.items()))
    if out is not None and is_stored:
        provenance = Provenance(
            ctxcap_version=__version__,
            predictions_sha256=file_hash(Path(out)),
            predictor=name,
            settings=stored_settings,
            inputs=list(job.inputs),
            dataset_hash=found.manifest.hash,
            config=found.config,
            split=split,
            shuffled=list(shuffled),
            limit=limit if len(ids) < len(rows) else None,
            control_reasons=reasons,
            skipped=skipped,
        )
        write_provenance(out, provenance)
    if journal:
        journal.remove()
    if explain is not None:
        predictor.write_explanation(Path(explain), job)
    return captions


def _choose_split(predictor: Predictor, dataset: StrPath, config: str | None, split: str) -> Split:
    if Path(dataset).is_file():
        raise InputError(f"{dataset} is a file and not a dataset folder. Give a folder made by `ctxcap build`.")
    manifest = read_manifest(dataset)
    chosen = split_of(Path(dataset), manifest, predictor.choose_config(manifest, config), split)
    lacking = len(split_of(Path(dataset), manifest, chosen.task.name, split)) - len(chosen)
    if lacking and config != chosen.config:
        log.warning("%d rows have no features, and so no caption. Score with --config %s.", lacking, chosen.config)
    return chosen


def _caption_rows(
    predictor: Predictor, rows: Rows, count: int, journal: Journal | None
) -> tuple[dict[str, str], dict[str, str]]:
    """By id, the captions of the first `count` rows, and the reason of each of them that has none."""
    captions = journal.read() if journal else {}
    pending = [position for position in range(count) if rows.ids[position] not in captions]
    if len(pending) < count:
        log.info("Resuming: %d of %d rows have their captions already.", count - len(pending), count)
    skipped: dict[str, str] = {}
    batch_size = max(1, predictor.batch_size)
    with tqdm(desc="Predicting", total=count, initial=count - len(pending), disable=None, leave=False) as progress:
        for start in range(0, len(pending), batch_size):
            positions = pending[start : start + batch_size]
            answers = _caption_batch(predictor, [rows[position] for position in positions])
            written = {key: answer for key, answer in answers.items() if isinstance(answer, str)}
            skipped |= {key: answer.reason for key, answer in answers.items() if isinstance(answer, NoCaption)}
            captions |= written
            if journal:
                journal.append(written)
            progress.update(len(positions))
    return {key: captions[key] for key in rows.ids[:count] if key in captions}, skipped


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


def _report_skipped(name: str, skipped: Mapping[str, str], count: int) -> None:
    if not skipped:
        return
    examples = first_few([f"{key} ({reason})" for key, reason in skipped.items()])
    if len(skipped) == count:
        raise InputError(f"{name} could caption no row: {examples}. If it reads videos, check --raw.")
    log.warning("%d of %d rows have no caption: %s.", len(skipped), count, examples)


def _fingerprint(predictor: Predictor) -> list[object]:
    """Its code and plain attributes, so that a predictor that was edited, and declares no settings, starts afresh."""
    if predictor.settings():
        return []
    source = ""
    with suppress(OSError, TypeError):  # a class that was typed at a prompt has no source
        source = inspect.getsource(type(predictor))
    attributes = {key: value for key, value in vars(predictor).items() if isinstance(value, str | int | float)}
    return [source, attributes]
