"""What a fetch is asked for, and what one for a manifest gives back."""

from dataclasses import dataclass, field

from ...benchmark.errors import InputError
from ...benchmark.files import StrPath
from .defaults import RESOLUTION


@dataclass(frozen=True)
class FetchOptions:
    """Each kind of source takes those that apply to it."""

    limit: int | None = None
    metadata_only: bool = False
    retry_gone: bool = False
    cookies: StrPath | None = None
    resolution: int = RESOLUTION
    pause: float | None = None  # None for each source's own default
    wayback_url: str | None = None
    links: StrPath | None = None
    sources: tuple[str, ...] = ()  # the kinds that were asked for

    def __post_init__(self) -> None:
        if not 0 <= (self.pause or 0) <= 3600:
            raise InputError(f"A pause of {self.pause} s is out of range. Give 0 to 3600 seconds.")
        if self.resolution < 1 or (self.limit is not None and self.limit < 1):
            raise InputError("--limit and --resolution are at least 1. Give larger ones.")

    def pause_or(self, default: float) -> float:
        return default if self.pause is None else self.pause


@dataclass
class Fetched:
    summaries: dict[str, str] = field(default_factory=dict)  # by kind of source
    lost: dict[str, str] = field(default_factory=dict)  # why, by address
    failed: dict[str, str] = field(default_factory=dict)  # the next run tries these again
    stopped: str | None = None  # why the run ended early, and the next step

    def __str__(self) -> str:
        return "\n".join(f"{kind.title()}: {summary}" for kind, summary in self.summaries.items())
