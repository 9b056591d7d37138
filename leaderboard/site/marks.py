"""Where a metric's findings stand in a caption. A finding has words but no offsets, so they are looked up here."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

from ...benchmark.metrics.base import Finding
from ...benchmark.text.words import STOP_WORDS, fold

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")

Words = tuple[str, ...]

# A finding's outcome, or "unpaired" if it counted against the caption although both texts have its words.
MarkKind = Literal["matched", "missed", "invented", "unpaired"]
MARK_KINDS: tuple[MarkKind, ...] = get_args(MarkKind)


@dataclass(frozen=True, slots=True)
class Mark:
    kind: MarkKind
    text: str
    label: tuple[str, ...] = ()
    span: tuple[int, int] | None = None  # in the caption


def mark_caption(caption: str, references: Sequence[str], findings: Sequence[Finding]) -> list[Mark]:
    """Each finding marks one place at most, and no two marks overlap."""
    if not findings:
        return []
    unpaired = _unpaired(caption, references, findings)
    spans = [word.span() for word in _WORD.finditer(caption)]
    taken: set[int] = set()  # the positions of the words that have a mark
    marks = []
    for finding in sorted(findings, key=lambda finding: (finding.outcome == "missed", -len(_words(finding.text)))):
        kind: MarkKind = "unpaired" if finding in unpaired else finding.outcome
        if kind == "missed":
            marks.append(Mark(kind, finding.text, finding.label))
        elif place := _place_of(finding.text, caption, spans, taken):
            taken.update(place)
            start, end = _span(place, spans)
            marks.append(Mark(kind, caption[start:end], finding.label, (start, end)))
        elif finding.outcome != "missed":
            marks.append(Mark(kind, finding.text, finding.label))
    return marks


def _place_of(text: str, caption: str, spans: Sequence[tuple[int, int]], taken: Collection[int]) -> range | None:
    """The first free mention, preferring the finding's own spelling: “US” before “us”."""
    places = [place for place in _mentions(_words(text), _words(caption)) if not any(at in taken for at in place)]
    spelled_alike = [place for place in places if caption[slice(*_span(place, spans))] in text]
    places = spelled_alike or places
    # Every mention of a name means the same, but of several “of” only one was taken for a name.
    if len(places) > 1 and STOP_WORDS.issuperset(text.split()):
        return None
    return places[0] if places else None


def _unpaired(caption: str, references: Sequence[str], findings: Sequence[Finding]) -> set[Finding]:
    """The findings against the caption whose words stand alike in it and in a reference.

    An extractor may read “Mara Voss” as one name in a caption and as two in its reference. But “Sudan” is really
    missed by a caption that has only “South Sudan”, so the longest phrases around the words are compared.
    """
    # A label, such as an event's role, gives another reason why the same words are wrong.
    faults = [finding for finding in findings if finding.outcome != "matched" and not finding.label]
    if not faults:
        return set()
    phrases = {_words(finding.text) for finding in findings}
    in_caption = _longest_phrases(_words(caption), phrases)
    in_references = {phrase for text in references for phrase in _longest_phrases(_words(text), phrases)}
    unpaired = set()
    for fault in faults:
        own_side = in_references if fault.outcome == "missed" else in_caption
        around = {phrase for phrase in own_side if any(_mentions(_words(fault.text), phrase))}
        if around and around <= in_caption & in_references:
            unpaired.add(fault)
    return unpaired


def _longest_phrases(words: Words, phrases: Collection[Words]) -> set[Words]:
    """The phrases that stand in the words somewhere other than inside a longer one."""
    found = set()
    covered: set[int] = set()
    for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)):
        for place in _mentions(phrase, words):
            if not covered.issuperset(place):
                found.add(phrase)
                covered.update(place)
    return found


def _mentions(phrase: Words, words: Words) -> Iterator[range]:
    if phrase and phrase[0] in words:
        for start, word in enumerate(words):
            if word == phrase[0] and words[start : start + len(phrase)] == phrase:
                yield range(start, start + len(phrase))


def _span(place: range, spans: Sequence[tuple[int, int]]) -> tuple[int, int]:
    return spans[place[0]][0], spans[place[-1]][1]


@lru_cache(maxsize=1024)  # an item's references and names recur for every system
def _words(text: str) -> Words:
    return tuple(map(fold, _WORD.findall(text)))
