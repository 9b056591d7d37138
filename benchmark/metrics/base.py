"""What a metric declares. It gives statistics for each item and a score from their sums, so resampling is cheap."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..formats.references import Reference
from .corpus import Corpus

__all__ = ["Array", "Corpus", "Details", "Finding", "Metric", "Outcome", "ratio", "with_count"]

Array = NDArray[np.float64]
Outcome = Literal["matched", "missed", "invented"]
OUTCOMES: tuple[Outcome, ...] = ("matched", "missed", "invented")

_NAME = re.compile(r"[a-z][a-z0-9_]{0,59}")
_VERSION = re.compile(r"[\w.+-]{1,60}", re.ASCII)


def with_count(values: Sequence[float] | Array) -> Array:
    """The statistics of a metric that is a mean over items."""
    return np.column_stack([values, np.ones(len(values))])


def ratio(sums: Array) -> Array:
    """The first column over the second."""
    quotient = np.full(sums.shape[:-1], np.nan)
    np.divide(sums[..., 0], sums[..., 1], out=quotient, where=sums[..., 1] > 0)
    return quotient


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that a metric found right or wrong in one caption.

    The text of a "missed" finding is the reference's. The others hold the caption's own words as it spells them, so
    that a site can mark them.
    """

    outcome: Outcome
    text: str
    label: tuple[str, ...] = ()  # such as an event's type and the role


@dataclass(frozen=True)
class Details:
    """A metric's reasons, for `--per-item` and the site. Metrics that share their reasons share this object."""

    name: str  # their key in `--per-item`, such as "entities"
    find: Callable[[Corpus], Sequence[Sequence[Finding]]]  # for each item
    outcome_names: tuple[str, str, str] = ("matched", "missed", "invented")  # what readers see for the three outcomes


@dataclass(frozen=True)
class Metric:
    """A metric, built in or your own.

    `statistics` gives an array of items x columns, which are added up over the items. `score` turns such sums (any
    shape x columns) into scores, with NaN where there is nothing to count. For a metric that is a mean over items,
    `statistics` may give one number for each item, and `score` is left out.
    """

    name: str
    title: str
    version: str  # whatever changes a score needs a new one, beside the old
    statistics: Callable[[Corpus], Array | Sequence[float]]
    score: Callable[[Array], Array] = ratio
    _: KW_ONLY

    about: str = ""  # a line for readers: what it rewards
    higher_is_better: bool = True
    factor: float = 100  # scores are multiplied by this, as the papers do
    bounds: tuple[float, float] = (0, 100)  # the lowest and highest possible score, after that factor; or math.inf

    needs_names: bool = False  # each reference's `names`; with `reads_cast`, its `cast` will do
    needs_contexts: bool = False  # `corpus.contexts`; their hash joins the signature
    reads_cast: bool = False  # each reference's `cast` and `start`, if there is a cast; their hash joins the signature
    reads_all_references: bool = False  # `corpus.all_references`; on a subset, their hash joins the signature
    needs_extractor: bool = False  # `corpus.knowledge`; the extractor's version joins the signature
    extractor: str | None = None  # the built-in extractor that it was released with, if that is not the default
    packages: tuple[str, ...] = ()  # the modules that it imports beyond the light install
    # Puts its model's files on the disk without loading them, or raises InputError. Quick once they are there.
    fetch_model: Callable[[], object] | None = None
    # What else its scores on these references depend on, as parts of the signature. If it cannot score them, this
    # raises an InputError that says what to set.
    settings: Callable[[Sequence[Reference]], Mapping[str, str]] | None = None
    english_only: bool = False  # it is refused for references in another language
    counts_words: bool = False  # it is refused for references without spaces between their words
    min_items: int = 0  # if an item's score depends on the other items: the fewest on which it means something
    # For `ctxcap.Scorer`. By default it scores the whole set for each batch, with the other captions empty.
    scores_batches: bool = False  # a batch is enough, since all that it needs of the rest is `once_for_whole_set`
    reads_other_captions: bool = False  # so a caption has no value of its own, and the metric is refused

    details: Details | None = None
    precision_and_recall: Callable[[Array], tuple[float, float]] | None = None  # from the sums, each from 0 to 1
    notes: Callable[[Array], Sequence[str]] | None = None  # from the sums: sentences that go wherever the score goes

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and _NAME.fullmatch(self.name)):
            raise InputError(
                f"A metric cannot be named {self.name!r:.70}. Begin with a letter, and use up to 60 of a-z, 0-9 and _."
            )
        if not (isinstance(self.version, str) and _VERSION.fullmatch(self.version)):
            raise InputError(
                f"The metric {self.name} cannot have the version {self.version!r:.70}. "
                'Give a text of letters, digits, full stops and hyphens, such as "1".'
            )

    @property
    def versioned_name(self) -> str:
        """As `--metrics` asks for this very version."""
        return f"{self.name}@{self.version}"

    @property
    def scale(self) -> str:
        """The bounds, for readers."""
        lowest, highest = self.bounds
        if math.isinf(highest):
            return "any number" if math.isinf(lowest) else f"{lowest:,g} or more"
        return f"up to {highest:,g}" if math.isinf(lowest) else f"{lowest:,g} to {highest:,g}"

    @property
    def needs_model(self) -> bool:
        return self.needs_extractor or bool(self.packages) or self.fetch_model is not None

    def scaled_score(self, sums: Array) -> Array:
        return self.factor * np.asarray(self.score(sums), np.float64)

    def score_of(self, statistics: Array) -> float | None:
        """The score that is reported for the items whose statistics are given."""
        return reported(float(self.scaled_score(statistics.sum(axis=0))))


def reported(score: float) -> float | None:
    """None for NaN, and otherwise rounded, so that the order of a sum cannot show in the last digits."""
    return None if math.isnan(score) else round(score, 10)
