"""Datasets and a benchmark for video captions that need background knowledge.

The names in `__all__` are the whole public interface. Each is imported on first use, to keep the command line quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .benchmark import hardware as _hardware

__version__ = "0.3.0"

_hardware.let_idle_threads_sleep()

__all__ = [
    "EVALUATE_SCRIPT",
    "Access",
    "Baseline",
    "Column",
    "Columns",
    "Comparison",
    "Corpus",
    "Details",
    "Example",
    "Experiment",
    "Extractor",
    "Finding",
    "InputError",
    "Metric",
    "NoCaption",
    "Paper",
    "Predictor",
    "PublishedResults",
    "Scores",
    "Task",
    "add_controls",
    "add_entry",
    "align",
    "build_cmd_ad",
    "build_custom",
    "build_from_manifest",
    "build_leaderboard",
    "build_lsmdc_context",
    "build_news_video",
    "check_entries",
    "compare",
    "describe_dataset",
    "export_manual_sample",
    "extract",
    "extract_features",
    "fetch_articles",
    "fetch_cmd_ad",
    "fetch_from_manifest",
    "fetch_scripts",
    "fetch_videos",
    "frames",
    "init_leaderboard",
    "inspect_dataset",
    "load_inputs",
    "manual_agreement",
    "predict",
    "publish_dataset",
    "run_demo",
    "run_experiment",
    "score",
    "score_manual",
    "train",
    "verify_dataset",
]

if TYPE_CHECKING:
    from .baselines.experiments.describe import describe_dataset
    from .baselines.experiments.experiment import run_experiment
    from .baselines.experiments.results import Experiment
    from .baselines.prediction.predict import predict
    from .baselines.prediction.predictor import NoCaption, Predictor
    from .baselines.runs.run import Baseline
    from .baselines.training.train import train
    from .benchmark import EVALUATE_SCRIPT
    from .benchmark.dataset.folder import load_inputs
    from .benchmark.dataset.frames import frames
    from .benchmark.errors import InputError
    from .benchmark.formats.options import Columns
    from .benchmark.knowledge.extraction import extract
    from .benchmark.knowledge.schema import Extractor
    from .benchmark.metrics.base import Corpus, Details, Finding, Metric
    from .benchmark.scoring.agreement import manual_agreement
    from .benchmark.scoring.comparison import Comparison, compare
    from .benchmark.scoring.manual import export_manual_sample, score_manual
    from .benchmark.scoring.results import Scores
    from .benchmark.scoring.scorer import score
    from .benchmark.tasks.base import Access, Column, Example, Paper, PublishedResults, Task
    from .builders.cmd_ad.build import build_cmd_ad
    from .builders.cmd_ad.fetch import fetch_cmd_ad
    from .builders.custom.build import build_custom
    from .builders.features.extraction import extract_features
    from .builders.lsmdc.alignment.scene_times import align
    from .builders.lsmdc.build import build_lsmdc_context
    from .builders.lsmdc.fetch import fetch_scripts
    from .builders.news.build import build_news_video
    from .builders.news.fetch.articles import fetch_articles
    from .builders.news.fetch.videos import fetch_videos
    from .builders.sharing.inspection import inspect_dataset
    from .builders.sharing.publish import publish_dataset
    from .builders.sharing.replay import build_from_manifest, fetch_from_manifest
    from .builders.sharing.verify import verify_dataset
    from .controls import add_controls
    from .demo import run_demo
    from .leaderboard.board import init_leaderboard
    from .leaderboard.build import build_leaderboard
    from .leaderboard.entries import add_entry, check_entries
else:
    _MODULES = {
        "Access": ".benchmark.tasks.base",
        "Baseline": ".baselines.runs.run",
        "Column": ".benchmark.tasks.base",
        "Columns": ".benchmark.formats.options",
        "Comparison": ".benchmark.scoring.comparison",
        "Corpus": ".benchmark.metrics.base",
        "Details": ".benchmark.metrics.base",
        "EVALUATE_SCRIPT": ".benchmark",
        "Example": ".benchmark.tasks.base",
        "Experiment": ".baselines.experiments.results",
        "Extractor": ".benchmark.knowledge.schema",
        "Finding": ".benchmark.metrics.base",
        "InputError": ".benchmark.errors",
        "Metric": ".benchmark.metrics.base",
        "NoCaption": ".baselines.prediction.predictor",
        "Paper": ".benchmark.tasks.base",
        "Predictor": ".baselines.prediction.predictor",
        "PublishedResults": ".benchmark.tasks.base",
        "Scores": ".benchmark.scoring.results",
        "Task": ".benchmark.tasks.base",
        "add_controls": ".controls",
        "add_entry": ".leaderboard.entries",
        "align": ".builders.lsmdc.alignment.scene_times",
        "build_cmd_ad": ".builders.cmd_ad.build",
        "build_custom": ".builders.custom.build",
        "build_from_manifest": ".builders.sharing.replay",
        "build_leaderboard": ".leaderboard.build",
        "build_lsmdc_context": ".builders.lsmdc.build",
        "build_news_video": ".builders.news.build",
        "check_entries": ".leaderboard.entries",
        "compare": ".benchmark.scoring.comparison",
        "describe_dataset": ".baselines.experiments.describe",
        "export_manual_sample": ".benchmark.scoring.manual",
        "extract": ".benchmark.knowledge.extraction",
        "extract_features": ".builders.features.extraction",
        "fetch_articles": ".builders.news.fetch.articles",
        "fetch_cmd_ad": ".builders.cmd_ad.fetch",
        "fetch_from_manifest": ".builders.sharing.replay",
        "fetch_scripts": ".builders.lsmdc.fetch",
        "fetch_videos": ".builders.news.fetch.videos",
        "frames": ".benchmark.dataset.frames",
        "init_leaderboard": ".leaderboard.board",
        "inspect_dataset": ".builders.sharing.inspection",
        "load_inputs": ".benchmark.dataset.folder",
        "manual_agreement": ".benchmark.scoring.agreement",
        "predict": ".baselines.prediction.predict",
        "publish_dataset": ".builders.sharing.publish",
        "run_demo": ".demo",
        "run_experiment": ".baselines.experiments.experiment",
        "score": ".benchmark.scoring.scorer",
        "score_manual": ".benchmark.scoring.manual",
        "train": ".baselines.training.train",
        "verify_dataset": ".builders.sharing.verify",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'ctxcap' has no attribute {name!r}")
        from .benchmark.install import naming_what_to_install

        with naming_what_to_install():
            return getattr(import_module(_MODULES[name], __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
