"""What a system's captions look like beside the references: their length, their variety and how much is copied.

A score can be won by captions that no reader would accept. These three figures show the usual ways.
"""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..formats.references import References

log = logging.getLogger(__name__)

COPIED_RUN = 4  # words in a row that a context must have too, for them to count as copied

_WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0eff]+")  # \w lacks the vowel signs of Indic scripts
_EXTREME_LENGTH = 2  # times the references', or that many times shorter
_EXTREME_DISTINCT = 0.25  # of the references' share
_EXTREME_COPIED = 0.8
_COPIED_MARGIN = 0.3  # above the references' share, since some tasks' references are taken from the contexts


@dataclass(frozen=True)
class CaptionProfile:
    """Shares run from 0 to 1. Empty captions are not counted. `copied` is None where there are no contexts."""

    length: float  # the mean number of words
    reference_length: float
    distinct: float  # the number of different captions over the number of captions
    reference_distinct: float
    copied: float | None  # the share of words that stand in a run that the item's contexts have too
    reference_copied: float | None
    flags: dict[str, str]  # a sentence for each extreme, under "long", "short", "repetitive" or "copied"

    def rows(self) -> list[tuple[str, str, str]]:
        """For a table: what is measured, the captions' figure and the references'."""
        rows = [
            ("Mean length in words", f"{self.length:.1f}", f"{self.reference_length:.1f}"),
            ("Distinct captions", f"{self.distinct:.0%}", f"{self.reference_distinct:.0%}"),
        ]
        if self.copied is not None:
            rows.append(("Words copied from the contexts", f"{self.copied:.0%}", f"{self.reference_copied:.0%}"))
        return rows


@dataclass
class _Tally:
    texts: int = 0
    words: int = 0
    copied_words: int = 0
    first_texts: list[int] = field(default_factory=list)  # a hash of each item's first text

    def add(self, texts: Sequence[str], context_runs: set[tuple[str, ...]]) -> None:
        """One item's caption, or its references."""
        for place, text in enumerate(texts):
            words = _words(text)
            if not words:
                continue
            self.texts += 1
            self.words += len(words)
            if context_runs:
                self.copied_words += _copied_words(words, context_runs)
            if place == 0:
                self.first_texts.append(hash(tuple(words)))

    @property
    def length(self) -> float:
        return _share(self.words, self.texts)

    @property
    def distinct(self) -> float:
        return _share(len(set(self.first_texts)), len(self.first_texts))

    @property
    def copied(self) -> float:
        return _share(self.copied_words, self.words)


def profile_captions(references: References, systems: Mapping[str, Sequence[str]]) -> dict[str, CaptionProfile]:
    """Of each system's captions, which are in the references' order. Each context is read once for all systems."""
    all_contexts = _usable_contexts(references)
    has_contexts = any(all_contexts)
    expected = _Tally()
    tallies = {name: _Tally() for name in systems}
    for place, item in enumerate(references.items):
        contexts = all_contexts[place] if has_contexts else ()
        context_runs = {run for context in contexts for run in _runs(_words(context))}
        expected.add(item.captions, context_runs)
        for name, captions in systems.items():
            tallies[name].add([captions[place]], context_runs)
    return {
        name: CaptionProfile(
            length=tally.length,
            reference_length=expected.length,
            distinct=tally.distinct,
            reference_distinct=expected.distinct,
            copied=tally.copied if has_contexts else None,
            reference_copied=expected.copied if has_contexts else None,
            flags=_flags(tally, expected),
        )
        for name, tally in tallies.items()
    }


def _usable_contexts(references: References) -> Sequence[Sequence[str]]:
    """A file's column of contexts may be in a form of its own, which must not cost the scores."""
    try:
        return references.contexts if references.has_contexts else ()
    except InputError as error:
        log.warning("The share of copied words is left out. %s", error)
        return ()


def _flags(found: _Tally, expected: _Tally) -> dict[str, str]:
    if not (found.texts and expected.texts):
        return {}
    flags = {}
    lengths = f"{found.length:.1f} words on average, against {expected.length:.1f}"
    if found.length > _EXTREME_LENGTH * expected.length:
        flags["long"] = f"The captions are much longer than the references: {lengths}."
    if found.length < expected.length / _EXTREME_LENGTH:
        flags["short"] = f"The captions are much shorter than the references: {lengths}."
    if found.distinct < _EXTREME_DISTINCT * expected.distinct:
        flags["repetitive"] = (
            f"The same captions are written again and again: {found.distinct:.0%} are distinct, "
            f"against {expected.distinct:.0%} of the references."
        )
    if found.copied >= max(_EXTREME_COPIED, expected.copied + _COPIED_MARGIN):
        flags["copied"] = (
            f"The captions are mostly copied from the contexts: {found.copied:.0%} of their words, "
            f"against {expected.copied:.0%} of the references' words."
        )
    return flags


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _runs(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(COPIED_RUN)), strict=False))


def _copied_words(words: Sequence[str], context_runs: set[tuple[str, ...]]) -> int:
    copied: set[int] = set()
    for start, run in enumerate(_runs(words)):
        if run in context_runs:
            copied.update(range(start, start + COPIED_RUN))
    return len(copied)


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
