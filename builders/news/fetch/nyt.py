"""A day's articles from the New York Times' Archive API, which answers for a month at a time."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import lru_cache
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from ....benchmark.errors import InputError
from ...download.downloader import DownloadError
from ...workspace import read_cache, write_cache
from ..outlets import article_address
from .catalogue import Catalogue, Damaged, Listing

Month = dict[str, Listing]  # by day

_FORMAT_VERSION = 1
_MAX_FAILED_MONTHS = 4  # in a row


@dataclass(kw_only=True)
class NytArchive(Catalogue):
    key: str = field(repr=False)
    _failed_months: int = 0  # in a row

    def __post_init__(self) -> None:
        super().__post_init__()
        self._recent_month = lru_cache(2)(self._month)

    def listing(self, day: date) -> Listing:
        listed = self._recent_month(day.replace(day=1)).get(day.isoformat(), {})
        return {url: words for address, words in listed.items() if (url := article_address(address, self.outlets))}

    def _month(self, first_day: date) -> Month:
        path = self.folder / "nyt" / f"{first_day:%Y-%m}.json"
        month: Month = read_cache(path).get("days", {})
        if not month:  # version 0.1.0 cached empty months too
            try:
                month = self._download(first_day)
            except DownloadError as error:
                self._report(first_day, error)
                return {}
            if first_day < datetime.now(UTC).date().replace(day=1):
                write_cache(path, _FORMAT_VERSION, {"days": month})
        self._failed_months = 0
        return month

    def _download(self, first_day: date) -> Month:
        logging.getLogger("urllib3.connectionpool").addFilter(_without_key)
        url = f"{self.url}/{first_day.year}/{first_day.month}.json?{urlencode({'api-key': self.key})}"
        month = _by_day(self.downloader.get(url, obey_robots=False))
        if not month:
            raise Damaged("it lists no articles for the whole month")
        return month

    def _report(self, first_day: date, error: DownloadError) -> None:
        # A refused key gets 401. A 403 can come for one month while others are served.
        if error.status == HTTPStatus.UNAUTHORIZED:
            raise InputError("The New York Times refuses the key. Enable its Archive API, or go without.") from None
        self.failed[f"New York Times, {first_day:%Y-%m}"] = str(error)
        self._failed_months += 1
        if self._failed_months == _MAX_FAILED_MONTHS:
            why = f"failed for {_MAX_FAILED_MONTHS} months in a row ({error}); check that the key has the Archive API"
            self.downloader.give_up(self.url, why)


def _by_day(data: bytes) -> Month:
    month: Month = defaultdict(dict)
    try:
        for article in json.loads(data)["response"]["docs"]:
            if article.get("web_url") and article.get("pub_date"):
                day = article["pub_date"][:10]
                month[day][article["web_url"]] = _words(article)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Damaged("the answer is not in the Archive API's format") from error
    return month


def _words(article: Mapping[str, Any]) -> str:
    headline = article.get("headline") or {}
    keywords = article.get("keywords") or []
    if isinstance(keywords, dict):  # the API's schema declares one object
        keywords = [keywords]
    texts = [headline.get("main"), *(keyword.get("value") for keyword in keywords)]
    return " ".join(filter(None, texts))


def _without_key(record: logging.LogRecord) -> bool:
    """urllib3 logs every address that it asks for."""
    record.msg = re.sub(r"api-key=[^\s&\"']+", "api-key=...", record.getMessage())
    record.args = ()
    return True
