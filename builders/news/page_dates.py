"""The day on which a web page was published.

The first whole date counts, from: the address, the page's metadata, its dated elements (by htmldate), its byline, and
its date of last change. A date such as 03/10/2016 counts only if another of these says which day it is.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

import lxml.html
from htmldate import find_date
from lxml.html import HtmlElement

from ...benchmark.errors import InputError
from .dates import read_day

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)\d\d"
_IN_ADDRESS = re.compile(rf"/({_YEAR})[/-](\d\d?|{_MONTH})[/-](\d\d?)(?![^\W_])", re.IGNORECASE)
_NUMERIC = re.compile(rf"(?<![\d/.-])(\d\d?)([/.-])(\d\d?)\2({_YEAR}|\d\d)(?!\d)")
_IN_TEXT = re.compile(
    rf"\b(?:{_MONTH}\.? {_DAY}|{_DAY}[ -](?:of )?{_MONTH}\.?),?[ -]{_YEAR}\b|{_NUMERIC.pattern}", re.IGNORECASE
)

_PUBLISHED = re.compile(
    r"(?:\w+[.:])*(?:(?:original|first)?pub(?:lish|lished|lication)?(?:date|time|at)|date(?:published)?|issued)"
)
_MODIFIED = re.compile(r"modif|updated|lastmod")
_JSON_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{6,60})"')
_BYLINE = re.compile(r"^(?:by|published|first published|posted|date|\w+day)\b", re.IGNORECASE)
_BYLINE_LENGTH = 100  # characters
_LINES_NEAR_HEADLINE = 15
_FIRST_YEAR = 1995  # an earlier date is a placeholder, such as 1970-01-01


def page_day(tree: HtmlElement, url: str | None) -> date | None:
    """None if the page has no date. Raises InputError if it has only an ambiguous or incomplete one."""
    doubt = None
    readings: set[date] = set()
    for text in _dates(tree, url):
        try:
            day = read_day(text)
        except InputError as error:
            if doubt is None or not readings:
                doubt = error
                readings = _readings(text)
            continue
        if day is not None and day.year >= _FIRST_YEAR and (not readings or day in readings):
            return day
    if doubt is not None:
        raise doubt
    return None


def _dates(tree: HtmlElement, url: str | None) -> Iterator[str]:
    """The page's dates as it spells them, the most trusted first."""
    if in_address := _IN_ADDRESS.search(url or ""):
        yield "-".join(in_address.groups())
    metadata = list(_metadata(tree))
    declared = [value for name, value in metadata if _PUBLISHED.fullmatch(name)]
    for script in tree.xpath('.//script[contains(@type, "json")]'):
        declared += _JSON_PUBLISHED.findall((script.text or "").replace("\\/", "/"))
    yield from declared
    modified = [value for name, value in metadata if _MODIFIED.search(name)]
    yield from _marked_dates(tree, url, hidden={*declared, *modified})
    yield from _bylines(tree)
    yield from modified


def _metadata(tree: HtmlElement) -> Iterator[tuple[str, str]]:
    for element in tree.xpath('.//meta | .//*[@itemprop="datePublished"]'):
        value = element.get("content") or element.get("datetime") or ""
        names = (element.get(key) for key in ("property", "name", "itemprop"))
        if re.search(r"\d\d", value):
            yield from ((re.sub("[_-]", "", name.lower()), value) for name in names if name)


def _marked_dates(tree: HtmlElement, url: str | None, hidden: set[str]) -> Iterator[str]:
    """htmldate knows many sites' ways, but reads any numeric date with the day first. So its answer is checked."""
    markup = lxml.html.tostring(tree, encoding="unicode")
    for value in hidden:
        markup = markup.replace(f'content="{value}"', "")
    # Not the extensive search, which takes any year on the page for its date.
    found = find_date(markup, extensive_search=False, original_date=True, url=url)
    if found is None:
        return
    sources = [match[0] for match in _NUMERIC.finditer(markup) if date.fromisoformat(found) in _readings(match[0])]
    if sources:
        yield sources[0]
        found = find_date(_NUMERIC.sub("", markup), extensive_search=False, original_date=True, url=url)
    if found is not None:
        yield found


def _bylines(tree: HtmlElement) -> Iterator[str]:
    """Dates that stand alone or in a byline just below the headline, as opposed to those in the story's sentences."""
    visible = "[normalize-space()][not(ancestor::script or ancestor::style or ancestor::aside or ancestor::nav)]"
    texts = tree.xpath(f"(.//h1)[1]/following::text(){visible}") or tree.xpath(f".//body//text(){visible}")
    for text in texts[:_LINES_NEAR_HEADLINE]:
        line = " ".join(text.split())
        written = _IN_TEXT.search(line[:_BYLINE_LENGTH])
        if written is None:
            continue
        rest = line.replace(written[0], "")
        is_sentence = len(re.findall(r"\b[a-z]{2,}", rest)) > 3
        is_dateline = re.match(r"[A-Z]{3}[^a-z]*(?:\w+, )?$", line[: written.start()])
        if is_dateline or (not is_sentence and (_BYLINE.search(line) or not line.endswith("."))):
            yield written[0]


def _readings(text: str) -> set[date]:
    """The days that a numeric date could be."""
    numeric = _NUMERIC.search(text)
    if numeric is None:
        return set()
    first, _, second, year = numeric.groups()
    century = "" if len(year) == 4 else "19" if year.startswith("9") else "20"
    days = set()
    for month, day in ((first, second), (second, first)):
        with suppress(ValueError):
            days.add(date(int(century + year), int(month), int(day)))
    return days
