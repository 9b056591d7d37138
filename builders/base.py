"""What a dataset declares, and what it hands to the pipeline."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Any

from ..benchmark.dataset.folder import Split
from ..benchmark.dataset.manifest import Dropped, FeatureSettings, Manifest, Row, RowEntry
from ..benchmark.files import file_hash
from ..benchmark.tasks.base import SplitName, Task
from .download.options import Fetched, FetchOptions
from .download.pinned import PinnedFile
from .inspection_parts import Inspection
from .workspace import Workspace
from .writer.summary import sizes_text


@dataclass(frozen=True)
class LazyRows:
    """Rows that are made again each time that they are read, so that a split need not fit in memory."""

    make: Callable[[], Iterator[Row]]

    def __iter__(self) -> Iterator[Row]:
        return self.make()


@dataclass(frozen=True)
class Features:
    name: str  # of the feature set
    settings: FeatureSettings
    hashes: Mapping[str, str]  # of what each row's features were made from, by its id


@dataclass(frozen=True)
class Config:
    """One task's rows. Their order depends on nothing but the rows, and no split is an empty `LazyRows`."""

    task: Task
    splits: Mapping[SplitName, Iterable[Row]]
    features: Features | None = None

    @property
    def name(self) -> str:
        return f"{self.task.name}.{self.features.name}" if self.features else self.task.name

    def rows(self) -> Iterator[Row]:
        return (row for rows in self.splits.values() for row in rows)


@dataclass
class Build:
    """One run of the pipeline: where it reads and works, and what the manifest will say of it."""

    raw: Path
    work: Workspace
    options: object = None  # a dataclass of the dataset's own
    inputs: dict[str, str] = field(default_factory=dict)  # SHA-256 by path within the raw folder
    dropped: list[Dropped] = field(default_factory=list)
    details: object = None  # another
    notice: str = ""  # heads the card
    leaks: list[str] = field(default_factory=list)
    # What a row comes from, such as its story. Rows of one origin belong in one split.
    origin: Callable[[Row], str] = itemgetter("group")
    origin_kind: str = "group"

    def record(self, *paths: Path) -> list[str]:
        """Note that files of the raw folder were read, and return their hashes."""
        hashes = {path.relative_to(self.raw).as_posix(): file_hash(path) for path in paths}
        self.inputs |= hashes
        return list(hashes.values())


@dataclass(frozen=True)
class NoOptions:
    """Of a dataset whose sources decide every row."""


@dataclass(frozen=True, kw_only=True)
class Builder:
    """All that is particular to a dataset. Only `name` and `read` are required."""

    name: str  # the manifest's `dataset`
    read: Callable[[Build, Any], list[Config]]  # the raw folder's rows, given an instance of `options`
    options: type = NoOptions  # a dataclass
    extractor: str = "none"  # the default of --knowledge
    may_quote_references: bool = True  # by the task's design. If not, such sentences are cut from its inputs
    # Its details once the rows are final, from those that `read` gave.
    describe: Callable[[Any, Sequence[Config]], object] = lambda details, configs: details

    # The rows that a manifest lists, if `read` would search for them or choose others.
    replay: Callable[[Build, Manifest], list[Config]] | None = None
    facts: Callable[[Row], Row] = lambda row: {}  # what a replay must know of a row; never the sources' text
    # The manifest's options, details and facts as dataclasses. Raises InputError if they are of another shape.
    parts: Callable[[Manifest], object] = lambda manifest: None

    files: tuple[PinnedFile, ...] = ()  # the published files that are all the sources of its text
    sources: tuple[str, ...] = ()  # the kinds that `fetch` can download for a manifest
    fetch: Callable[[Manifest, Path, FetchOptions], Fetched] | None = None
    preparation: str = ""  # Markdown: what to put in the raw folder by hand before a replay

    summary: Callable[[Manifest], str] = sizes_text  # what `build` prints
    card_sections: Callable[[Manifest], dict[str, str]] = lambda manifest: {}  # Markdown by title
    # Why a row (the first) differs from another build's (the second), in more detail than the hashes give.
    changes: Callable[[RowEntry, RowEntry], Iterable[str]] = lambda row, wanted: ()
    # Its own part of the page that `inspect` writes, from the manifest and the splits of the text configs.
    inspection: Callable[[Manifest, Sequence[Split]], Inspection] = lambda manifest, splits: Inspection()
