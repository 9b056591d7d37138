"""Finding each video's likeliest articles in the catalogues, and downloading those."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ....benchmark.errors import first_few
from ....benchmark.files import StrPath
from ....benchmark.output.progress import progress_bar
from ...download.downloader import check_address
from ...download.options import ARTICLE_PAUSE, GDELT_URL, NYT_URL, WAYBACK_URL, FetchOptions
from ..options import CANDIDATES, WINDOW, Query, check_range, check_retrieval
from ..outlets import DEFAULT_OUTLETS, article_key, forbidding_datasets, read_outlets
from ..pages import PageExtractor
from ..retrieval import Retriever
from ..videos import Video, read_videos
from .catalogue import Catalogue
from .gdelt import Gdelt
from .nyt import NytArchive
from .saving import ArticleFetch, PageSaver
from .stored import CACHE

log = logging.getLogger(__name__)


@dataclass
class _Candidate:
    url: str
    day: date
    words: str  # of its address and from the catalogues


def fetch_articles(
    raw: StrPath,
    *,
    outlets: str | Sequence[str] = DEFAULT_OUTLETS,
    candidates: int = CANDIDATES,
    query: Query = "tags",
    window: int = WINDOW,
    extractor: PageExtractor = "trafilatura",
    nyt_key: str | None = None,
    pause: float = ARTICLE_PAUSE,
    retry_gone: bool = False,
    gdelt_url: str = GDELT_URL,
    nyt_url: str = NYT_URL,
    wayback_url: str | None = WAYBACK_URL,
) -> ArticleFetch:
    """Save in `raw`/articles/fetched up to `candidates` articles for each video. Run it again to resume.

    `outlets` are domains, and `pause` is the seconds between two requests to one of them, or to a mirror.
    `retry_gone` also asks for what was recorded as dead or refused.
    """
    options = FetchOptions(retry_gone=retry_gone, pause=pause, wayback_url=wayback_url)
    check_retrieval(query, window, extractor)
    check_range("--candidates", candidates, 1, 1000)
    check_address(gdelt_url, "--gdelt-url")
    check_address(nyt_url, "--nyt-url")
    domains = read_outlets(outlets)
    found, _, _ = read_videos(Path(raw))
    videos = {video.id: video for video in found if video.day and (video.tags or query != "tags")}
    if lacking := [video.id for video in found if video.id not in videos]:
        log.warning("%s: no date or no tags, and so no articles.", first_few(lacking))
    warn_of_terms(domains)
    pages = PageSaver(Path(raw), extractor, domains, options)
    result = pages.result
    cache = Path(raw) / CACHE
    catalogues: list[Catalogue] = [Gdelt(gdelt_url, domains, cache, pause, result.failed, retry_gone=retry_gone)]
    if nyt_key:
        catalogues.append(NytArchive(nyt_url, domains, cache, pause, result.failed, key=nyt_key))
    for ranking in _rankings(videos.values(), catalogues, query=query, window=window):
        _save_best(ranking, candidates, pages)
        if not pages.has_an_outlet_left():
            result.stopped = (
                "The run stopped, because every outlet refuses us or fails. Check the connection, give other "
                "--outlets, or put a corpus that you are licensed for in RAW/articles."
            )
            break
    return result


def warn_of_terms(outlets: Sequence[str]) -> None:
    forbidding = forbidding_datasets(outlets)
    if forbidding:
        log.warning(
            "The robots files of %s say that their text is not for building data sets. Unless you have their "
            "permission, stop, and put a corpus that you are licensed for in RAW/articles.",
            first_few(forbidding),
        )


def _save_best(ranking: Iterable[_Candidate], places: int, pages: PageSaver) -> None:
    """A page that we may not have gives its place to the next. One that the next run may get keeps it."""
    for candidate in ranking:
        if pages.save(candidate.url, candidate.day) not in ("refused", "disallowed", "not asked"):
            places -= 1
        if places == 0:
            return


def _rankings(
    videos: Iterable[Video], catalogues: Sequence[Catalogue], *, query: Query, window: int
) -> Iterator[list[_Candidate]]:
    """Each video's candidates, best first. Only the days around it count, so they do not depend on other videos."""

    @lru_cache(2 * window + 1)
    def listed(day: date) -> list[tuple[str, str]]:
        return sorted(item for catalogue in catalogues for item in catalogue.listing(day).items())

    by_day = defaultdict(list)
    for video in videos:
        if video.day:
            by_day[video.day].append(video)
    for day in progress_bar(sorted(by_day), "Days", unit="day"):
        candidates = _candidates_around(day, window, listed)
        retriever = Retriever([each.day for each in candidates], (each.words for each in candidates))
        for video in by_day[day]:
            yield [candidates[index] for index, _ in retriever.scored(video, query, window)]


def _candidates_around(middle: date, window: int, listed: Callable[[date], list[tuple[str, str]]]) -> list[_Candidate]:
    """Each article once, under the first day that lists it."""
    candidates: dict[str, _Candidate] = {}
    for offset in range(-window, window + 1):
        day = middle + timedelta(offset)
        for url, words in listed(day):
            candidate = candidates.setdefault(article_key(url), _Candidate(url, day, unquote(urlsplit(url).path)))
            candidate.words += f" {words}"
    return list(candidates.values())
