"""What `fetch_from_manifest` gives a dataset, and gets back from it."""

from dataclasses import dataclass, field

from ...benchmark.files import StrPath


@dataclass(frozen=True)
class FetchOptions:
    """A dataset takes those that apply to its sources."""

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
