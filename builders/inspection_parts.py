"""What a builder may add to the page that `inspect` writes. Every part is optional."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import fmean

from ..benchmark.dataset.manifest import Dropped, Row
from ..benchmark.text.words import content_words, plain_words


@dataclass(frozen=True)
class ContextSource:
    title: str
    note: str = ""  # such as its date and its retrieval score
    url: str | None = None
    place: int | None = None  # the offset in the text of the sentence at the clip's place
    join: int | None = None  # the offset at which the text goes on from a separate place in its source


@dataclass(frozen=True)
class RowNotes:
    group: str | None = None  # what a reader calls the row's film or story, if not its `group`
    sources: Sequence[ContextSource] = ()  # one for each context
    facts: Mapping[str, str] = field(default_factory=dict)  # by label; these can be searched
    warnings: Sequence[str] = ()  # whole sentences; a row with one is listed first
    confidence: float = 1  # how sure the build is of the row's contexts; the lowest is listed first
    may_quote_context: bool = False  # if so, a caption that stands in its context is no leak


@dataclass(frozen=True)
class Inspection:
    group_name: str = "Group"
    notes: Callable[[Row], RowNotes] = lambda row: RowNotes()
    confidence_name: str | None = None  # if the notes give one
    terms: Mapping[str, str] = field(default_factory=dict)  # what each of its figures means, and what is usual
    gallery: tuple[str, str] | None = None  # the title and HTML of a section of plots, which gallery.js drives
    dropped_groups: Sequence[Dropped] = ()  # such as films, each of which was left out whole


def word_overlap(captions: Iterable[str], contexts: Iterable[str]) -> tuple[list[str], float | None]:
    """The captions' content words that the contexts have, and their share of all content words, if there are any."""
    wanted = [word for caption in captions for word in content_words(caption)]
    offered = "".join(map(spaced_words, contexts))
    shared = {word for word in set(wanted) if f" {word} " in offered}
    return sorted(shared), fmean(word in shared for word in wanted) if wanted else None


@lru_cache(maxsize=256)  # neighbouring rows often have the same context
def spaced_words(text: str) -> str:
    return f" {' '.join(plain_words(text))} "
