"""Datasets and a benchmark for video captions that need background knowledge.

The names in `__all__` are the whole public interface. Each is imported on first use, to keep the command line quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "EVALUATE_SCRIPT",
    "Comparison",
    "InputError",
    "Scores",
    "align",
    "build_leaderboard",
    "build_lsmdc_context",
    "compare",
    "fetch_scripts",
    "load_inputs",
    "predict",
    "run_demo",
    "score",
]

if TYPE_CHECKING:
    from .baselines.prediction import predict
    from .benchmark import EVALUATE_SCRIPT
    from .benchmark.comparison import Comparison, compare
    from .benchmark.dataset import load_inputs
    from .benchmark.errors import InputError
    from .benchmark.scoring import Scores, score
    from .builders.lsmdc.alignment import align
    from .builders.lsmdc.build import build_lsmdc_context
    from .builders.lsmdc.fetch import fetch_scripts
    from .demo import run_demo
    from .leaderboard.ranking import build_leaderboard
else:
    _MODULES = {
        "EVALUATE_SCRIPT": ".benchmark",
        "Comparison": ".benchmark.comparison",
        "InputError": ".benchmark.errors",
        "Scores": ".benchmark.scoring",
        "align": ".builders.lsmdc.alignment",
        "build_leaderboard": ".leaderboard.ranking",
        "build_lsmdc_context": ".builders.lsmdc.build",
        "compare": ".benchmark.comparison",
        "fetch_scripts": ".builders.lsmdc.fetch",
        "load_inputs": ".benchmark.dataset",
        "predict": ".baselines.prediction",
        "run_demo": ".demo",
        "score": ".benchmark.scoring",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'ctxcap' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name], __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
