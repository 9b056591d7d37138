"""What the raw folder keeps of one address: the article, the page as it came, or why there is neither."""

import gzip
import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from ....benchmark.files import replacing, value_hash, write_jsonl, write_text
from ..outlets import article_key
from ..pages import Page, PageExtractor, read_page

CACHE = "article-cache"
_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Verdict:
    status: Literal["dead", "refused"]
    reason: str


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

    def article(self) -> Page | None:
        """None if there is none, or another extractor made it."""
        with suppress(OSError, ValueError, KeyError):
            stored = json.loads(self._article.read_bytes())
            if stored["extractor"] == self._extractor:
                return Page(title=stored["title"], text=stored["text"], date=stored["date"], url=stored["url"])
        return None

    def read_copy(self) -> Page | None:
        return read_page(self._copy.read_bytes(), self._url, self._extractor) if self._copy.is_file() else None

    def verdict(self) -> Verdict | None:
        with suppress(OSError, ValueError, KeyError):
            stored = json.loads(self._verdict.read_bytes())
            return Verdict(stored["status"], stored["reason"])
        return None

    def write_article(self, page: Page, day: date) -> None:
        """`day` stands in if the page has no date."""
        article = {"url": self._url, "date": page.date or day.isoformat(), "title": page.title, "text": page.text}
        write_jsonl(self._article, [{"format_version": _FORMAT_VERSION, "extractor": self._extractor, **article}])
        self._verdict.unlink(missing_ok=True)

    def write_copy(self, html: bytes) -> None:
        with replacing(self._copy) as partial:
            partial.write_bytes(gzip.compress(html))

    def write_verdict(self, verdict: Verdict) -> None:
        write_text(self._verdict, json.dumps({"format_version": _FORMAT_VERSION, "url": self._url, **vars(verdict)}))

    def remove_article(self) -> None:
        self._article.unlink(missing_ok=True)

    def remove_copy(self) -> None:
        self._copy.unlink(missing_ok=True)
