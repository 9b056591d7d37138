"""What each line of a screenplay in Fountain is. The syntax is that of https://fountain.io/syntax."""

import re
from collections.abc import Iterator

from .layout import Kind, marker
from .pages import Line

_TITLE_KEY = re.compile(
    r"^(?:title|credit|authors?|source|draft date|date|contact|copyright|notes|revision):", re.IGNORECASE | re.MULTILINE
)
_TITLE_PAGE = re.compile(r"\s*([A-Za-z][A-Za-z ]{0,30}:.*(?:\n.*\S.*)*)")
_OWN_SYNTAX = re.compile(
    r"^(?:@\w|\.[A-Z]{2}|#{1,6} \w|= \w|/\*|\[\[|> ?[A-Z])|(?: #[\w.-]+#|[A-Z)] ?\^) *$", re.MULTILINE
)

_GONE = "\0"  # stands for text that was taken out, so that its line is not taken for an empty one
_BONEYARD = re.compile(r"/\*(?:(?!/\*).)*?\*/", re.DOTALL)
_NOTE = re.compile(r"\[\[(?:(?!\[\[|\n\n).)*?\]\]", re.DOTALL)
_OUTLINE = re.compile(r"[#=]")  # a section, a synopsis or a page break
_HEADING = re.compile(r"\.(?=[^\W_])|(?=(?:INT|EXT|EST|INT\.?/EXT|I/E)[. ])", re.IGNORECASE)
_SCENE_NUMBER = re.compile(r" ?#[\w.-]+#$")
_EMPHASIS = re.compile(r"\\([*_\\])|[*_]")


def is_fountain(text: str) -> bool:
    """Whether a text whose file's name does not say so has Fountain's title page, or its marks and no indents."""
    if _title_page(text):
        return True
    rows = [row for row in text.split("\n") if row.strip()]
    is_flush = 10 * sum(row[0].isspace() for row in rows) < len(rows)
    return is_flush and 200 * len(_OWN_SYNTAX.findall(text)) > len(rows)


def without_notes(text: str) -> str:
    """Without `[[notes]]`, which writers put into any kind of screenplay."""
    return _without(_NOTE, text)


def label_fountain(text: str) -> Iterator[tuple[Kind, Line]]:
    text = without_notes(_without(_BONEYARD, text[_title_page(text) :]))
    # A line of two spaces keeps a speech together.
    for block in re.split(r"\n(?:(?!  \n)[^\S\n]*\n)+", text):
        rows = [row.strip() for row in block.split("\n") if row.strip() and not _OUTLINE.match(row.strip())]
        for number, (kind, row) in enumerate(_label_block(rows)):
            if plain := _EMPHASIS.sub(r"\1", row).strip():
                yield kind, Line(0, plain, after_gap=number == 0)


def _title_page(text: str) -> int:
    """Where the opening lines of `Key: value` end; 0 if there are none."""
    page = _TITLE_PAGE.match(text)
    if page is None:
        return 0
    is_on_screen = page[1].startswith("TITLE:") and len(_TITLE_KEY.findall(page[1])) == 1
    return page.end() if _TITLE_KEY.search(page[1]) and not is_on_screen else 0


def _without(pattern: re.Pattern[str], text: str) -> str:
    marked = pattern.sub(_GONE, text)
    return re.sub(rf"^[ \t]*{_GONE}[ \t{_GONE}]*\n", "", marked, flags=re.MULTILINE).replace(_GONE, "")


def _label_block(rows: list[str]) -> Iterator[tuple[Kind, str]]:
    """The lines between two empty ones."""
    start = 0
    while start < len(rows) and (marked := _heading_or_transition(rows[start], is_alone=len(rows) == 1)):
        yield marked
        start += 1
    rows = rows[start:]
    if len(rows) > 1 and _is_character(rows[0]):
        yield Kind.SPEAKER, rows[0].removeprefix("@").removesuffix("^")
        yield from ((Kind.DIALOGUE, row.removeprefix("~")) for row in rows[1:])
        return
    for row in rows:
        if row.startswith("~"):  # sung
            yield Kind.SPEAKER, "(sung)"
            yield Kind.DIALOGUE, row[1:]
        elif row.startswith(">") and row.endswith("<"):  # centred
            yield Kind.ACTION, row[1:-1]
        else:
            yield Kind.SHOT if len(rows) == 1 and row.isupper() else Kind.ACTION, row.removeprefix("!")


def _heading_or_transition(row: str, *, is_alone: bool) -> tuple[Kind, str] | None:
    row = row.strip("*_")
    if heading := _HEADING.match(row):
        return Kind.HEADING, _SCENE_NUMBER.sub("", row[heading.end() :])
    is_forced = row.startswith(">") and not row.endswith("<")
    if is_forced or (is_alone and row.isupper() and row.endswith("TO:") and not row.startswith("!")):
        return Kind.TRANSITION, row
    kind = marker(Line(0, row, after_gap=True))
    return None if kind is None or row[0] in "!@" else (kind, row)


def _is_character(row: str) -> bool:
    return row.startswith("@") or (row.partition("(")[0].isupper() and row[0] not in "!>~")
