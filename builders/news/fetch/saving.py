"""Downloading one article: from its outlet or, if it is dead there, from the Wayback Machine."""

import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

from ....benchmark.output.display import text_table
from ...download.downloader import MISSING, REFUSING, Answer, Declined, Disallowed, Downloader, DownloadError
from ...download.options import ARTICLE_PAUSE, FetchOptions, FetchResult
from ...download.wayback import Wayback
from ..outlets import article_key, outlet_of
from ..pages import Page, PageExtractor, read_page
from .screening import Missing, Refused, check_content, check_destination
from .stored import StoredPage

log = logging.getLogger(__name__)

_MAX_FAILURES = 20  # refusals included, since the outlet's last article

Status = Literal["saved", "refused", "disallowed", "lost", "failed", "not asked"]


@dataclass
class ArticleFetch(FetchResult):
    """What a run of `fetch_articles` did, in all and for each outlet. A catalogue may be among the `failed`."""

    skipped: dict[str, str] = field(default_factory=dict)  # dead, disallowed or without text
    refused: dict[str, str] = field(default_factory=dict)  # by the outlet, with a status or a login page
    outlets: dict[str, Counter[Status]] = field(default_factory=dict)  # how many pages of each came to what
    stopped: str | None = None  # why the run ended early, and the next step

    def __str__(self) -> str:
        totals = (
            f"{len(self.downloaded):,} downloaded, {len(self.present):,} already there, {len(self.refused):,} refused, "
            f"{len(self.skipped):,} dead, disallowed or without text, {len(self.failed):,} to retry."
        )
        if not self.outlets:
            return totals
        header = ("Outlet", "Saved", "Refused", "Disallowed", "Dead or empty", "To retry", "Not asked")
        rows = [_outlet_row(outlet, counts) for outlet, counts in sorted(self.outlets.items())]
        return f"{totals}\n\n{text_table(header, rows)}"


def _outlet_row(outlet: str, counts: Counter[Status]) -> list[object]:
    share = counts["refused"] / (counts.total() - counts["not asked"])
    refused = f"{counts['refused']} ({share:.0%})"
    return [outlet, counts["saved"], refused, *(counts[key] for key in ("disallowed", "lost", "failed", "not asked"))]


class _Lost(Exception):
    """There is no article to be had at this address."""


class _NotAsked(Exception):
    """The outlet has given nothing for so long that this run leaves it alone."""


class PageSaver:
    def __init__(self, raw: Path, extractor: PageExtractor, outlets: Sequence[str], options: FetchOptions) -> None:
        self.raw = raw
        self.extractor = extractor
        self.outlets = outlets
        self.retry_gone = options.retry_gone
        self.result = ArticleFetch()
        pause = options.pause_or(ARTICLE_PAUSE)
        self.downloader = Downloader(pause)
        archive = options.wayback_url or "none"
        self.wayback = None if archive == "none" else Wayback(archive, pause)
        self._statuses: dict[str, Status] = {}  # by article key
        self._failures = Counter[str]()  # in a row, by outlet

    def save(self, url: str, day: date) -> Status:
        """`day` is when the article appeared. However often an article is given, it is asked for once."""
        key = article_key(url)
        if key not in self._statuses:
            self._statuses[key] = self._save_and_report(url, day)
            counts = self.result.outlets.setdefault(outlet_of(url, self.outlets), Counter())
            counts[self._statuses[key]] += 1
        return self._statuses[key]

    def has_an_outlet_left(self) -> bool:
        """Whether any outlet is untried, or still gives articles."""
        tried = self.result.outlets
        tried_domains = {outlet.partition(":")[0] for outlet in tried}
        if any(outlet_of(f"https://{domain}", self.outlets) not in tried_domains for domain in self.outlets):
            return True
        return any(self._failures[outlet] < _MAX_FAILURES for outlet in tried)

    def _save_and_report(self, url: str, day: date) -> Status:
        stored = StoredPage(self.raw, url, self.extractor)
        try:
            if stored.reuse(day):
                self.result.present.append(url)
            else:
                self._download(url, day, stored)
                self.result.downloaded.append(url)
        except _NotAsked:
            return "not asked"
        except Refused as error:
            self.result.refused[url] = str(error)
            return "refused"
        except (_Lost, Declined) as error:
            self.result.skipped[url] = str(error)
            return "disallowed" if isinstance(error, Disallowed) else "lost"
        except DownloadError as error:
            self.result.failed[url] = str(error)
            return "failed"
        outlet = outlet_of(url, self.outlets)
        if self._failures[outlet] < _MAX_FAILURES:  # an article from an earlier run does not reopen an outlet
            self._failures[outlet] = 0
        return "saved"

    def _download(self, url: str, day: date, stored: StoredPage) -> None:
        verdict = stored.verdict()
        if verdict and not self.retry_gone:
            kind = Refused if verdict["status"] == "refused" else _Lost
            raise kind(verdict["reason"])
        try:
            html, page = self._from_outlet(url, stored)
        except Missing as missing:
            html, page = self._from_archive(url, day, stored, missing)
        stored.write(html, page, day)

    def _from_outlet(self, url: str, stored: StoredPage) -> tuple[bytes, Page]:
        outlet = outlet_of(url, self.outlets)
        if self._failures[outlet] >= _MAX_FAILURES:
            raise _NotAsked
        try:
            answer = self.downloader.follow(url)
            return answer.body, self._article_in(answer, url)
        except Refused as error:  # a wall may be gone tomorrow, so it is not recorded
            self._count_failure(outlet, error)
            raise
        except Declined:
            raise
        except DownloadError as error:
            if error.status in MISSING:
                raise Missing(str(error), is_certain=True) from error
            self._count_failure(outlet, error)
            if error.status not in REFUSING:
                raise
            stored.write_verdict("refused", str(error))
            raise Refused(str(error)) from error

    def _from_archive(self, url: str, day: date, stored: StoredPage, missing: Missing) -> tuple[bytes, Page]:
        dead = f"it is dead ({missing})"
        if self.wayback is None:
            raise _Lost(dead)
        try:
            for capture in self.wayback.captures(url, day):
                with suppress(Refused, Missing, _Lost):
                    return capture.body, self._article_in(capture, url)
        except DownloadError as error:
            kind = _Lost if isinstance(error, Declined) else DownloadError
            raise kind(f"{dead}; in the Wayback Machine: {error}") from error
        reason = f"{dead}, and the Wayback Machine has no copy"
        if missing.is_certain:
            stored.write_verdict("dead", reason)
        raise _Lost(reason)

    def _article_in(self, answer: Answer, url: str) -> Page:
        check_destination(url, answer.url, answer.body)
        page = read_page(answer.body, url, self.extractor)
        check_content(page)
        if not page.text.strip():
            raise _Lost("it has no text")
        return page

    def _count_failure(self, outlet: str, error: Exception) -> None:
        self._failures[outlet] += 1
        if self._failures[outlet] == _MAX_FAILURES:
            log.warning(
                "%s refused or failed %d pages in a row (the last: %s). This run asks it for no more.",
                outlet,
                _MAX_FAILURES,
                error,
            )
