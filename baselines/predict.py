"""Running a predictor over a split."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from .. import __version__
from ..benchmark.dataset.folder import split_of
from ..benchmark.errors import InputError, first_few
from ..benchmark.files import StrPath, value_hash
from ..benchmark.outputs import Output, is_stream, output_file
from ..benchmark.provenance import Provenance, provenance_path
from ..benchmark.tasks.base import Source
from .data.rows import Rows, source_of
from .prediction.batches import Batches
from .prediction.collapse import warn_of_collapse
from .prediction.identity import as_json, model_hash, name_as_given, paths_read
from .prediction.inputs import checked_leaks, choose_split, control_reasons, inputs_for, name_of
from .prediction.journal import Journal
from .prediction.output import PredictionFile
from .prediction.predictor import Job, Predictor
from .registry import find_predictor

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
    allow_leaks: bool = False,
    overwrite: bool = False,
    reuse: bool = False,
) -> dict[str, str]:
    """A caption for each id of the split, or for the first `limit` of them.

    `model` is a run folder, the name of a built-in predictor, `module:name`, or a `Predictor`. `settings` are the
    arguments of a named predictor. `raw` is the folder that has the videos, for a predictor that reads them.
    With `out`, the captions are written there as JSON Lines, a record of how they were made is written beside them,
    and a call that was interrupted resumes. `explain` is a page to write, which shows what a pointer copied.
    `shuffle_contexts` and `shuffle_videos` give every row all of another row's inputs of that kind, as a control.

    Rows that the model was trained on need `allow_leaks`, and an output that is not this very call's needs `overwrite`.
    With `reuse`, the captions already in `out` are kept if the model and the rows are still the same.
    """
    if limit is not None and limit < 1:
        raise InputError(f"The limit cannot be {limit}. Give a number of rows from 1.")
    settings = settings or {}
    predictor = find_predictor(model, settings)
    name = name_of(predictor)
    if explain is not None and not predictor.can_explain:
        raise InputError(f"{name} has no pointer, so there is no copying to show. Leave --explain out.")

    found = choose_split(predictor, dataset, config, split)
    lacking = len(split_of(found.folder, found.manifest, found.task.name, split)) - len(found)
    if lacking and config != found.config:
        log.warning("%d rows have no features, and so no caption. Score with --config %s.", lacking, found.config)
    asked: dict[Source, bool] = {"contexts": shuffle_contexts, "video": shuffle_videos}
    shuffled = tuple(source for source in asked if asked[source])
    job = Job(found, None if raw is None else Path(raw), inputs_for(predictor, found), shuffled)
    for source in shuffled:
        if source not in (source_of(found, column) for column in job.inputs):
            log.warning("%s reads nothing from the %s, so shuffling changes no caption.", name, source)
    rows = Rows(found, job.inputs, raw=job.raw, shuffled=shuffled)
    count = len(rows.ids[:limit])

    arguments = [name_as_given(model), as_json(settings), str(found.folder.resolve()), found.config, split, shuffled]
    record = Provenance(
        ctxcap_version=__version__,
        predictions_sha256="",
        predictor=name,
        settings={},
        inputs=list(job.inputs),
        dataset_hash=found.manifest.hash,
        config=found.config,
        split=split,
        shuffled=list(shuffled),
        limit=count if count < len(rows) else None,
        control_reasons=control_reasons(predictor, found, job.inputs, shuffled),
        leaks=checked_leaks(predictor, job, found, allow_leaks=allow_leaks),
        arguments_hash=value_hash(arguments),
    )
    inputs = [found.folder, *paths_read(predictor, model, raw, *settings.values())]
    file = None if out is None else PredictionFile(Path(out), record, inputs, overwrite=overwrite)
    page = None if explain is None else _page(Path(explain), out, name, inputs, overwrite=overwrite)
    for leak in record.leaks:
        log.warning("Recorded as a leak: %s", leak)

    predictor.prepare(job)
    record = replace(record, settings=as_json(predictor.settings() or settings))
    source_of_pixels = job.raw and str(job.raw.resolve())
    key = [__version__, name, record.settings, model_hash(predictor), record.dataset_hash, found.config, split]
    record = replace(record, job_hash=value_hash([*key, job.inputs, shuffled, source_of_pixels]))
    if file:
        file.check(record)
    journal = None
    if file and not is_stream(file.path) and not page:  # a page needs every row decoded in this call
        journal = Journal(file.path, record.job_hash)
    finished = file.captions_of_job(record.job_hash) if file and reuse and not page else None
    progress, skipped = Batches(predictor, found, rows, count).caption_all(journal, finished)
    captions = progress.captions
    _report_skipped(name, skipped, count)
    if not record.is_control:
        warn_of_collapse(name, captions.values())

    if file:
        file.write(captions, replace(record, settings=progress.settings or record.settings, skipped=skipped))
    if journal:
        journal.remove()
    if page:
        with page.writing() as path:
            predictor.write_explanation(path, job)
    return captions


def _page(page: Path, out: StrPath | None, name: str, inputs: list[Path], *, overwrite: bool) -> Output:
    if out is not None and page.resolve() in (Path(out).resolve(), provenance_path(out)):
        raise InputError(f"{page} is to hold the predictions or their record. Give --explain another file.")
    return output_file(page, f"predict {name}", inputs=inputs, overwrite=overwrite)


def _report_skipped(name: str, skipped: Mapping[str, str], count: int) -> None:
    if not skipped:
        return
    reasons = "; ".join(list(dict.fromkeys(skipped.values()))[:3])
    if len(skipped) == count:
        advice = " Check --raw." if "video" in reasons else ""
        raise InputError(f"{name} could caption no row: {reasons.rstrip('.')}.{advice}")
    log.warning("%d of %d rows have no caption (%s): %s.", len(skipped), count, first_few(skipped), reasons.rstrip("."))
