"""What a metric is: statistics for each item, and a score from their sums, so that resampling is cheap."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..formats.references import Reference
from ..knowledge.schema import Knowledge
from ..text.tokenizer import tokenize
from .ngrams import Ngrams, count_ngrams

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Corpus:
    """One caption for each reference, and the forms of both that metrics share."""

    captions: Sequence[str]
    references: Sequence[Reference]
    normalise: Callable[[str], str]
    extract: Callable[[Sequence[str]], list[Knowledge]]

    @cached_property
    def tokenized_captions(self) -> list[str]:
        return [tokenize(self.normalise(caption)) for caption in self.captions]

    @cached_property
    def tokenized_references(self) -> list[list[str]]:
        return [[tokenize(self.normalise(caption)) for caption in item.captions] for item in self.references]

    @cached_property
    def ngrams(self) -> Ngrams:
        return count_ngrams(self.tokenized_captions, self.tokenized_references)

    @cached_property
    def knowledge(self) -> tuple[list[Knowledge], list[list[Knowledge]]]:
        """Of the captions and of the references, as written: normalising would turn "G20" into "g #"."""
        found = iter(self.extract([*self.captions, *(text for item in self.references for text in item.captions)]))
        return [next(found) for _ in self.captions], [[next(found) for _ in item.captions] for item in self.references]


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    version: str  # whatever changes a score needs a new one, beside the old
    statistics: Callable[[Corpus], Array]  # items x columns
    score: Callable[[Array], Array]  # ... x columns of sums, to scores from 0 to 1; NaN where there is none
    needs_names: bool = False
    needs_extractor: bool = False


def with_count(values: Sequence[float] | Array) -> Array:
    """The statistics of a metric that is a mean over items."""
    return np.column_stack([values, np.ones(len(values))])


def ratio(sums: Array) -> Array:
    """The first column over the second."""
    quotient = np.full(sums.shape[:-1], np.nan)
    np.divide(sums[..., 0], sums[..., 1], out=quotient, where=sums[..., 1] > 0)
    return quotient
