"""A web page's headline, text and day."""

from dataclasses import dataclass, replace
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
    date_doubt: str | None = None  # why the date that the page gives is not taken


def check_extractor(extractor: str) -> None:
    if extractor == "newspaper" and not find_spec("newspaper"):
        raise InputError("newspaper3k is an extra. In ctxcap's folder, run: pip install '.[newspaper]'")


def read_page(html: bytes, url: str | None, extractor: PageExtractor) -> Page:
    """The text is empty where the page has none."""
    import trafilatura
    from trafilatura.utils import decode_file, load_html

    from .page_dates import page_day

    markup = decode_file(html)  # also unpacks gzip
    about = trafilatura.extract_metadata(markup, url, extensive=False)
    if extractor == "newspaper":
        import newspaper

        article = newspaper.Article("", fetch_images=False, memoize_articles=False)
        article.set_html(markup or "<p></p>")
        article.parse()
        text = article.text
    else:
        text = trafilatura.extract(markup, include_comments=False)
    page = Page(about.title or "", text or "", None, url or about.url)
    tree = load_html(markup)
    try:
        day = None if tree is None else page_day(tree, page.url)
    except InputError as error:
        return replace(page, date_doubt=str(error))
    return replace(page, date=day.isoformat()) if day else page
