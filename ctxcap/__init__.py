"""Datasets and a benchmark for video captions that need background knowledge.

The imports under TYPE_CHECKING are the whole public interface. Each runs on first use, to keep the command line quick.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

# Python that is started in a clone takes this folder for the installed package. There, the four parts lie beside it.
if find_spec(".benchmark", __name__) is None:
    __path__.append(str(Path(__file__).parents[1]))

from .benchmark import hardware as _hardware
from .benchmark.dataset import named as _named

__version__ = "0.3.0"

_hardware.let_idle_threads_sleep()
_named.build_named = lambda name: import_module(".builders.cache", __name__).cached_dataset(name)

if TYPE_CHECKING:
    from .baselines.baseline import Baseline as Baseline
    from .baselines.experiments.describe import describe_dataset as describe_dataset
    from .baselines.experiments.experiment import run_experiment as run_experiment
    from .baselines.experiments.results import Experiment as Experiment
    from .baselines.predict import predict as predict
    from .baselines.prediction.predictor import Job as Job
    from .baselines.prediction.predictor import NoCaption as NoCaption
    from .baselines.prediction.predictor import Predictor as Predictor
    from .baselines.training.train import train as train
    from .benchmark import EVALUATE_SCRIPT as EVALUATE_SCRIPT
    from .benchmark.dataset.folder import load_inputs as load_inputs
    from .benchmark.dataset.frames import frames as frames
    from .benchmark.errors import InputError as InputError
    from .benchmark.formats.options import Columns as Columns
    from .benchmark.formats.references import Reference as Reference
    from .benchmark.knowledge.extraction import extract as extract
    from .benchmark.knowledge.schema import Extractor as Extractor
    from .benchmark.metrics.base import Corpus as Corpus
    from .benchmark.metrics.base import Details as Details
    from .benchmark.metrics.base import Finding as Finding
    from .benchmark.metrics.base import Metric as Metric
    from .benchmark.scoring.agreement import manual_agreement as manual_agreement
    from .benchmark.scoring.comparison import compare as compare
    from .benchmark.scoring.differences import Comparison as Comparison
    from .benchmark.scoring.manual import export_manual_sample as export_manual_sample
    from .benchmark.scoring.manual import score_manual as score_manual
    from .benchmark.scoring.results import Scores as Scores
    from .benchmark.scoring.rewards import Scorer as Scorer
    from .benchmark.scoring.scorer import score as score
    from .benchmark.tasks.base import Access as Access
    from .benchmark.tasks.base import Column as Column
    from .benchmark.tasks.base import Example as Example
    from .benchmark.tasks.base import ExtraInput as ExtraInput
    from .benchmark.tasks.base import Paper as Paper
    from .benchmark.tasks.base import PublishedResults as PublishedResults
    from .benchmark.tasks.base import Task as Task
    from .builders.audio_description.cmd_ad import build_cmd_ad as build_cmd_ad
    from .builders.audio_description.cmd_ad import fetch_cmd_ad as fetch_cmd_ad
    from .builders.custom.build import build_custom as build_custom
    from .builders.features.extraction import extract_features as extract_features
    from .builders.loading import load_dataset as load_dataset
    from .builders.lsmdc.alignment.scene_times import align as align
    from .builders.lsmdc.build import build_lsmdc_context as build_lsmdc_context
    from .builders.lsmdc.fetch import fetch_scripts as fetch_scripts
    from .builders.news.build import build_news_video as build_news_video
    from .builders.news.fetch.articles import fetch_articles as fetch_articles
    from .builders.news.fetch.videos import fetch_videos as fetch_videos
    from .builders.pipeline import BuildOptions as BuildOptions
    from .builders.registry import build_dataset as build_dataset
    from .builders.registry import fetch_dataset as fetch_dataset
    from .builders.sharing.inspection import inspect_dataset as inspect_dataset
    from .builders.sharing.publish import publish_dataset as publish_dataset
    from .builders.sharing.replay import build_from_manifest as build_from_manifest
    from .builders.sharing.replay import fetch_from_manifest as fetch_from_manifest
    from .builders.sharing.verify import verify_dataset as verify_dataset
    from .controls import add_controls as add_controls
    from .demo import run_demo as run_demo
    from .leaderboard.build import build_leaderboard as build_leaderboard
    from .leaderboard.build import score_entry as score_entry
    from .leaderboard.entering import add_entry as add_entry
    from .leaderboard.entries import check_entries as check_entries
    from .leaderboard.keeping import init_leaderboard as init_leaderboard
    from .leaderboard.keeping import update_leaderboard as update_leaderboard
else:

    @cache
    def _modules() -> dict[str, str]:
        """By public name, from the imports above."""
        import ast

        nodes = ast.walk(ast.parse(Path(__file__).read_bytes()))
        imports = (node for node in nodes if isinstance(node, ast.ImportFrom))
        return {name.name: node.module for node in imports for name in node.names if name.asname == name.name}

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return sorted(_modules())
        if name not in _modules():
            raise AttributeError(f"module 'ctxcap' has no attribute {name!r}")
        from .benchmark.install import naming_what_to_install

        with naming_what_to_install():
            return getattr(import_module(f".{_modules()[name]}", __name__), name)

    def __dir__() -> list[str]:
        return [*_modules(), "__version__"]
