"""Polite downloads: robots.txt, pauses, Retry-After, and bounds on time and size."""

import time
from http import HTTPStatus
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from protego import Protego

from ... import __version__
from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE

USER_AGENT = f"ctxcap/{__version__} (research dataset builder)"
_TIMEOUT = 30  # seconds of silence
_DEADLINE = 120  # seconds for a whole response
_ATTEMPTS = 3
_REDIRECTS = 5
_LONGEST_WAIT = 300  # seconds; a server that asks for more is left alone until the next run
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


class DownloadError(Exception):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Declined(DownloadError):
    """By us, for a reason that another try would not change."""


class Downloader:
    """Fetches pages one at a time, at least `pause` seconds apart on each site."""

    def __init__(self, pause: float, size_limit: int = 5 * MEGABYTE) -> None:
        self._pause, self._size_limit = pause, size_limit
        self._session = requests.Session()
        self._session.headers["User-Agent"] = USER_AGENT
        self._robots: dict[str, Protego] = {}
        self._next_request: dict[str, float] = {}  # by site
        self._given_up: dict[str, str] = {}  # why, by site

    def close(self) -> None:
        self._session.close()

    def get(self, url: str, *, obey_robots: bool = True) -> bytes:
        return self.follow(url, obey_robots=obey_robots)[1]

    def follow(self, url: str, *, obey_robots: bool = True) -> tuple[str, bytes]:
        """Where the address leads, and what is there."""
        # Redirects are followed here, so that each site's own pause and robots.txt apply.
        for _ in range(_REDIRECTS + 1):
            site = _site(url)
            if obey_robots and not self._robots_of(site).can_fetch(url, USER_AGENT):
                raise Declined("the site's robots.txt disallows it")
            body, location = self._request(url, site)
            if location is None:
                return url, body
            url = urljoin(url, location)
        raise Declined("too many redirects")

    def _robots_of(self, site: str) -> Protego:
        if site not in self._robots:
            try:
                rules = self.get(f"{site}/robots.txt", obey_robots=False)
            except DownloadError as error:
                # RFC 9309: without the file all is allowed, but while it is unreachable nothing is.
                if error.status is None or error.status >= HTTPStatus.INTERNAL_SERVER_ERROR or error.status in _BUSY:
                    raise DownloadError(self._given_up.setdefault(site, f"{site} is unreachable: {error}")) from error
                rules = b""
            self._robots[site] = Protego.parse(rules.decode("utf-8-sig", "replace"))
        return self._robots[site]

    def _request(self, url: str, site: str) -> tuple[bytes, str | None]:
        """The body, or where the page has moved to."""
        for attempt in range(_ATTEMPTS):
            self._wait_for(site)
            wait = self._pause * 2**attempt
            try:
                with self._session.get(url, timeout=_TIMEOUT, stream=True, allow_redirects=False) as response:
                    if response.is_redirect:
                        return b"", response.headers["Location"]
                    if response.status_code == HTTPStatus.OK:
                        return _body(response, self._size_limit), None
                    failure = DownloadError(f"HTTP {response.status_code}", response.status_code)
                    if response.status_code < HTTPStatus.INTERNAL_SERVER_ERROR and response.status_code not in _BUSY:
                        raise failure
                    wait = max(wait, _retry_after(response))
            except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
                failure = DownloadError(f"the connection failed ({type(error).__name__})")
            finally:
                self._next_request[site] = time.monotonic() + max(wait, self._crawl_delay(site))
        if failure.status == HTTPStatus.TOO_MANY_REQUESTS:
            self._given_up[site] = f"{site} is throttling us"
        raise failure

    def _wait_for(self, site: str) -> None:
        wait = self._next_request.get(site, 0) - time.monotonic()
        if wait > max(_LONGEST_WAIT, 4 * self._pause):
            self._given_up[site] = f"{site} asks for a pause of {wait:.0f} s"
        if site in self._given_up:
            raise DownloadError(self._given_up[site])
        time.sleep(max(0, wait))

    def _crawl_delay(self, site: str) -> float:
        return float(self._robots[site].crawl_delay(USER_AGENT) or 0) if site in self._robots else 0


def check_pause(pause: float) -> None:
    if not 0 <= pause <= 3600:
        raise InputError(f"A pause of {pause} s is out of range. Give 0 to 3600 seconds.")


def _site(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise DownloadError("it is not an address") from error
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise DownloadError("it is not an http or https address")
    return f"{parts.scheme}://{parts.netloc}"


def _retry_after(response: requests.Response) -> float:
    try:
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except urllib3.exceptions.InvalidHeader:
        return 0


def _body(response: requests.Response, limit: int) -> bytes:
    body, deadline = bytearray(), time.monotonic() + _DEADLINE
    # read1 returns whatever has arrived, so a server that drips bytes still meets the deadline.
    while chunk := response.raw.read1(65536, decode_content=True):
        body += chunk
        if len(body) > limit:
            raise Declined(f"it is over {limit // MEGABYTE} MB")
        if time.monotonic() > deadline:
            raise DownloadError(f"it took over {_DEADLINE} s")
    return bytes(body)
