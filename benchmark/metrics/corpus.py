"""What a metric is given: one system's captions with their references, and the forms of both that metrics share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from ..formats.references import Reference
from ..knowledge.schema import Knowledge
from ..text.tokenizer import tokenize
from .ngrams import Ngrams, count_ngrams

Result = TypeVar("Result")


@dataclass(frozen=True)
class Corpus:
    """One caption for each reference, both as they were written."""

    captions: Sequence[str]
    references: Sequence[Reference]
    normalise: Callable[[str], str]
    extract: Callable[[Sequence[str]], list[Knowledge]]
    tokenize: Callable[[str], str] = tokenize
    # Each item's contexts. They are given only if a metric declares `needs_contexts`.
    contexts: Sequence[Sequence[str]] = ()
    whole_set: Sequence[Reference] = ()  # if `references` are only some of a set's
    batch_of: "Corpus | None" = None  # for `ctxcap.Scorer`, whose batches hold any of its items, any number of times
    reference_cache: dict[object, Any] = field(default_factory=dict, repr=False)  # one for all systems of a scorer
    _cache: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def all_references(self) -> Sequence[Reference]:
        """A metric that learns from these gives a caption the same value in a subset as in a full run."""
        return self.whole_set or self.references

    def once(self, compute: Callable[["Corpus"], Result]) -> Result:
        """`compute(self)`, kept, so that several metrics and their details can share one piece of work."""
        if compute not in self._cache:
            self._cache[compute] = compute(self)
        result: Result = self._cache[compute]
        return result

    def once_for_all_systems(self, compute: Callable[["Corpus"], Result]) -> Result:
        """Like `once`, for work that does not read the captions."""
        if compute not in self.reference_cache:
            self.reference_cache[compute] = compute(self)
        result: Result = self.reference_cache[compute]
        return result

    def once_for_whole_set(self, compute: Callable[["Corpus"], Result]) -> Result:
        """Like `once_for_all_systems`, but `compute` gets all scored references even if this is a batch of them."""
        return (self.batch_of or self).once_for_all_systems(compute)

    @cached_property
    def tokenized_captions(self) -> list[str]:
        return [self.tokenize(self.normalise(caption)) for caption in self.captions]

    @property
    def tokenized_references(self) -> list[list[str]]:
        return self.once_for_all_systems(_tokenize_references)

    @cached_property
    def ngrams(self) -> Ngrams:
        return count_ngrams(self.tokenized_captions, self.tokenized_references)

    @cached_property
    def knowledge(self) -> tuple[list[Knowledge], list[list[Knowledge]]]:
        """Of the captions and of the references, as written: normalising would turn "G20" into "g #"."""
        found = iter(self.extract([*self.captions, *(text for item in self.references for text in item.captions)]))
        return [next(found) for _ in self.captions], [[next(found) for _ in item.captions] for item in self.references]


def _tokenize_references(corpus: Corpus) -> list[list[str]]:
    return [[corpus.tokenize(corpus.normalise(caption)) for caption in item.captions] for item in corpus.references]
