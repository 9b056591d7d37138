"""The whole chain on two invented samples: raw files, dataset, predictions, scores and ranking."""

from pathlib import Path

from .baselines.extractive import EXTRACTORS
from .baselines.prediction import predict
from .benchmark.dataset import StrPath, read_manifest
from .benchmark.errors import InputError
from .builders.lsmdc.build import build_lsmdc_context
from .builders.lsmdc.report import summary as film_summary
from .builders.news.build import build_news_video
from .builders.news.report import summary as news_summary
from .builders.sample import films, news
from .leaderboard.ranking import build_leaderboard

_MARKER = ".ctxcap-demo"


def run_demo(out: StrPath = "ctxcap-demo") -> str:
    """Run the demo in the folder `out`, without the network, and return its report."""
    folder = Path(out)
    if folder.exists() and not (folder / _MARKER).exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} holds other files, which the demo might replace. Give a new folder with --out.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).touch()

    return "\n\n".join([*_films(folder), *_news(folder)])


def _films(folder: Path) -> list[str]:
    raw, dataset, predictions = folder / "raw", folder / "lsmdc-context", folder / "predictions"
    # The films are too short for their clocks to be estimated, and are known to need no correction.
    build_lsmdc_context(raw, dataset, clocks=dict.fromkeys(films.write_film_sample(raw), (1, 0)))
    for model in EXTRACTORS:
        predict(model, dataset, out=predictions / f"{model}.jsonl")
    board = build_leaderboard(predictions, dataset=dataset)
    return [films.NOTICE, film_summary(read_manifest(dataset)), str(board), _places(raw, dataset, predictions)]


def _news(folder: Path) -> list[str]:
    """Without entities and events, whose extractor would have to be downloaded."""
    raw, dataset, predictions = folder / "news-raw", folder / "news-video", folder / "news-predictions"
    news.write_news_sample(raw)
    build_news_video(raw, dataset, knowledge=None)
    predict("lead", dataset, out=predictions / "lead.jsonl")
    board = build_leaderboard(predictions, dataset=dataset, metrics=["meteor", "rouge_l", "cider", "bleu_4"])
    return [news.NOTICE, news_summary(read_manifest(dataset)), str(board), _places(raw, dataset, predictions)]


def _places(raw: Path, dataset: Path, predictions: Path) -> str:
    return f"Raw files:   {raw}\nDataset:     {dataset}\nPredictions: {predictions}"
