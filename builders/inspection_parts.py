"""What a builder may add to the page that `inspect` writes. Every part is optional."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ..benchmark.dataset.manifest import Dropped, Row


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
class Point:
    x: float
    y: float
    row: str | None  # the id of the row that it leads to
    label: str
    is_weak: bool = False


@dataclass(frozen=True)
class Stretch:
    """A doubtful range of x."""

    start: float
    end: float
    label: str
    reason: str
    row: str | None  # the id of its first row


@dataclass(frozen=True)
class Plot:
    """One group's rows as points."""

    group: str
    config: str
    note: str
    points: Sequence[Point]  # in order of x
    stretches: Sequence[Stretch]
    warning: str | None = None  # about the whole group

    @property
    def x_values(self) -> list[float]:
        return [*(point.x for point in self.points), *(stretch.end for stretch in self.stretches)]


@dataclass(frozen=True)
class Gallery:
    title: str
    explanation: str
    x_label: str
    y_label: str
    strong_label: str  # what the two kinds of point stand for
    weak_label: str
    plots: Sequence[Plot]


@dataclass(frozen=True)
class Inspection:
    group_name: str = "Group"
    notes: Callable[[Row], RowNotes] = lambda row: RowNotes()
    confidence_name: str | None = None  # if the notes give one
    terms: Mapping[str, str] = field(default_factory=dict)  # what each of its figures means, and what is usual
    gallery: Gallery | None = None
    dropped_groups: Sequence[Dropped] = ()  # such as films, each of which was left out whole
