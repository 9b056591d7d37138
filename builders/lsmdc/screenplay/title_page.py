"""How many of a screenplay's first lines are its title page."""

import re
from collections.abc import Sequence

from .layout import Kind
from .pages import Line

_LONGEST = 30  # lines
_CREDIT = re.compile(r"(?:(?:written|screenplay|story|revisions?) by\b.*|by)", re.IGNORECASE)
_IMPRINT = re.compile(
    r"^(?:(?:an? )?(?:original )?(?:written|screenplay|teleplay|story|adapted|revisions?) )?"
    r"by(?::|$| (?-i:[A-Z]\w+ [A-Z]))"
    r"|^(?:an? )?(?:original )?(?:screenplay|teleplay)$|^(?:written|screenplay) by|^based (?:up)?on|^(?:revis|contact)"
    r"|^.{0,30}\b(?:draft|shooting script)\b[^a-z]*(?:[a-z]+[^a-z]*\d{4})?$"
    r"|copyright|©|all rights reserved|\bWGA|\w@\w+\.\w",
    re.IGNORECASE,
)
_PROSE_WORDS = 8

Labelled = Sequence[tuple[Kind, Line]]


def title_page_length(labelled: Labelled) -> int:
    """A title page has a credit, a draft's name or a copyright notice, and comes before the first sentence."""
    end = 0
    for number, (kind, line) in enumerate(labelled[:_LONGEST]):
        if kind in (Kind.HEADING, Kind.TRANSITION):
            return number if end else 0
        if _IMPRINT.search(line.text):
            names_follow = line.text.lower().rstrip(":").endswith("by")
            end = number + 2 if names_follow else number + 1
        elif _is_prose(line.text):
            if line.after_gap or number != end or not end:
                break
            end += 1  # a notice that is wrapped
    return max(end, centred_title_page_length(labelled))


def centred_title_page_length(labelled: Labelled) -> int:
    """The screenplay starts after the credit, at the first line on the action's margin or at a marker."""
    opening = labelled[:_LONGEST]
    credits = [number for number, (_, line) in enumerate(opening) if _CREDIT.fullmatch(line.text)]
    if not credits or any(kind is Kind.HEADING for kind, _ in opening[: credits[0]]):
        return 0
    margin = min(line.indent for _, line in opening[credits[0] :])
    for number, (kind, line) in enumerate(opening[credits[0] + 2 :], start=credits[0] + 2):
        if kind in (Kind.HEADING, Kind.TRANSITION) or line.indent <= margin + 1:
            return number
    return 0


def _is_prose(text: str) -> bool:
    words = text.split()
    is_sentence = len(words) > 2 and text[-1] in ".!?" and any(word.islower() for word in words)
    return is_sentence or len(words) >= _PROSE_WORDS
