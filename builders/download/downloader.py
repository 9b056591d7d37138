"""Polite downloads: robots.txt, pauses, Retry-After, and bounds on time and size."""

import logging
import time
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from protego import Protego

from ... import __version__
from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE

log = logging.getLogger(__name__)

USER_AGENT = f"ctxcap/{__version__} (research dataset builder)"
MISSING = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
REFUSING = (
    HTTPStatus.UNAUTHORIZED,
    HTTPStatus.PAYMENT_REQUIRED,
    HTTPStatus.FORBIDDEN,
    HTTPStatus.UNAVAILABLE_FOR_LEGAL_REASONS,
)
_TIMEOUT = 30  # seconds of silence
_DEADLINE = 120  # seconds for a whole response
_ATTEMPTS = 3
_REDIRECTS = 10  # in a web archive, each of a page's own redirects takes two
_LONGEST_WAIT = 300  # seconds; a server that asks for more is left alone until the next run


class DownloadError(Exception):
    """The message never holds the address, which may have a key in it."""

    def __init__(self, message: str, response: requests.Response | None = None) -> None:
        super().__init__(message)
        self.status = None if response is None else response.status_code
        self.headers: Mapping[str, str] = {} if response is None else response.headers
        self.redirected = False  # the error is that of another address than the one asked for

    @property
    def is_archived(self) -> bool:
        """A web archive replays the status that a page had when it was captured (RFC 7089)."""
        return "Memento-Datetime" in self.headers

    @property
    def is_temporary(self) -> bool:
        if self.status is None:
            return True
        is_trouble = self.status == HTTPStatus.TOO_MANY_REQUESTS or self.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        return is_trouble and not self.is_archived


class Declined(DownloadError):
    """By us, for a reason that another try would not change."""

    is_temporary = False


class Disallowed(Declined):
    """By the site's robots.txt."""


class _NoConnection(DownloadError):
    """The connection was refused, or the host's name is unknown."""


class _TooSlow(DownloadError):
    """Worth another try in the next run, but not in this one."""


@dataclass(frozen=True)
class Answer:
    url: str  # where the redirects ended
    headers: Mapping[str, str]
    body: bytes
    location: str | None = None  # of a redirect


class Downloader:
    """Fetches pages one at a time, at least `pause` seconds apart on each site."""

    def __init__(self, pause: float, size_limit: int = 5 * MEGABYTE) -> None:
        self._pause = pause
        self._size_limit = size_limit
        self._session = requests.Session()
        weakref.finalize(self, self._session.close)
        self._session.headers["User-Agent"] = USER_AGENT
        self._robots: dict[str, Protego] = {}
        self._next_request: dict[str, float] = {}  # by site
        self._given_up: dict[str, str] = {}  # why, by site

    def get(self, url: str, *, obey_robots: bool = True) -> bytes:
        return self.follow(url, obey_robots=obey_robots).body

    def follow(self, url: str, *, obey_robots: bool = True) -> Answer:
        """Redirects are followed here, so that each site's own pause and robots.txt apply."""
        for redirects in range(_REDIRECTS + 1):
            try:
                if obey_robots and not self._robots_of(_site(url)).can_fetch(url, USER_AGENT):
                    raise Disallowed("the site's robots.txt disallows it")
                answer = self._request_with_retries(url)
            except DownloadError as error:
                error.redirected = redirects > 0
                raise
            if answer.location is None:
                return answer
            url = urljoin(url, answer.location)
        raise Declined("too many redirects")

    def give_up(self, url: str, why: str) -> DownloadError:
        """Ask the address's site for nothing more. Returns the error that its pages raise from now on."""
        site = _site(url)
        if site not in self._given_up:
            self._given_up[site] = f"{site} {why}"
            log.warning("%s %s. This run asks it for nothing more.", site, why)
        return DownloadError(self._given_up[site])

    def _robots_of(self, site: str) -> Protego:
        if site not in self._robots:
            try:
                rules = self.get(f"{site}/robots.txt", obey_robots=False)
            except DownloadError as error:
                # RFC 9309: without the file all is allowed, but while it is unreachable nothing is.
                if error.is_temporary:
                    raise self.give_up(site, f"is unreachable: {error}") from error
                rules = b""
            self._robots[site] = Protego.parse(rules.decode("utf-8-sig", "replace"))
        return self._robots[site]

    def _request_with_retries(self, url: str) -> Answer:
        site = _site(url)
        for attempt in range(_ATTEMPTS):
            self._wait_for(site)
            wait = self._pause * 2**attempt
            try:
                return self._request(url)
            except DownloadError as error:
                if not error.is_temporary or isinstance(error, _TooSlow):
                    raise
                failure = error
                wait = max(wait, _retry_after(error.headers))
            finally:
                asked = self._robots[site].crawl_delay(USER_AGENT) if site in self._robots else None
                self._next_request[site] = time.monotonic() + max(wait, asked or 0)
        if failure.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise self.give_up(site, "is throttling us (HTTP 429)") from failure
        if isinstance(failure, _NoConnection):
            raise self.give_up(site, "refuses connections or is unreachable: it may be blocking us") from failure
        raise failure

    def _request(self, url: str) -> Answer:
        try:
            with self._session.get(url, timeout=_TIMEOUT, stream=True, allow_redirects=False) as response:
                if response.is_redirect:
                    return Answer(url, response.headers, body=b"", location=response.headers["Location"])
                if response.status_code != HTTPStatus.OK:
                    raise DownloadError(f"HTTP {response.status_code}", response)
                return Answer(url, response.headers, _body(response, self._size_limit))
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            cause = getattr(error.__context__, "reason", None)  # requests wraps urllib3's MaxRetryError
            kind = _NoConnection if isinstance(cause, urllib3.exceptions.NewConnectionError) else DownloadError
            raise kind(f"the connection failed ({type(error).__name__})") from None
        except ValueError:  # requests parses a redirect's address even when it is not to follow it
            raise Declined("it redirects to something that is not an address") from None

    def _wait_for(self, site: str) -> None:
        if site in self._given_up:
            raise DownloadError(self._given_up[site])
        wait = self._next_request.get(site, 0) - time.monotonic()
        if wait > max(_LONGEST_WAIT, 4 * self._pause):
            raise self.give_up(site, f"asks for a pause of {wait:.0f} s")
        time.sleep(max(0, wait))


def check_address(url: str, option: str) -> None:
    try:
        _site(url)
    except DownloadError as error:
        raise InputError(f"{option} is {url!r:.100}, but {error}. Begin it with https://.") from error


def _site(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise Declined("it is not an address") from error
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise Declined("it is not an http or https address")
    return f"{parts.scheme}://{parts.netloc}"


def _retry_after(headers: Mapping[str, str]) -> float:
    try:
        return urllib3.Retry().parse_retry_after(headers.get("Retry-After", "0"))
    except urllib3.exceptions.InvalidHeader:
        return 0


def _body(response: requests.Response, limit: int) -> bytes:
    body = bytearray()
    deadline = time.monotonic() + _DEADLINE
    # read1 returns whatever has arrived, so a server that drips bytes still meets the deadline.
    while chunk := response.raw.read1(65536, decode_content=True):
        body += chunk
        if len(body) > limit:
            raise Declined(f"it is over {limit // MEGABYTE} MB")
        if time.monotonic() > deadline:
            raise _TooSlow(f"it took over {_DEADLINE} s")
    return bytes(body)
