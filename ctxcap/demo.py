"""The whole chain on two invented samples: raw files, dataset, training, predictions, scores and sites."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .baselines.predict import predict
from .baselines.recipes import settings_for
from .benchmark.dataset.manifest import read_manifest
from .benchmark.errors import InputError
from .benchmark.files import StrPath
from .benchmark.tasks.base import TEXT_METRICS
from .builders.lsmdc.build import build_lsmdc_context
from .builders.lsmdc.report import summary as film_summary
from .builders.news.build import build_news_video
from .builders.news.report import summary as news_summary
from .builders.sample import films, news
from .controls import add_controls
from .leaderboard.board import SITE
from .leaderboard.build import build_leaderboard
from .leaderboard.entering import add_entry
from .leaderboard.keeping import init_leaderboard
from .leaderboard.site.files import PAGE

log = logging.getLogger(__name__)

_MARKER = ".ctxcap-demo"
_FEATURES = "resnet18.a1_in1k"
_SETTINGS = {"epochs": 8}  # the samples are so regular that more add little
_NEWS_MODELS = ("kavd", "vd", "kavd-no-video", "s2vt-pointer", "s2vt", "s2vt-article-only")


@dataclass(frozen=True)
class _Sample:
    title: str
    notice: str
    raw: Path
    dataset: Path
    runs: Path
    predictions: Path
    board: Path


def run_demo(
    out: StrPath = "ctxcap-demo", *, offline: bool = False, show: Callable[[str], object] | None = None
) -> str:
    """Run the demo in the folder `out`, and return its report. `show` is given each part as soon as it is ready.

    The demo downloads the models for features, for entities and events, and for `fact_score`. With `offline` it
    goes without those, and trains nothing.
    """
    folder = Path(out)
    _claim(folder)
    parts = []
    for part in _report(folder, offline):
        parts.append(part)
        if show:
            show(part)
    return "\n\n".join(parts)


def _claim(folder: Path) -> None:
    is_empty = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_empty and not (folder / _MARKER).exists():
        raise InputError(f"{folder} holds other files, which the demo might replace. Give a new folder with --out.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).touch()


def _report(folder: Path, offline: bool) -> Iterator[str]:
    film_sample = _Sample(
        title="The demo's films",
        notice=films.NOTICE,
        raw=folder / "raw",
        dataset=folder / "lsmdc-context",
        runs=folder / "film-runs",
        predictions=folder / "predictions",
        board=folder / "board",
    )
    news_sample = _Sample(
        title="The demo's news",
        notice=news.NOTICE,
        raw=folder / "news-raw",
        dataset=folder / "news-video",
        runs=folder / "runs",
        predictions=folder / "news-predictions",
        board=folder / "news-board",
    )
    yield from _films(film_sample, offline)
    yield from _news(news_sample, offline)


def _films(sample: _Sample, offline: bool) -> Iterator[str]:
    # The films are too short for their clocks to be estimated, and are known to need no correction.
    clocks = dict.fromkeys(films.write_film_sample(sample.raw), (1, 0))
    # A window would hold the whole of so short a screenplay, and every clip would have the same context.
    build = partial(build_lsmdc_context, sample.raw, sample.dataset, clocks=clocks, context="scene")

    # The first table needs no model, so that there is something to read while the models download.
    build()
    yield sample.notice
    yield film_summary(read_manifest(sample.dataset))
    yield _rank(sample, ["lead", "nearest"], [], metrics=[*TEXT_METRICS, "name_recovery", "name_f1"])
    if not offline:
        yield "Next, the same films get frame features, a trained model, and the metrics that need a model."
        build(features=_FEATURES)
        yield _rank(sample, ["lead", "nearest"], ["s2vt-pointer"], metrics=None)


def _news(sample: _Sample, offline: bool) -> Iterator[str]:
    news.write_news_sample(sample.raw)
    if offline:
        build_news_video(sample.raw, sample.dataset, knowledge=None)
    else:
        build_news_video(sample.raw, sample.dataset, features=_FEATURES)
    yield sample.notice
    yield news_summary(read_manifest(sample.dataset))
    if offline:
        yield _rank(sample, ["lead"], [], metrics=TEXT_METRICS)
    else:
        yield "Next, six small models are trained. Only the video shows what happens, and only the article says who."
        yield _rank(sample, ["lead"], _NEWS_MODELS, metrics=None)


def _rank(sample: _Sample, untrained: Sequence[str], trained: Sequence[str], *, metrics: Sequence[str] | None) -> str:
    """Put these models and the task's controls on the board. Without `metrics`, it has the task's.

    Only the demo's own files are replaced, so an entry or a run that the user added stays.
    """
    init_leaderboard(
        sample.board,
        sample.dataset,
        metrics=metrics,
        title=sample.title,
        notice=sample.notice,
        is_open=True,
        get_dataset=f"ctxcap demo --offline --out demo && cp -r demo/{sample.dataset.name} DATASET",
        overwrite=True,
    )
    for model in (*untrained, *trained):
        path = sample.predictions / f"{model}.jsonl"
        if model in trained:
            run = _train(sample, model)
            page = run / "explanation.html" if settings_for(model).pointer else None
            predict(run, sample.dataset, out=path, explain=page, overwrite=True)
        else:
            predict(model, sample.dataset, out=path, overwrite=True)
        add_entry(sample.board, path, dataset=sample.dataset, model=model, authors="ctxcap", saw="none", replace=True)
    add_controls(sample.board, sample.dataset)
    ranked = build_leaderboard(sample.board)
    site = sample.board / SITE / PAGE
    return f"{ranked}\n\nDataset:     {sample.dataset}\nPredictions: {sample.predictions}\nSite:        {site}"


def _train(sample: _Sample, model: str) -> Path:
    from .baselines.training.train import train

    log.info("Training %s on %s.", model, sample.dataset.name)
    return train(model, sample.dataset, sample.runs / model, preset="small", settings=_SETTINGS, overwrite=True)
