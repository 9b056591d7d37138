"""Downloading one article: from its outlet or, if it is dead there, from the Wayback Machine."""

import gzip
import json
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

from ....benchmark.files import replacing, value_hash, write_jsonl, write_text
from ....benchmark.output.display import text_table
from ...network.defaults import pause_for
from ...network.download import (
    MISSING,
    REFUSING,
    Answer,
    Declined,
    Disallowed,
    Downloader,
    DownloadError,
    check_address,
)
from ...network.wayback import Wayback
from ..outlets import article_key, outlet_of
from ..pages import Page, PageExtractor, read_page
from .screening import Missing, Refused, check_content, check_destination

log = logging.getLogger(__name__)

Status = Literal["saved", "refused", "disallowed", "lost", "failed", "not asked"]

CACHE = "article-cache"
_FORMAT_VERSION = 1
_MAX_SETBACKS = 20  # an outlet's refusals and failures since its last article


@dataclass
class ArticleFetch:
    """Addresses by what became of them."""

    downloaded: list[str] = field(default_factory=list)
    present: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # dead, disallowed or without text
    failed: dict[str, str] = field(default_factory=dict)  # pages and catalogues that the next run tries again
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


@dataclass(frozen=True)
class _Files:
    article: Path
    copy: Path  # the page as it came, so that another extractor needs no second download
    # That the page is dead or was refused. The `.dead` files of version 0.1.0 rest on one capture, and are not read.
    verdict: Path

    @classmethod
    def of(cls, raw: Path, url: str) -> "_Files":
        name = value_hash(article_key(url))
        pages = raw / CACHE / "pages"
        return cls(raw / "articles/fetched" / f"{name}.jsonl", pages / f"{name}.html.gz", pages / f"{name}.json")


@dataclass(kw_only=True)
class PageSaver:
    raw: Path
    extractor: PageExtractor
    outlets: Sequence[str]
    retry_gone: bool
    downloader: Downloader
    wayback: Wayback | None
    result: ArticleFetch
    _statuses: dict[str, Status] = field(default_factory=dict)  # by article key
    _setbacks: Counter[str] = field(default_factory=Counter)  # by outlet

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
        return any(self._setbacks[outlet] < _MAX_SETBACKS for outlet in tried)

    def _save_and_report(self, url: str, day: date) -> Status:
        files = _Files.of(self.raw, url)
        try:
            if self._reuse(url, day, files):
                self.result.present.append(url)
            else:
                self._download(url, day, files)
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
        if self._setbacks[outlet] < _MAX_SETBACKS:  # an article from an earlier run does not reopen an outlet
            self._setbacks[outlet] = 0
        return "saved"

    def _reuse(self, url: str, day: date, files: _Files) -> bool:
        """Whether the folder holds the article. What an earlier run saved in its place is removed."""
        page = _stored_page(files.article, self.extractor)
        is_extracted = page is not None
        if page is None and files.copy.is_file():
            page = read_page(files.copy.read_bytes(), url, self.extractor)
        if page is None:
            return False
        try:
            check_content(page)
        except (Refused, Missing):
            files.copy.unlink(missing_ok=True)
        else:
            if is_extracted:
                return True
            if page.text.strip():
                self._write_article(files.article, url, day, page)
                return True
        files.article.unlink(missing_ok=True)
        return False

    def _download(self, url: str, day: date, files: _Files) -> None:
        if not self.retry_gone:
            _raise_earlier_verdict(files.verdict)
        try:
            html, page = self._from_outlet(url, files)
        except Missing as missing:
            html, page = self._from_archive(url, day, files, missing)
        with replacing(files.copy) as partial:
            partial.write_bytes(gzip.compress(html))
        self._write_article(files.article, url, day, page)
        files.verdict.unlink(missing_ok=True)

    def _from_outlet(self, url: str, files: _Files) -> tuple[bytes, Page]:
        outlet = outlet_of(url, self.outlets)
        if self._setbacks[outlet] >= _MAX_SETBACKS:
            raise _NotAsked
        try:
            answer = self.downloader.follow(url)
            return answer.body, self._article_in(answer, url)
        except Refused as error:  # a wall may be gone tomorrow, so it is not recorded
            self._count_setback(outlet, error)
            raise
        except Declined:
            raise
        except DownloadError as error:
            if error.status in MISSING:
                raise Missing(str(error), is_certain=True) from error
            self._count_setback(outlet, error)
            if error.status not in REFUSING:
                raise
            _write_verdict(files.verdict, url, status="refused", reason=str(error))
            raise Refused(str(error)) from error

    def _from_archive(self, url: str, day: date, files: _Files, missing: Missing) -> tuple[bytes, Page]:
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
            _write_verdict(files.verdict, url, status="dead", reason=reason)
        raise _Lost(reason)

    def _article_in(self, answer: Answer, url: str) -> Page:
        check_destination(url, answer.url, answer.body)
        page = read_page(answer.body, url, self.extractor)
        check_content(page)
        if not page.text.strip():
            raise _Lost("it has no text")
        return page

    def _count_setback(self, outlet: str, error: Exception) -> None:
        self._setbacks[outlet] += 1
        if self._setbacks[outlet] == _MAX_SETBACKS:
            log.warning(
                "%s refused or failed %d pages in a row (the last: %s). This run asks it for no more.",
                outlet,
                _MAX_SETBACKS,
                error,
            )

    def _write_article(self, path: Path, url: str, day: date, page: Page) -> None:
        article = {"url": url, "date": page.date or day.isoformat(), "title": page.title, "text": page.text}
        write_jsonl(path, [{"format_version": _FORMAT_VERSION, "extractor": self.extractor, **article}])


@contextmanager
def page_saver(
    raw: Path,
    result: ArticleFetch,
    *,
    extractor: PageExtractor,
    pause: float,
    wayback_url: str | None,
    outlets: Sequence[str],
    retry_gone: bool,
) -> Iterator[PageSaver]:
    archive_pause = pause_for(wayback_url or "", pause)
    with closing(Downloader(pause)) as for_outlets, closing(Downloader(archive_pause)) as for_archive:
        wayback = None
        if wayback_url and wayback_url != "none":
            check_address(wayback_url, "--wayback-url")
            wayback = Wayback(wayback_url, for_archive)
        yield PageSaver(
            raw=raw,
            extractor=extractor,
            outlets=outlets,
            retry_gone=retry_gone,
            downloader=for_outlets,
            wayback=wayback,
            result=result,
        )


def _stored_page(path: Path, extractor: PageExtractor) -> Page | None:
    with suppress(OSError, ValueError, KeyError):
        stored = json.loads(path.read_bytes())
        if stored["extractor"] == extractor:
            return Page(title=stored["title"], text=stored["text"], date=stored["date"], url=stored["url"])
    return None


def _write_verdict(path: Path, url: str, *, status: Literal["dead", "refused"], reason: str) -> None:
    write_text(path, json.dumps({"format_version": _FORMAT_VERSION, "url": url, "status": status, "reason": reason}))


def _raise_earlier_verdict(path: Path) -> None:
    with suppress(OSError, ValueError, KeyError):
        verdict = json.loads(path.read_bytes())
        kind = Refused if verdict["status"] == "refused" else _Lost
        raise kind(verdict["reason"])
