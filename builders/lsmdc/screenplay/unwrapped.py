"""What each line of a screenplay is where a line is a whole paragraph, as a word processor saves text.

Width says nothing here. A speech is what stands under a name.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from .layout import Kind, is_label, looks_like_name, marker, speaker_name, split_inline_speakers
from .pages import Line

_PAGE_WIDTH = 70  # characters; a screenplay's page has about 60
_PROSE = 25  # characters; a shorter line shows no wrapping either way
_MIN_SPEECHES = 2


def is_unwrapped(lines: Sequence[Line]) -> bool:
    """Whether some lines are wider than a page, and hardly any sentence runs on to the next line."""
    prose = [(line, following) for line, following in pairwise(lines) if len(line.text) > _PROSE]
    run_on = sum(line.text[-1].isalnum() and following.text[0].islower() for line, following in prose)
    return any(len(line.text) > _PAGE_WIDTH for line in lines) and 20 * run_on < len(prose)


def label_unwrapped(lines: Sequence[Line]) -> Iterator[tuple[Kind, Line]]:
    lines = split_inline_speakers(lines)
    openings = [(line, following) for line, following in pairwise(lines) if _may_open_speech(line, following)]
    counts = Counter(speaker_name(line.text) for line, _ in openings)
    # Empty lines mark where a speech begins and ends, unless the copy has none, or has one after every line.
    has_blocks = 2 * sum(line.after_gap and not following.after_gap for line, following in openings) > len(openings)

    def is_speaker(line: Line, following: Line) -> bool:
        if not _may_open_speech(line, following) or (has_blocks and following.after_gap):
            return False
        if counts[speaker_name(line.text)] >= _MIN_SPEECHES and not line.text.startswith("ON "):
            return True
        if has_blocks:
            return line.after_gap and not re.match(r"(?:ON|IN|INTO|INSIDE|OUTSIDE|AT|BACK)\b", line.text)
        return looks_like_name(line) and not is_label(line)

    at = 0
    while at < len(lines):
        line = replace(lines[at], after_gap=True)
        if at + 1 < len(lines) and is_speaker(lines[at], lines[at + 1]):
            end = at + 2
            while end < len(lines) and _goes_on(lines[end - 1], lines[end], has_blocks=has_blocks):
                if end + 1 < len(lines) and is_speaker(lines[end], lines[end + 1]):
                    break
                end += 1
            yield Kind.SPEAKER, line
            yield from ((Kind.DIALOGUE, spoken) for spoken in lines[at + 1 : end])
            at = end
        else:
            yield marker(line) or (Kind.SHOT if line.text.isupper() else Kind.ACTION), line
            at += 1


def _may_open_speech(line: Line, following: Line) -> bool:
    if marker(line) or marker(following):
        return False
    name = line.text.partition("(")[0].strip()
    is_in_ordinary_case = name.istitle() and len(name.split()) <= 3 and name[-1].isalnum()
    return looks_like_name(line) or is_in_ordinary_case


def _goes_on(spoken: Line, line: Line, *, has_blocks: bool) -> bool:
    if marker(line):
        return False
    if _is_direction(spoken):
        return True
    if has_blocks:
        return not line.after_gap and line.indent >= spoken.indent
    return _is_direction(line) or line.indent == spoken.indent > 0


def _is_direction(line: Line) -> bool:
    return line.text.startswith("(") and line.text.endswith(")")
