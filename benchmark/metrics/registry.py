"""The built-in metrics, and finding the one that a user asks for."""

from collections.abc import Sequence
from functools import cache

from ..errors import InputError
from ..plugins import import_object
from ..tasks.base import Task
from .base import Metric
from .bert_score.recall import MAX_WINDOW, recall_metric
from .bleu import BLEU_4
from .cider import CIDER
from .meteor import METEOR
from .rouge import ROUGE_L

# Every released version stays, here or in `_other_metrics`. A name alone means the first one listed under it.
BUILT_IN: tuple[Metric, ...] = (METEOR, ROUGE_L, CIDER, BLEU_4)

PAPER = "paper"  # stands for the columns of the task's usual table

# That, and the other keys of a signature and of a line of `--per-item`.
_RESERVED_NAMES = (
    PAPER,
    "refs",
    "contexts",
    "subset",
    "whole",
    "cast",
    "norm",
    "tok",
    "wrapping",
    "extractor",
    "id",
    "system",
    "statistics",
    "leaks",
)

# Each is a name, name@version, module:name or the object. One text may hold several, with commas between them.
MetricChoice = str | Metric | Sequence[str | Metric]


@cache
def _other_metrics() -> tuple[Metric, ...]:
    """Imported on first use, so that the four above start sooner."""
    from . import knowledge
    from .bert_score.metric import BERT_SCORE
    from .critic.metric import CRITIC
    from .facts import metric as facts
    from .judge import LLM_JUDGE
    from .names import metric as names

    recalls = filter(None, map(recall_metric, ("recall_1_of_5", "recall_5_of_16")))  # others are made on request
    return (*knowledge.METRICS, *names.METRICS, *facts.METRICS, BERT_SCORE, *recalls, CRITIC, LLM_JUDGE)


def built_in_metric(text: str) -> Metric | None:
    """The metric that `name` or `name@version` means. It imports nothing, so the text may come from a stored file."""
    name, version = _name_and_version(text)
    return next((metric for metric in _versions(name) if version in ("", metric.version)), None)


def is_built_in(metric: Metric) -> bool:
    return metric in _versions(metric.name)


def default_versions() -> list[Metric]:
    return [metric for metric in (*BUILT_IN, *_other_metrics()) if built_in_metric(metric.name) is metric]


def find_metrics(choice: MetricChoice, task: Task | None = None) -> dict[str, Metric]:
    """The metrics that a user asked for, in order, each under the key that its score will have."""
    asked: list[str | Metric] = []
    for part in [choice] if isinstance(choice, str | Metric) else choice:
        if isinstance(part, str):
            for name in filter(None, map(str.strip, part.split(","))):
                asked += _paper_metrics(task) if name.lower() == PAPER else [name]
        else:
            asked.append(part)
    if not asked:
        raise InputError(f"No metric was given. Choose from: {_listed_names()}.")
    metrics = list(dict.fromkeys(map(_find_metric, asked)))
    by_name_alone = [built_in_metric(part) for part in asked if isinstance(part, str) and "@" not in part]

    # A score is listed under the metric's name. Beside another version, one that was asked for by version shows it.
    keyed: dict[str, Metric] = {}
    for metric in metrics:
        has_twin = any(other.name == metric.name and other is not metric for other in metrics)
        key = metric.versioned_name if has_twin and metric not in by_name_alone else metric.name
        if key in keyed:
            raise InputError(f"Two different metrics are both {key}. Give one of them another name or version.")
        keyed[key] = metric
    return keyed


def _versions(name: str) -> list[Metric]:
    found = [metric for metric in BUILT_IN if metric.name == name]
    found = found or [metric for metric in _other_metrics() if metric.name == name]
    return found or list(filter(None, [recall_metric(name)]))


def _paper_metrics(task: Task | None) -> tuple[str, ...]:
    if task is None or not task.paper_metrics:
        lack = f"{task.name} declares none" if task else "these references are no dataset"
        raise InputError(
            f"--metrics {PAPER} stands for the columns of a dataset's usual table, and {lack}. "
            f"Name the metrics, from: {_listed_names()}."
        )
    return task.paper_metrics


def _find_metric(asked: object) -> Metric:
    if isinstance(asked, str) and ":" not in asked:
        return built_in_metric(asked) or _refuse_unknown(asked)
    found = import_object(asked, "metric") if isinstance(asked, str) else asked
    if not isinstance(found, Metric):
        raise InputError(f"{asked!r:.100} is not a metric. Declare yours with ctxcap.Metric(...).")
    is_taken = found.name in _RESERVED_NAMES or built_in_metric(found.name) is not None
    if is_taken and not is_built_in(found):
        raise InputError(f"The metric name {found.name!r} is taken by ctxcap itself. Give your metric another name.")
    return found


def _refuse_unknown(text: str) -> Metric:
    name, version = _name_and_version(text)
    if versions := [metric.versioned_name for metric in _versions(name)]:
        raise InputError(f"The metric {name} has no version {version!r:.70}. Choose from: {', '.join(versions)}.")
    if name.startswith("recall"):
        raise InputError(f"There is no metric {text!r:.70}. Write it like recall_1_of_5, with K < N <= {MAX_WINDOW}.")
    raise InputError(
        f"There is no metric {text!r:.70}. Choose from: {_listed_names()}; or give module:name for one of your own."
    )


def _name_and_version(text: str) -> tuple[str, str]:
    name, _, version = text.lower().partition("@")
    return name.strip().replace("-", "_").replace(" ", "_"), version.strip()


def _listed_names() -> str:
    return ", ".join(metric.name for metric in default_versions())
