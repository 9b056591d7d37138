"""The whole chain on an invented sample: raw files, dataset, predictions, scores and ranking."""

from pathlib import Path

from .baselines.extractive import EXTRACTORS
from .baselines.prediction import predict
from .benchmark.dataset import StrPath, read_manifest
from .benchmark.errors import InputError
from .builders.lsmdc.build import build_lsmdc_context
from .builders.lsmdc.report import summary
from .builders.sample.films import NOTICE, write_film_sample
from .leaderboard.ranking import build_leaderboard

_MARKER = ".ctxcap-demo"


def run_demo(out: StrPath = "ctxcap-demo") -> str:
    """Run the demo in the folder `out`, without the network, and return its report."""
    folder = Path(out)
    if folder.exists() and not (folder / _MARKER).exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} holds other files, which the demo might replace. Give a new folder with --out.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).touch()

    raw, dataset, predictions = folder / "raw", folder / "lsmdc-context", folder / "predictions"
    films = write_film_sample(raw)
    # The films are too short for their clocks to be estimated, and are known to need no correction.
    build_lsmdc_context(raw, dataset, clocks=dict.fromkeys(films, (1, 0)))
    for model in EXTRACTORS:
        predict(model, dataset, out=predictions / f"{model}.jsonl")
    board = build_leaderboard(predictions, dataset=dataset)
    places = f"Raw files:   {raw}\nDataset:     {dataset}\nPredictions: {predictions}"
    return "\n\n".join([NOTICE, summary(read_manifest(dataset)), str(board), places])
