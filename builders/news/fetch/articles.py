"""Finding each video's likeliest articles in the catalogues, and downloading those once."""

import gzip
import json
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache
from http import HTTPStatus
from itertools import islice
from pathlib import Path
from typing import get_args
from urllib.parse import unquote, urlsplit

from tqdm import tqdm

from ....benchmark.errors import InputError, first_few
from ....benchmark.files import StrPath, replacing, value_hash, write_jsonl, write_text
from ...network.download import Declined, Downloader, DownloadError, check_pause
from ..outlets import DEFAULT_OUTLETS, article_key, read_outlets
from ..pages import PageExtractor, check_extractor, read_page
from ..retrieval import Query, Retriever
from ..videos import Video, read_videos
from .catalogues import FILE_LIMIT, Gdelt, Listing, NytArchive

log = logging.getLogger(__name__)

GDELT_URL = "http://data.gdeltproject.org/gdeltv2"
NYT_URL = "https://api.nytimes.com/svc/archive/v1"
WAYBACK_URL = "https://web.archive.org/web"
# Seconds between requests. The New York Times allows 5 a minute, and the Wayback Machine about 30.
_PAUSES = {GDELT_URL: 0.1, NYT_URL: 12.5, WAYBACK_URL: 2.5}
_DEAD = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_CACHE = "article-cache"
_FORMAT_VERSION = 1


@dataclass
class ArticleFetch:
    """Addresses by what became of them."""

    downloaded: list[str] = field(default_factory=list)
    present: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # dead, disallowed or without text
    failed: dict[str, str] = field(default_factory=dict)  # pages and catalogues that the next run tries again

    def __str__(self) -> str:
        return (
            f"{len(self.downloaded):,} downloaded, {len(self.present):,} already there, "
            f"{len(self.skipped):,} dead, disallowed or without text, {len(self.failed):,} to retry."
        )


def fetch_articles(
    raw: StrPath,
    *,
    outlets: str | Sequence[str] = DEFAULT_OUTLETS,
    candidates: int = 10,
    query: Query = "tags",
    window: int = 3,
    extractor: PageExtractor = "trafilatura",
    nyt_key: str | None = None,
    pause: float = 1.0,
    gdelt_url: str = GDELT_URL,
    nyt_url: str = NYT_URL,
    wayback_url: str | None = WAYBACK_URL,
) -> ArticleFetch:
    """Save in `raw`/articles/fetched up to `candidates` articles for each video. Run it again to resume.

    `outlets` are domains, and `pause` is the seconds between two requests to one of them, or to a mirror.
    """
    check_pause(pause)
    check_extractor(extractor)
    if not (1 <= candidates <= 1000 and 0 <= window <= 365 and query in get_args(Query)):
        raise InputError("Give 1 to 1000 candidates, a window of 0 to 365 days, and the query tags or tags+title.")
    domains, videos, result = read_outlets(outlets), read_videos(Path(raw)).found, ArticleFetch()
    if lacking := [video.id for video in videos if not (video.day and (video.tags or query != "tags"))]:
        log.warning("%s: no date or no tags, and so no articles.", first_few(lacking))
    cache = Path(raw) / _CACHE
    with ExitStack() as stack:

        def service(url: str) -> Downloader:
            return stack.enter_context(closing(Downloader(_PAUSES.get(url, pause), FILE_LIMIT)))

        gdelt_url, nyt_url = gdelt_url.rstrip("/"), nyt_url.rstrip("/")
        catalogues = [Gdelt(gdelt_url, domains, cache, service(gdelt_url), result.failed).listing]
        if nyt_key:
            catalogues.append(NytArchive(nyt_url, nyt_key, domains, cache, service(nyt_url), result.failed).listing)
        found = _candidates(videos, catalogues, query, window, candidates)
        save_articles(Path(raw), found, extractor, pause, wayback_url, result)
    return result


def save_articles(
    raw: Path,
    articles: Iterable[tuple[str, date]],
    extractor: PageExtractor,
    pause: float,
    wayback_url: str | None,
    result: ArticleFetch,
) -> None:
    """Download pages, given with the days on which they appeared."""
    archive = None if wayback_url in (None, "none") else str(wayback_url).rstrip("/")
    with closing(Downloader(pause)) as outlet, closing(Downloader(_PAUSES.get(archive or "", pause))) as wayback:
        pages = _Pages(raw / "articles/fetched", raw / _CACHE / "pages", extractor, outlet, archive, wayback)
        for url, day in articles:
            pages.save(url, day, result)


def _candidates(
    videos: Sequence[Video], catalogues: Sequence[Callable[[date], Listing]], query: Query, window: int, limit: int
) -> Iterator[tuple[str, date]]:
    """Each article once. Only the days around a video count, so its candidates do not depend on the other videos."""

    @lru_cache(2 * window + 1)
    def listed(day: date) -> list[tuple[str, str]]:
        return sorted(item for catalogue in catalogues for item in catalogue(day).items())

    by_day, seen = defaultdict(list), set()
    for video in videos:
        if video.day:
            by_day[video.day].append(video)
    for middle in tqdm(sorted(by_day), "Days", unit="day", disable=None, leave=False):
        found: dict[str, tuple[str, date, list[str]]] = {}
        for day in (middle + timedelta(offset) for offset in range(-window, window + 1)):
            for url, words in listed(day):
                found.setdefault(article_key(url), (url, day, [unquote(urlsplit(url).path)]))[2].append(words)
        articles = list(found.values())
        retriever = Retriever([day for _, day, _ in articles], (" ".join(words) for _, _, words in articles))
        for video in by_day[middle]:
            for url, day, _ in (articles[number] for number in islice(retriever.search(video, query, window), limit)):
                if article_key(url) not in seen:
                    seen.add(article_key(url))
                    yield url, day


@dataclass
class _Pages:
    """Pages are kept as they came, so that another extractor needs no second download."""

    articles: Path
    cache: Path
    extractor: PageExtractor
    outlet: Downloader
    wayback_url: str | None
    wayback: Downloader

    def save(self, url: str, day: date, result: ArticleFetch) -> None:
        name = value_hash(article_key(url))
        path, copy, dead = self.articles / f"{name}.jsonl", self.cache / f"{name}.html.gz", self.cache / f"{name}.dead"
        with suppress(OSError, ValueError, KeyError):
            if json.loads(path.read_bytes())["extractor"] == self.extractor:
                return result.present.append(url)
        is_new = not copy.is_file()
        try:
            if is_new:
                with replacing(copy) as partial:
                    partial.write_bytes(gzip.compress(self._download(url, day, dead)))
        except DownloadError as error:
            (result.skipped if isinstance(error, Declined) else result.failed)[url] = str(error)
            return None
        page = read_page(copy.read_bytes(), url, self.extractor)
        if not page.text.strip():
            result.skipped[url] = "it has no text"
            return path.unlink(missing_ok=True)
        article = {"url": url, "date": page.date or day.isoformat(), "title": page.title, "text": page.text}
        write_jsonl(path, [{"format_version": _FORMAT_VERSION, "extractor": self.extractor, **article}])
        return (result.downloaded if is_new else result.present).append(url)

    def _download(self, url: str, day: date, dead: Path) -> bytes:
        if not dead.exists():
            if (page := _unless_dead(self.outlet, url)) is not None:
                return page
            if not self.wayback_url:
                raise Declined("it is dead")
            # `id_` asks for the page without the archive's own banner.
            if (page := _unless_dead(self.wayback, f"{self.wayback_url}/{day:%Y%m%d}235959id_/{url}")) is not None:
                return page
            write_text(dead, url)
        raise Declined("it is dead, and the Wayback Machine has no copy")


def _unless_dead(downloader: Downloader, url: str) -> bytes | None:
    try:
        reached, page = downloader.follow(url)
    except DownloadError as error:
        if error.status in _DEAD:
            return None
        raise
    # Some sites send the reader of a dead page to their front page, and the archive remembers that too.
    parts = urlsplit(reached.rpartition("id_/")[2])
    return page if parts.path.strip("/") or parts.query else None
