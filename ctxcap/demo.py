"""The whole chain on two invented samples: raw files, dataset, training, predictions, scores and ranking."""

import logging
import shutil
from pathlib import Path

from .baselines.controls import CONTROLS
from .baselines.extractive import EXTRACTORS
from .baselines.prediction import predict
from .baselines.settings import settings_for
from .benchmark.dataset import StrPath, read_manifest
from .benchmark.errors import InputError
from .builders.lsmdc.build import build_lsmdc_context
from .builders.lsmdc.report import summary as film_summary
from .builders.news.build import build_news_video
from .builders.news.report import summary as news_summary
from .builders.sample import films, news
from .leaderboard.ranking import build_leaderboard

log = logging.getLogger(__name__)

_MARKER = ".ctxcap-demo"
_FEATURES = "resnet18.a1_in1k"
_TRAINED = ("kavd", "vd", "kavd-no-video", "s2vt-pointer", "s2vt", "s2vt-article-only")


def run_demo(out: StrPath = "ctxcap-demo", *, offline: bool = False) -> str:
    """Run the demo in the folder `out`, and return its report.

    It downloads two models, for features and for entities and events. `offline` goes without those and the training.
    """
    folder = Path(out)
    if folder.exists() and not (folder / _MARKER).exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} holds other files, which the demo might replace. Give a new folder with --out.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).touch()

    return "\n\n".join([*_films(folder), *_news(folder, offline)])


def _films(folder: Path) -> list[str]:
    raw, dataset, predictions = folder / "raw", folder / "lsmdc-context", folder / "predictions"
    # The films are too short for their clocks to be estimated, and are known to need no correction.
    build_lsmdc_context(raw, dataset, clocks=dict.fromkeys(films.write_film_sample(raw), (1, 0)))
    for model in EXTRACTORS:
        predict(model, dataset, out=predictions / f"{model}.jsonl")
    board = build_leaderboard(predictions, dataset=dataset)
    return [films.NOTICE, film_summary(read_manifest(dataset)), str(board), _places(raw, dataset, predictions)]


def _news(folder: Path, offline: bool) -> list[str]:
    raw, dataset, predictions = folder / "news-raw", folder / "news-video", folder / "news-predictions"
    news.write_news_sample(raw)
    shutil.rmtree(predictions, ignore_errors=True)
    if offline:
        build_news_video(raw, dataset, knowledge=None)
    else:
        build_news_video(raw, dataset, features=_FEATURES)
        _train(dataset, folder / "runs", predictions)
    for model in ("lead", *CONTROLS):
        predict(model, dataset, out=predictions / f"{model}.jsonl")
    metrics = ["meteor", "rouge_l", "cider", "bleu_4"] if offline else None
    board = build_leaderboard(predictions, dataset=dataset, metrics=metrics)
    places = _places(raw, dataset, predictions) + ("" if offline else f"\nRuns:        {folder / 'runs'}")
    return [news.NOTICE, news_summary(read_manifest(dataset)), str(board), places]


def _train(dataset: Path, runs: Path, predictions: Path) -> None:
    from .baselines.training.train import train

    shutil.rmtree(runs, ignore_errors=True)
    for model in _TRAINED:
        log.info("Training %s.", model)
        run = train(model, dataset, runs / model, preset="small")
        page = run / "explanation.html" if settings_for(model).pointer else None
        predict(run, dataset, out=predictions / f"{model}.jsonl", explain=page)


def _places(raw: Path, dataset: Path, predictions: Path) -> str:
    return f"Raw files:   {raw}\nDataset:     {dataset}\nPredictions: {predictions}"
