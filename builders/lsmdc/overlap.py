"""The paper's caption/context overlap, which we read as the share of a caption's content words in its context."""

from collections.abc import Iterable
from functools import lru_cache
from statistics import fmean

from ...benchmark.text.words import plain_words

# Articles, pronouns, auxiliaries, prepositions, conjunctions and the ends of contractions. Changing this list
# changes which films a build keeps.
STOP_WORDS = frozenset(
    """a an the this that these those each every some any no all both another other
    i me my you your he him his she her hers it its we us our they them their someone
    himself herself itself themselves who whom whose which what there here
    am is are was were be been being do does did has have had can could will would should may might must
    about above across after against along among around as at away back before behind below beside between by
    down for from in inside into near of off on onto out outside over through to toward towards under up upon
    with without and but or nor so if than then when where while not now again also just too very
    s t d m ll re ve""".split()  # noqa: SIM905
)


def mean_overlap(pairs: Iterable[tuple[str, str]]) -> float:
    """The mean over (caption, context) pairs. A caption without a content word does not count."""
    shares = []
    for caption, context in pairs:
        if wanted := [word for word in plain_words(caption) if word not in STOP_WORDS]:
            offered = _vocabulary(context)
            shares.append(fmean(word in offered for word in wanted))
    return fmean(shares) if shares else 0.0


@lru_cache(maxsize=1)  # neighbouring clips often have the same context
def _vocabulary(context: str) -> frozenset[str]:
    return frozenset(plain_words(context))
