"""Every service's address and pause, what a fetch is asked for, and what it gives back."""

from dataclasses import dataclass, field

from ...benchmark.errors import InputError
from ...benchmark.files import StrPath

GITHUB_URL = "https://raw.githubusercontent.com"
WATCH_URL = "https://www.youtube.com/watch?v="
GDELT_URL = "https://data.gdeltproject.org/gdeltv2"
NYT_URL = "https://api.nytimes.com/svc/archive/v1"
WAYBACK_URL = "https://web.archive.org/web"

# Seconds between two requests. These are the defaults of --pause.
VIDEO_PAUSE = 12.0  # YouTube gives a guest about 300 videos an hour
ARTICLE_PAUSE = 1.0
SCREENPLAY_PAUSE = 2.0

# These hold whatever --pause says.
PINNED_FILE_PAUSE = 1.0
_SERVICE_PAUSES = {
    GDELT_URL: 0.1,
    NYT_URL: 12.5,  # it allows 5 requests a minute
    WAYBACK_URL: 2.5,  # it allows about 30 requests a minute
}

RESOLUTION = 360  # the most lines of a video


def pause_for(service_url: str, mirror_pause: float) -> float:
    """A service keeps its own pause, and a mirror of it gets the user's."""
    return _SERVICE_PAUSES.get(service_url.rstrip("/"), mirror_pause)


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
class FetchResult:
    """Files, films or addresses by what became of them."""

    downloaded: list[str] = field(default_factory=list)
    present: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # with the reason; the next run tries these again

    def __str__(self) -> str:
        return f"{len(self.downloaded)} downloaded, {len(self.present)} already there, {len(self.failed)} failed."


@dataclass
class Fetched:
    summaries: dict[str, str] = field(default_factory=dict)  # by kind of source
    lost: dict[str, str] = field(default_factory=dict)  # why, by address
    failed: dict[str, str] = field(default_factory=dict)  # the next run tries these again
    stopped: str | None = None  # why the run ended early, and the next step

    def __str__(self) -> str:
        return "\n".join(f"{kind.title()}: {summary}" for kind, summary in self.summaries.items())
