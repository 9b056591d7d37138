"""What the raw folder keeps of one address: the article, the page as it came, or why there is neither."""

import gzip
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Literal

from ....benchmark.files import replacing, value_hash
from ...workspace import read_cache, write_cache
from ..outlets import article_key
from ..pages import Page, PageExtractor, read_page
from .screening import Missing, Refused, check_content

CACHE = "article-cache"
_FORMAT_VERSION = 1


class StoredPage:
    def __init__(self, raw: Path, url: str, extractor: PageExtractor) -> None:
        self._url = url
        self._extractor = extractor
        name = value_hash(article_key(url))
        self._article = raw / "articles" / "fetched" / f"{name}.jsonl"
        # With the page as it came, another extractor needs no second download.
        self._copy = raw / CACHE / "pages" / f"{name}.html.gz"
        # The `.dead` files of version 0.1.0 rest on one capture, and are not read.
        self._verdict = raw / CACHE / "pages" / f"{name}.json"

    def reuse(self, day: date) -> bool:
        """Whether the folder holds the article. A login or error page that an earlier run saved as one is removed."""
        article = read_cache(self._article)
        is_read = article.get("extractor") == self._extractor
        if is_read:
            page = Page(article["title"], article["text"], article["date"], article["url"])
        elif self._copy.is_file():
            page = read_page(self._copy.read_bytes(), self._url, self._extractor)
        else:
            return False
        try:
            check_content(page)
        except (Refused, Missing):
            self._copy.unlink(missing_ok=True)
            page = replace(page, text="")
        if not page.text.strip():
            self._article.unlink(missing_ok=True)
            return False
        if not is_read:
            self._write_article(page, day)
        return True

    def write(self, html: bytes, page: Page, day: date) -> None:
        with replacing(self._copy) as partial:
            partial.write_bytes(gzip.compress(html))
        self._write_article(page, day)

    def _write_article(self, page: Page, day: date) -> None:
        """`day` stands in if the page has no date."""
        article = {"url": self._url, "date": page.date or day.isoformat(), "title": page.title, "text": page.text}
        write_cache(self._article, _FORMAT_VERSION, {"extractor": self._extractor, **article})
        self._verdict.unlink(missing_ok=True)

    def verdict(self) -> dict[str, str]:
        """Empty, unless a run found that there is no article to be had."""
        return read_cache(self._verdict)

    def write_verdict(self, status: Literal["dead", "refused"], reason: str) -> None:
        write_cache(self._verdict, _FORMAT_VERSION, {"url": self._url, "status": status, "reason": reason})
