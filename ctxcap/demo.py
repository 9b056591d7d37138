"""The whole chain on two invented samples: raw files, dataset, training, predictions, scores and sites."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

from .baselines.prediction.predict import predict
from .baselines.settings import settings_for
from .benchmark.dataset.manifest import read_manifest
from .benchmark.errors import InputError
from .benchmark.files import StrPath
from .builders.lsmdc.build import build_lsmdc_context
from .builders.lsmdc.report import summary as film_summary
from .builders.news.build import build_news_video
from .builders.news.report import summary as news_summary
from .builders.sample import films, news
from .leaderboard.board import init_leaderboard
from .leaderboard.build import build_leaderboard
from .leaderboard.entries import add_entry
from .leaderboard.site.page import PAGE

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

    return "\n\n".join([*_films(folder, offline), *_news(folder, offline)])


def _films(folder: Path, offline: bool) -> list[str]:
    raw, dataset, predictions = folder / "raw", folder / "lsmdc-context", folder / "predictions"
    # The films are too short for their clocks to be estimated, and are known to need no correction.
    clocks = dict.fromkeys(films.write_film_sample(raw), (1, 0))
    build_lsmdc_context(raw, dataset, clocks=clocks, features=None if offline else _FEATURES)
    _predict(["lead", "nearest"], [] if offline else ["s2vt-pointer"], dataset, folder / "film-runs", predictions)
    ranked = _rank(folder / "board", dataset, predictions, None, "The demo's films", films.NOTICE)
    return [films.NOTICE, film_summary(read_manifest(dataset)), ranked]


def _news(folder: Path, offline: bool) -> list[str]:
    raw, dataset, predictions = folder / "news-raw", folder / "news-video", folder / "news-predictions"
    news.write_news_sample(raw)
    if offline:
        build_news_video(raw, dataset, knowledge=None)
    else:
        build_news_video(raw, dataset, features=_FEATURES)
    _predict(["lead", "title", "constant"], [] if offline else _TRAINED, dataset, folder / "runs", predictions)
    metrics = ["meteor", "rouge_l", "cider", "bleu_4"] if offline else None
    ranked = _rank(folder / "news-board", dataset, predictions, metrics, "The demo's news", news.NOTICE)
    return [news.NOTICE, news_summary(read_manifest(dataset)), ranked]


def _predict(untrained: Sequence[str], trained: Sequence[str], dataset: Path, runs: Path, predictions: Path) -> None:
    for earlier in (runs, predictions):
        shutil.rmtree(earlier, ignore_errors=True)
    for model in untrained:
        predict(model, dataset, out=predictions / f"{model}.jsonl")
    for model in trained:
        from .baselines.training.train import train

        log.info("Training %s on %s.", model, dataset.name)
        run = train(model, dataset, runs / model, preset="small")
        page = run / "explanation.html" if settings_for(model).pointer else None
        predict(run, dataset, out=predictions / f"{model}.jsonl", explain=page)


def _rank(board: Path, dataset: Path, predictions: Path, metrics: list[str] | None, title: str, notice: str) -> str:
    shutil.rmtree(board, ignore_errors=True)
    init_leaderboard(board, dataset, metrics=metrics, title=title, notice=notice)
    for path in sorted(predictions.glob("*.jsonl")):
        saw = "titles" if path.stem == "title" else "none"
        add_entry(board, path, dataset=dataset, model=path.stem, authors="ctxcap", saw=saw)
    ranked = build_leaderboard(board, out=board / "site", show_references=True)  # fiction may be passed on
    return f"{ranked}\n\nDataset:     {dataset}\nPredictions: {predictions}\nSite:        {board / 'site' / PAGE}"
