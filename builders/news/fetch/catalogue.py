"""What the services that list a day's articles have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from ....benchmark.files import MEGABYTE
from ...download.downloader import Downloader, DownloadError
from ...download.options import pause_for

Listing = dict[str, str]  # the words that are known of each article before it is downloaded, by address

FILE_LIMIT = 200 * MEGABYTE  # a month of the Times' Archive API has about 20


@dataclass
class Catalogue(ABC):
    url: str
    outlets: Sequence[str]
    folder: Path
    mirror_pause: float
    failed: dict[str, str]  # why, by what was asked for

    def __post_init__(self) -> None:
        self.url = self.url.rstrip("/")
        self.downloader = Downloader(pause_for(self.url, self.mirror_pause), FILE_LIMIT)

    @abstractmethod
    def listing(self, day: date) -> Listing: ...


class Damaged(DownloadError):
    """The file came, but is not in the service's format."""
