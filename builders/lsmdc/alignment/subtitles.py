"""SubRip subtitles as timed speech."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path

import pysrt

from ....benchmark.errors import InputError, first_few
from ....benchmark.files import MEGABYTE, read_text

log = logging.getLogger(__name__)

SIZE_LIMIT = 5 * MEGABYTE  # real files are under 0.5 MB
LONGEST_FILM = 6 * 3600  # seconds
_LONGEST_CUE = 120  # seconds; a longer one has a mistyped time

# pysrt reads any letters in a time as 0, so times are checked before it sees them.
_TIME = r"\d{1,2}:\d{1,2}:\d{1,2}[,.:]\d{1,3}"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_ANY_TIMING = re.compile(r"-->|^\s*\d+:\d+:\d+[,.]\d+")
_MARKUP = re.compile(r"<[^<>]*>|\{[^{}]*\}")
# What subtitles for the deaf add: [SOUNDS], (sounds), "NAME:".
_NOT_SPEECH = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|^[- ]*[A-Z][A-Zl0-9 .#']{1,24}:", re.MULTILINE)
# Optical character recognition takes a capital I for an l.
_MISREAD_I = re.compile(r"\bl(?=(?:[fnst]|t's)?\b)")


@dataclass(frozen=True)
class Cue:
    start: float  # seconds
    end: float
    text: str


def read_subtitles(path: Path) -> list[Cue]:
    """The cues that hold speech, in time order. A malformed cue is left out with a warning."""
    cues, malformed = [], []
    for line_number, lines in _blocks(read_text(path, SIZE_LIMIT)):
        cue = _parse(lines)
        if cue is None:
            malformed.append(line_number)
        elif re.search(r"\w", cue.text):
            cues.append(cue)
    if not cues:
        raise InputError(
            f"{path} holds no subtitles. It should be a SubRip file, each text under a line like "
            "'00:01:02,000 --> 00:01:04,500'. Download it again, or convert it."
        )
    if malformed:
        log.warning("%s: left out %d malformed cue(s), at line %s.", path, len(malformed), first_few(malformed))
    return sorted(cues, key=lambda cue: (cue.start, cue.end))


def _blocks(text: str) -> list[tuple[int, list[str]]]:
    """Each timing line's number, with the lines of its cue. Blank lines are too often missing or doubled to go by."""
    blocks: list[tuple[int, list[str]]] = []
    for number, line in enumerate(text.split("\n"), start=1):
        if _ANY_TIMING.search(line):
            if blocks and blocks[-1][1][-1].isdigit():
                blocks[-1][1].pop()  # this cue's counter
            blocks.append((number, [line.strip()]))
        elif blocks and line.strip():
            blocks[-1][1].append(line.strip())
    return blocks


def _parse(lines: list[str]) -> Cue | None:
    if not _TIMING.fullmatch(lines[0]):
        return None
    item = pysrt.SubRipItem.from_lines([" ".join(lines[0].split()), *lines[1:], ""])
    start, end = item.start.ordinal / 1000, item.end.ordinal / 1000
    if not 0 <= end - start <= _LONGEST_CUE or end > LONGEST_FILM:
        return None
    speech = _NOT_SPEECH.sub(" ", _MARKUP.sub("", item.text))
    return Cue(start, end, " ".join(_MISREAD_I.sub("I", speech).split()))
