"""SubRip and WebVTT subtitles as timed speech, on one clock."""

import html
import logging
import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median_low

from ....benchmark.errors import InputError, first_few
from ....benchmark.files import MEGABYTE, decode, read_bytes
from ....benchmark.text.clock import clock_time
from .cue_blocks import Block, cue_blocks

log = logging.getLogger(__name__)

SIZE_LIMIT = 5 * MEGABYTE  # real files are under 0.5 MB
LONGEST_FILM = 6 * 3600  # seconds
_LONGEST_CUE = 120  # seconds; a longer one has a mistyped time
_BROADCAST_START = 10 * 3600  # seconds; where a television master's time code begins
_STEP_BACK = 5  # seconds; cues that overlap may be out of order by less

_MARKUP = re.compile(r"<[^<>]*>|\{[^{}]*\}")
_LINE_BREAK = re.compile(r"\\[Nnh]|<br ?/?>", re.IGNORECASE)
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
    """The cues that hold speech, in time order. A cue that cannot be read is left out with a warning."""
    blocks = cue_blocks(decode(_without_padding(read_bytes(path, SIZE_LIMIT)), str(path)))
    origin = _clock_origin(blocks, path)
    lines_by_cue: dict[Cue, int] = {}  # in the file's order; a cue that is there twice counts once
    unreadable = []
    for block, text in zip(blocks, cue_texts(blocks), strict=True):
        start, end = (round(time - origin, 3) for time in block.times or (-1, -1))
        if not 0 <= start <= end <= min(start + _LONGEST_CUE, LONGEST_FILM):
            unreadable.append(block.line)
        elif re.search(r"\w", speech := _speech(text)):
            lines_by_cue.setdefault(Cue(start, end, speech), block.line)
    example = "a line like '00:01:02,000 --> 00:01:04,500'"
    if 2 * len(unreadable) > len(blocks):
        raise InputError(
            f"{path}: the times of {len(unreadable):,} of its {len(blocks):,} cues cannot be read, at line "
            f"{first_few(unreadable)}. Each needs {example}. Convert the file to SubRip or WebVTT."
        )
    if not lines_by_cue:
        raise InputError(
            f"{path} holds no subtitles. It should be a SubRip or WebVTT file, each text under {example}. "
            "Download it again, or convert it."
        )
    if unreadable:
        log.warning(
            "%s: left out %d of %d cues, whose times cannot be read or are impossible, at line %s.",
            path,
            len(unreadable),
            len(blocks),
            first_few(unreadable),
        )
    cues = list(lines_by_cue)
    if restart := _restart(cues):
        line = lines_by_cue[restart]
        number = bisect_right([block.line for block in blocks], line)
        raise InputError(
            f"{path}: the times start again at cue {number} (line {line}), at {clock_time(int(restart.start))}. "
            "If that is a second disc, add the first disc's length to its times. Otherwise mend or remove those cues."
        )
    return sorted(cues, key=lambda cue: (cue.start, cue.end))


def _without_padding(data: bytes) -> bytes:
    """Some discs and downloads fill a file's last block with zero bytes. UTF-16 and UTF-32 need some of them."""
    size = len(data.rstrip(b"\0"))
    is_wide = b"\0" in data[: min(size, 8)]
    return data[: size + -size % 4] if is_wide else data[:size]


def _clock_origin(blocks: Sequence[Block], path: Path) -> float:
    starts = [block.times[0] for block in blocks if block.times]
    if not starts or median_low(starts) <= LONGEST_FILM:
        return 0
    if not 0 <= median_low(starts) - _BROADCAST_START <= LONGEST_FILM:
        raise InputError(
            f"{path}: its times begin at {clock_time(int(starts[0]))}, and most are over six hours. Shift them so that "
            "the film begins at 00:00:00."
        )
    log.warning("%s: its times begin at 10:00:00, as a broadcaster's do. Ten hours are taken off each.", path)
    return _BROADCAST_START


def cue_texts(blocks: Sequence[Block]) -> list[str]:
    """Each cue's text. Captions that roll up, as YouTube's do, repeat the last line of the cue before."""
    texts = [[_MARKUP.sub("", _LINE_BREAK.sub("\n", line)).strip() for line in block.text] for block in blocks]
    repeats = [bool(lines) and lines[:1] == before[-1:] for before, lines in pairwise([[], *texts])]
    rolls_up = 2 * sum(repeats) > len(blocks)
    return [
        "\n".join(lines[1:] if rolls_up and repeat else lines) for lines, repeat in zip(texts, repeats, strict=True)
    ]


def _speech(text: str) -> str:
    speech = _NOT_SPEECH.sub(" ", html.unescape(text))
    return " ".join(_MISREAD_I.sub("I", speech).split())


def _restart(cues: Sequence[Cue]) -> Cue | None:
    """The first of a run of cues that sorting would interleave with earlier ones, if there is one."""
    runs = [[cues[0]]]
    for before, cue in pairwise(cues):
        if cue.start < before.start - _STEP_BACK:
            runs.append([])
        runs[-1].append(cue)
    if len(runs) > max(3, len(cues) / 4):
        return None  # the file is in no order at all
    earlier: list[float] = []
    for run in runs:
        # A cue beside a step back may be a stray one, or have a mistyped time.
        starts = [cue.start for cue in run][0 if run is runs[0] else 1 : None if run is runs[-1] else -1]
        if not starts:
            continue
        shared = earlier[bisect_left(earlier, min(starts) - _STEP_BACK) : bisect_right(earlier, max(starts))]
        if len(shared) > 1 and sum(start <= earlier[-1] for start in starts) > 1:
            return run[0]
        for start in starts:
            insort(earlier, start)
    return None
