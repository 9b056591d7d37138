"""What a builder registers, so that the command line and `sharing` serve it without naming it.

The command line imports every builder's registration, so those functions import what they need when they are called.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click

from ..benchmark.dataset.folder import Split
from ..benchmark.dataset.manifest import Manifest, RowEntry
from ..benchmark.files import StrPath
from .additions import Additions
from .inspection_parts import Inspection


@dataclass(frozen=True)
class FetchOptions:
    """The options of `fetch_from_manifest`. A builder takes those that apply to its sources."""

    sources: tuple[str, ...]  # the kinds that were asked for
    pause: float | None  # None for each source's own default
    metadata_only: bool
    limit: int | None
    retry_gone: bool
    cookies: StrPath | None
    resolution: int
    wayback_url: str | None
    links: StrPath | None


@dataclass
class Fetched:
    summaries: dict[str, str] = field(default_factory=dict)  # by kind of source
    lost: dict[str, str] = field(default_factory=dict)  # why, by address
    failed: dict[str, str] = field(default_factory=dict)  # the next run tries these again
    stopped: str | None = None  # why the run ended early, and the next step

    def __str__(self) -> str:
        return "\n".join(f"{kind.title()}: {summary}" for kind, summary in self.summaries.items())


@dataclass(frozen=True)
class Builder:
    name: str  # the manifest's `dataset`
    build_command: click.Command
    # Builds a manifest's rows from a raw folder (the first path) into a dataset folder (the second).
    replay: Callable[[Manifest, Path, Path, Additions], None]
    # Raises InputError if the builder's own parts of a manifest are not as it writes them.
    check: Callable[[Manifest], object]

    fetch_commands: tuple[click.Command, ...] = ()
    sources: tuple[str, ...] = ()  # the kinds that `fetch` can download for a manifest
    fetch: Callable[[Manifest, Path, FetchOptions], Fetched] | None = None
    preparation: str = ""  # Markdown: what to put in the raw folder by hand before a replay

    # Why a row (the first) differs from another build's (the second), in more detail than the hashes give.
    changes: Callable[[RowEntry, RowEntry], Iterable[str]] | None = None
    # Its own part of the page that `inspect` writes, from the manifest and the splits of the text configs.
    inspection: Callable[[Manifest, Sequence[Split]], Inspection] | None = None
