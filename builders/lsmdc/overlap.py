"""The paper's caption/context overlap, which we read as the share of a caption's content words in its context."""

from collections.abc import Iterable
from functools import lru_cache
from statistics import fmean

from ...benchmark.text.words import content_words, plain_words


def mean_overlap(pairs: Iterable[tuple[str, str]]) -> float:
    """The mean over (caption, context) pairs. A caption without a content word does not count."""
    shares = []
    for caption, context in pairs:
        if wanted := content_words(caption):
            offered = _vocabulary(context)
            shares.append(fmean(word in offered for word in wanted))
    return fmean(shares) if shares else 0.0


@lru_cache(maxsize=1)  # neighbouring clips often have the same context
def _vocabulary(context: str) -> frozenset[str]:
    return frozenset(plain_words(context))
