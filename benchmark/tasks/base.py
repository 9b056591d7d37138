"""What a task declares. Generic code reads these fields, and never asks a task for its name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from ..errors import InputError
from ..text.normalisation import NORMALISATIONS

SplitName = Literal["train", "validation", "test"]
SPLITS: tuple[SplitName, ...] = get_args(SplitName)

ColumnType = Literal["string", "strings", "int32", "int32s", "float64", "entities", "events", "features"]
Role = Literal["input", "metadata", "target"]
Source = Literal["contexts", "video"]

TEXT_METRICS = ("meteor", "rouge_l", "cider", "bleu_4")
# A task with contexts lists these first, since copying from a context can win the text metrics.
FACT_METRICS = ("fact_score", "fact_precision", "fact_recall")

_TASK_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")  # it names a folder, and a full stop would start a feature set
_METRIC_NAME = re.compile(r"\w{1,60}(@[\w.+-]{1,60})?")


@dataclass(frozen=True)
class Column:
    """A column of a dataset. A model may see an input. A target is the caption or derives from it.

    An input says whether it comes from the contexts or from the video, so that a shuffled control moves it too.
    """

    name: str
    type: ColumnType
    role: Role
    description: str = ""
    source: Source | None = None

    def __post_init__(self) -> None:
        if self.type not in get_args(ColumnType):
            raise InputError(
                f"The column {self.name} cannot have the type {self.type!r}. "
                f"Choose from: {', '.join(get_args(ColumnType))}."
            )
        if self.role not in get_args(Role):
            raise InputError(
                f"The column {self.name} cannot have the role {self.role!r}. Choose from: {', '.join(get_args(Role))}."
            )
        if self.role == "input" and self.source not in get_args(Source):
            raise InputError(f'The column {self.name} is an input. Give it a source: "contexts" or "video".')


@dataclass(frozen=True)
class PublishedResults:
    """A table of a paper's own figures, as printed. None stands for a figure that the paper does not give."""

    source: str
    metrics: tuple[str, ...]  # the columns' titles
    models: dict[str, tuple[float | None, ...]]

    def __post_init__(self) -> None:
        for model, figures in self.models.items():
            if len(figures) != len(self.metrics):
                raise InputError(
                    f"{self.source} has {len(self.metrics)} metrics, but {len(figures)} figures for {model}. "
                    "Give one figure for each metric."
                )


@dataclass(frozen=True)
class Paper:
    title: str
    url: str

    def __post_init__(self) -> None:
        if not self.url.lower().startswith(("https://", "http://")):
            raise InputError(f"The address of {self.title!r} is {self.url!r:.100}. Begin it with https://.")


@dataclass(frozen=True)
class Example:
    """An invented row, which shows readers what the task is. A public site prints it, so it is not from the dataset."""

    video: str  # what can be seen
    caption: str
    context: str = ""


@dataclass(frozen=True)
class Access:
    """How to get a task's dataset."""

    about: str
    commands: tuple[str, ...] = ()  # they make the folder DATASET


@dataclass(frozen=True)
class ExtraInput:
    """A build option's value that lets something beyond the task's inputs into the contexts."""

    option: str
    value: str
    name: str  # as `leaderboard add --saw` takes it


@dataclass(frozen=True)
class Task:
    """All that loading, scoring and ranking need to know about one config of a dataset."""

    name: str
    description: str = ""  # one sentence
    about: str = ""  # a paragraph for readers of the card and the leaderboard
    columns: tuple[Column, ...] = ()
    video_columns: tuple[str, ...] = ()  # those that say which piece of video a row is
    span: tuple[str, str] = ("video_start", "video_end")  # the columns whose difference is the input `duration`
    metrics: tuple[str, ...] = TEXT_METRICS  # each a name or name@version; the first one ranks
    paper_metrics: tuple[str, ...] = ()  # the columns of its usual table, for `--metrics paper`
    normalisation: str = "none"
    terms: str = ""
    citation: str = ""
    papers: tuple[Paper, ...] = ()
    published: tuple[PublishedResults, ...] = ()
    has_contexts: bool = True
    lists_cast: bool = False  # a row's last context is the cast, with one `Character (Actor)` a line
    genre: str = ""  # such as "films": a recipe's table of that name then applies
    pretraining: str | None = None  # the config of the same folder that a model may be pretrained on
    extra_inputs: tuple[ExtraInput, ...] = ()
    prompt: str = ""  # what a video-language model is asked to write; without it, a plain one-sentence caption
    example: Example | None = None
    access: Access | None = None
    is_public: bool = False  # its references are published, so a board has nothing to hide
    is_rebuilt: bool = False  # each lab builds it from sources that change, and compares builds by each row's hashes

    def __post_init__(self) -> None:
        if not _TASK_NAME.fullmatch(self.name):
            raise InputError(f"A task's name is up to 60 of a-z, 0-9, _ and -, and not {self.name!r:.70}. Rename it.")
        if self.normalisation not in NORMALISATIONS:
            raise InputError(
                f"There is no normalisation {self.normalisation!r}. Choose from: {', '.join(NORMALISATIONS)}."
            )
        if isinstance(self.metrics, str) or not self.metrics:
            raise InputError(f"The task {self.name} needs a list of metrics. The first of them ranks.")
        for metric in (*self.metrics, *self.paper_metrics):
            if not _METRIC_NAME.fullmatch(metric):
                raise InputError(
                    f"The task {self.name} lists the metric {metric!r:.70}. A task is stored with its dataset, and so "
                    "never names code to import. Give the metric's name alone, and score with --metrics module:name."
                )

    def extra_inputs_of(self, options: Mapping[str, object]) -> list[str]:
        """What every model has seen beyond the task's inputs, if its dataset was built with these options."""
        return [extra.name for extra in self.extra_inputs if options.get(extra.option) == extra.value]
