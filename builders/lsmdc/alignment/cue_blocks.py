"""The cues of a SubRip or WebVTT file as they are written: in the file's order, with their markup."""

import re
from dataclasses import dataclass, field

from ....benchmark.text.clock import CLOCK, clock_seconds

_ARROW = r"[-–—][-–— ]{0,3}(?:>|&gt;)|→"
_TIMING = re.compile(rf"(?:\d+\s+)?\[?(?P<start>{CLOCK})\s*(?:{_ARROW})\s*(?P<end>{CLOCK})\]?(?:\s+(?P<rest>.*))?")
_LIKE_TIMING = re.compile(r"^\W?\d+:\d+:\d+[,.]\d|^\S{0,20}\d:\S{1,20} ?-+>|-> ?\S{0,20}\d:\d")
_SETTINGS = re.compile(r"(?:\s*[A-Za-z]+\d?:\S+)*")  # X1:40 in SubRip, align:start in WebVTT
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_INVISIBLE = dict.fromkeys([0, 0x1A, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0xFEFF])


@dataclass
class Block:
    line: int  # where it begins in the file
    times: tuple[float, float] | None  # in seconds; None if they cannot be read
    text: list[str] = field(default_factory=list)


def cue_blocks(document: str, *, keeps_numbers: bool = False) -> list[Block]:
    """A cue begins at its timing line, since blank lines are too often missing or doubled to go by.

    A number on a cue's last line is taken for the next cue's counter, unless `keeps_numbers` and a blank line follows.
    """
    lines = [line.strip() for line in document.translate(_INVISIBLE).split("\n")]
    is_webvtt = document.lstrip().startswith("WEBVTT")
    is_timing = [bool(_TIMING.fullmatch(line) or _LIKE_TIMING.search(line)) for line in lines]
    filled = [index for index, line in enumerate(lines) if line]
    blocks: list[Block] = []
    in_comment = False
    for index, following in zip(filled, [*filled[1:], None], strict=False):
        line = lines[index]
        after_gap = index == 0 or not lines[index - 1]
        is_counter = (
            line.isdigit() and following is not None and (after_gap or following == index + 1 or not keeps_numbers)
        )
        if is_timing[index]:
            blocks.append(_timed_block(line, index + 1))
            in_comment = False
            continue
        if after_gap:
            in_comment = is_webvtt and bool(_NO_CUE.match(line))
        names_next_cue = following is not None and is_timing[following]
        if names_next_cue and (is_counter or (is_webvtt and after_gap and following == index + 1)):
            continue
        if in_comment:
            continue
        if is_counter and after_gap and following == index + 1:
            blocks.append(Block(index + 2, None))  # what should be its timing line is nothing like one
        elif blocks:
            blocks[-1].text.append(line)
    return blocks


def _timed_block(line: str, number: int) -> Block:
    timing = _TIMING.fullmatch(line)
    if timing is None:
        return Block(number, None)
    times = round(clock_seconds(timing["start"]), 3), round(clock_seconds(timing["end"]), 3)
    rest = timing["rest"] or ""
    return Block(number, times, [] if _SETTINGS.fullmatch(rest) else [rest])
