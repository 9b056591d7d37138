"""A web page's headline, text and day."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal

from ...benchmark.errors import InputError

PageExtractor = Literal["trafilatura", "newspaper"]


@dataclass(frozen=True)
class Page:
    title: str
    text: str
    date: str | None  # YYYY-MM-DD
    url: str | None


def check_extractor(extractor: str) -> None:
    if extractor not in ("trafilatura", "newspaper"):
        raise InputError(f"There is no extractor {extractor!r}. Choose trafilatura or newspaper.")
    if extractor == "newspaper" and not find_spec("newspaper"):
        raise InputError("newspaper3k is an extra. In ctxcap's folder, run: pip install '.[newspaper]'")


def read_page(html: bytes, url: str | None, extractor: PageExtractor) -> Page:
    """The text is empty where the page has none."""
    import trafilatura
    from trafilatura.utils import decode_file

    markup = decode_file(html)  # also unpacks gzip
    # Not the extensive search, which takes any year on the page for its date.
    about = trafilatura.extract_metadata(markup, url, {"original_date": True, "extensive_search": False})
    if extractor == "newspaper":
        import newspaper

        article = newspaper.Article("", fetch_images=False, memoize_articles=False)
        article.set_html(markup or "<p></p>")
        article.parse()
        text = article.text
    else:
        text = trafilatura.extract(markup, include_comments=False)
    return Page(about.title or "", text or "", about.date, url or about.url)
