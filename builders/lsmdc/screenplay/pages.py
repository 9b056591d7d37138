"""From an IMSDb page or a text copy to the screenplay's own lines, without what page and printer added."""

import html
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import lxml.html

from ....benchmark.errors import InputError

_MARKUP = re.compile(r"<td[^<>]{0,200}scrtext|<(?:html|body|pre)\b", re.IGNORECASE)
_BREAK = "\ue000"  # stands for <br>; from Unicode's private use area, so no screenplay has it
_LEFTOVER_SCRIPT = re.compile(r"^.{0,20}(?:<!--|// ?-->|window ?!= ?top|top\.location\.href).*$", re.MULTILINE)
_LEFTOVER_TAG = re.compile(r"</?(?:b|i|u|br|pre)\s?/?>", re.IGNORECASE)
_SITE_FOOTER = re.compile(r"^.*\n[^\S\n]*Writers? :.*\n[^\S\n]*Genres? :", re.MULTILINE)
# Windows punctuation that some copy on the way decoded as Latin-1 control characters.
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160), 0xFEFF], " ") | {
    ord(control): sign for control, sign in zip("\x85\x91\x92\x93\x94\x96\x97", "…‘’“”–—", strict=True)
}

NUMBER = r"[A-Z]{0,2}\d{1,3}(?:-?[A-Z]{1,3}|\.\d)?\.?"  # of a scene or a page: 12, 12A, A12.
_PAGE_FURNITURE = re.compile(
    rf"(?:{NUMBER} +)?[(\[]? ?(?:CONTINUED|CONT['’]?D\.?|MORE|OMIT)[ :.)\]]*(?:\(\d+\) ?)?(?:{NUMBER})?"
    rf"|(?:{NUMBER} +)?(?:SCENES? )?OMITTED\b[^a-z]*"
    rf"|(?:PAGE |Page |p\. ?|[\W_]*+)(?:{NUMBER}(?: ?[)-])?(?: {NUMBER})?)?"
)
_RUNNING_HEADER = re.compile(
    r"\d{1,2}[/.-]\d{1,2}[/.-]\d{2,4}|\b(?:draft|rev|revised|revisions?|page)\b.{0,40}\d|[^\W\d].*\s\d{1,3}[A-Z]?\.$",
    re.IGNORECASE,
)
_MIN_REPEATS = 6  # page numbers and prose don't recur this often; headers and a character called "9" do
_LONGEST_HEADER = 100


@dataclass(frozen=True)
class Line:
    indent: int
    text: str
    after_gap: bool  # a blank line or a page break comes before it


def screenplay_text(document: str, source: str) -> str:
    """The screenplay in a web page, or a text copy as it is."""
    if not _MARKUP.search(document[:50_000]):
        return html.unescape(_LEFTOVER_TAG.sub("", _LEFTOVER_SCRIPT.sub("", document)))
    page = lxml.html.document_fromstring(document.encode(), lxml.html.HTMLParser(encoding="utf-8", huge_tree=True))
    holders = page.find_class("scrtext") or page.findall(".//pre")
    if not holders:
        raise InputError(f'{source} is a web page without a screenplay (no <td class="scrtext"> or <pre>). Replace it.')
    for extra in [extra for holder in holders for extra in holder.iter("script", "style", "title", "table")]:
        if extra not in holders and extra.find(".//pre") is None:
            extra.drop_tree()
    return "\n".join(_shown_text(holder) for holder in holders if not set(holder.iterancestors()) & set(holders))


def _shown_text(holder: lxml.html.HtmlElement) -> str:
    breaks = list(holder.iter("br"))
    for line_break in breaks:
        line_break.tail = _BREAK + (line_break.tail or "")
    text: str = holder.text_content()
    if 2 * len(breaks) > text.count("\n"):  # laid out by <br>, so the source's own line ends mean nothing
        text = text.replace("\n", "")
    return text.replace(_BREAK, "\n")


def clean_lines(text: str) -> list[Line]:
    """The lines that the writer wrote: no page numbers, running headers, CONTINUEDs or revision stars."""
    footer = _SITE_FOOTER.search(text, max(0, len(text) - 2000))
    text = unicodedata.normalize("NFC", text[: footer.start()] if footer else text)
    rows = [row.expandtabs().rstrip(" *") for row in text.translate(_CONTROLS).replace("\xa0", " ").split("\n")]
    repeats = Counter(row.strip() for row in rows)
    patterns = Counter(_without_numbers(row) for row in repeats if _may_be_header(row))
    lines = []
    after_gap = True
    for row in rows:
        words = row.strip()
        if words.isdigit() and repeats[words] >= _MIN_REPEATS:
            skip = False
        else:
            is_header = _may_be_header(words) and patterns[_without_numbers(words)] + repeats[words] > _MIN_REPEATS
            skip = not words or is_header or bool(_PAGE_FURNITURE.fullmatch(" ".join(words.split())))
        if not skip:
            lines.append(Line(len(row) - len(row.lstrip()), words, after_gap))
        after_gap = skip
    return lines


def _may_be_header(row: str) -> bool:
    row = " ".join(row.split())
    return len(row) <= _LONGEST_HEADER and bool(_RUNNING_HEADER.search(row)) and not re.search(r"\b(?:INT|EXT)\b", row)


def _without_numbers(row: str) -> str:
    return re.sub(r"\d+[A-Z]?|\s+", "", row)
