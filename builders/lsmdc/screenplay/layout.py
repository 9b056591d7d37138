"""What each line of a screenplay is: heading, transition, speaker, dialogue or action.

Copies differ too much for fixed columns, so the indents and widths are measured on each one. Where a copy has lost
its indents, dialogue is still narrower than action, and that tells them apart.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise
from statistics import median_low

from .pages import NUMBER, Line


class Kind(Enum):
    HEADING = auto()  # INT. KITCHEN - DAY
    SHOT = auto()  # a line in capitals that is no speaker: THE STAIRCASE
    TRANSITION = auto()  # CUT TO:
    SPEAKER = auto()
    DIALOGUE = auto()
    ACTION = auto()


SETTING = r"(?:(?:INT|EXT)(?:ERIOR)?|I/E|E/I)\b[. ]*(?:/ ?(?:INT|EXT)\b)?"
TIME_OF_DAY = (
    r"(?:(?:EARLY|LATE|NEXT|THE|THAT|SAME|PRESENT|A|FEW|MOMENTS?|SECONDS|MINUTES|HOURS|DAYS) ){0,3}"
    r"(?:DAY|NIGHT|MORNING|AFTERNOON|EVENING|DUSK|DAWN|SUNSET|SUNRISE|NOON|LATER|CONTINUOUS|SAME(?: TIME)?)"
)
_HEADING = re.compile(
    rf"(?:{NUMBER} +)?(?:{SETTING}|(?i:int|ext)\. )|[^a-z]{{3,80}}[-–—] ?{TIME_OF_DAY}\.?(?: +{NUMBER})?$"
)
_TRANSITION = re.compile(
    r"(?:[A-Z]+ ){0,2}(?:CUTS?|DISSOLVES?|FADES?|WIPES?)(?: (?:BACK|TO|IN|OUT|UP|ON|BLACK|WHITE)){1,3}[ :.-]*"
    r"|(?:CUT|DISSOLVE|FADE|THE END)[ :.]*"
)
_SHOT_WORDS = re.compile(r"\b(?:ANGLE|CLOSE|CLOSEUP|CUT|INSERT|POV|P\.O\.V|SHOT|MONTAGE|TITLE|SUPER|SUPERIMPOSE)\b")
_EXTENSION = re.compile(r"[(\[].*|\b(?:V\.O|O\.S|O\.C|CONT['’]D).*")
_INLINE_SPEAKER = re.compile(r"([A-Z][A-Z .'-]{1,24})(?:\([^()]*\))?: +(\S.*)")
_SENTENCE_END = re.compile(r"""(?:[.!?…—]|--)["'”’)]*$""")
_PRESENT_TENSE = re.compile(r"(?!(?:IS|WAS|HAS|SAYS|WANTS|NEEDS|KNOWS|THINKS|LOVES|LIKES)\b)[A-Z]+S\b")

_MIN_SPEECHES = 2  # a name in capitals that heads this many speeches is a known speaker
_MIN_INLINE_SHARE = 0.1  # of lines, for "NAME: words" to be the copy's way of writing dialogue


@dataclass(frozen=True)
class _Layout:
    action_indent: int
    dialogue_indent: int
    dialogue_width: float  # infinite where dialogue is as wide as action
    speakers: frozenset[str]

    @cached_property
    def subjects(self) -> set[str]:
        """What action calls the speakers: "SGT. HALE" is "Hale"."""
        return {name.rpartition(" ")[2] for name in self.speakers}

    def is_indented(self, line: Line) -> bool:
        """Whether the line stands nearer to the dialogue's column than to the action's."""
        middle = (self.action_indent + self.dialogue_indent) / 2
        return self.dialogue_indent > self.action_indent and line.indent > middle

    def is_wide(self, line: Line) -> bool:
        return len(line.text) > self.dialogue_width * 1.15


def speaker_name(text: str) -> str:
    """The name in a speaker line, without (V.O.) and the like."""
    return " ".join(_EXTENSION.sub("", text).split()).strip(' :"').upper()


def label_lines(lines: Sequence[Line]) -> Iterator[tuple[Kind, Line]]:
    lines = split_inline_speakers(lines)
    layout = _measure(lines)
    at = 0
    in_dialogue = False
    while at < len(lines):
        line = lines[at]
        if _is_speaker(lines, at, layout):
            end = _speech_end(lines, at + 1, layout)
            yield Kind.SPEAKER, line
            yield from ((Kind.DIALOGUE, spoken) for spoken in lines[at + 1 : end])
            at = end
            in_dialogue = True
            continue
        kind = marker(line)
        if kind is None:
            # A speech or song goes on after a page break, a blank line or some action, without its speaker's name.
            in_column = abs(line.indent - layout.dialogue_indent) <= 2 and not line.text.isupper()
            goes_on = in_dialogue or (in_column and layout.dialogue_indent > layout.action_indent + 4)
            if goes_on and layout.is_indented(line) and not layout.is_wide(line):
                kind = Kind.DIALOGUE
            else:
                kind = Kind.SHOT if line.after_gap and line.text.isupper() else Kind.ACTION
        yield kind, line
        at += 1
        in_dialogue = kind is Kind.DIALOGUE


def marker(line: Line) -> Kind | None:
    if _TRANSITION.fullmatch(line.text):
        return Kind.TRANSITION
    return Kind.HEADING if _HEADING.match(" ".join(line.text.split())) else None


def looks_like_name(line: Line) -> bool:
    name = _EXTENSION.sub("", line.text).strip(' "')
    capitals = re.sub(r"\b(?:Ma?c|De|Di|La|Le)(?=[A-Z])|\band\b", "", name)
    return (
        (capitals.isupper() or name.isdigit())
        and len(name.split()) <= 5
        and not name.endswith(("!", "?", ",", "-", "..", ")"))
        and not _SHOT_WORDS.search(name)
        and marker(line) is None
    )


def is_label(line: Line) -> bool:
    """Whether capitals that could be a name are more likely a shot: THE STAIRCASE."""
    return bool(re.match(r"(?:THE|AN?|ON|IN|INTO|INSIDE|OUTSIDE|AT|BACK)\b", line.text)) or line.text[-1] in ".:"


def _is_name_in_ordinary_case(line: Line, following: Line) -> bool:
    """Without capitals, only its place shows a name: centred, straight above the words."""
    if not line.after_gap or following.after_gap or line.indent < following.indent + 4:
        return False
    name = _EXTENSION.sub("", line.text).strip()
    return name.istitle() and len(name.split()) <= 4 and name[-1] not in ".!?,"


def _side_by_side(line: Line) -> list[str]:
    """The names on a line that heads two columns of people speaking at once."""
    names = re.split(" {4,}", line.text)
    if len(names) < 2 or not all(looks_like_name(Line(0, name, True)) and not name.isdigit() for name in names):
        return []
    return [speaker_name(name) for name in names]


def split_inline_speakers(lines: Sequence[Line]) -> Sequence[Line]:
    """Give each name of a transcript ("NAME: words") a line of its own."""
    matches = [_INLINE_SPEAKER.fullmatch(line.text) for line in lines]
    if sum(match is not None for match in matches) < _MIN_INLINE_SHARE * len(lines):
        return lines
    split = []
    for line, match in zip(lines, matches, strict=True):
        split += [Line(line.indent, match[1], True), Line(line.indent, match[2], False)] if match else [line]
    return split


def _measure(lines: Sequence[Line]) -> _Layout:
    openings = [
        (speaker_name(line.text), following)
        for line, following in pairwise(lines)
        if (looks_like_name(line) or _is_name_in_ordinary_case(line, following)) and not following.text.isupper()
    ]
    # Unless the whole copy is double-spaced, a gap under a name makes it a shot of that person.
    tight = [(name, line) for name, line in openings if not line.after_gap]
    openings = tight if 3 * len(tight) > len(openings) else openings
    counts = Counter(name for name, _ in openings)
    # The most frequent names are sure to be speakers, and sure speeches show where dialogue stands.
    leads = {name for name, count in counts.most_common(8) if count >= _MIN_SPEECHES}
    spoken = [line for name, line in openings if name in leads and not line.text.startswith("(")]
    prose = [line for line in lines if not line.text.isupper()]
    widest = sorted(prose, key=lambda line: -len(line.text))[: 1 + len(prose) // 20]
    after_headings = [after for line, after in pairwise(lines) if marker(line) and not after.text.isupper()]
    action = after_headings if len(after_headings) >= 3 else widest
    action_indent = median_low(line.indent for line in action) if action else 0
    if not spoken:
        return _Layout(action_indent, action_indent, float("inf"), frozenset())
    width: float = sorted(len(line.text) for line in spoken)[len(spoken) * 9 // 10]
    if width * 1.25 > len(widest[-1].text):
        width = float("inf")
    narrow = Counter(name for name, line in openings if len(line.text) <= width * 1.15 and not line.text[0].islower())
    speakers = {name for name, count in counts.items() if narrow[name] >= max(_MIN_SPEECHES, count * 0.6)}
    return _Layout(action_indent, median_low(line.indent for line in spoken), width, frozenset(speakers | leads))


def _is_speaker(lines: Sequence[Line], at: int, layout: _Layout) -> bool:
    if at + 1 == len(lines) or marker(lines[at + 1]):
        return False
    line = lines[at]
    following = lines[at + 1]
    centred = line.indent > following.indent and layout.is_indented(following)
    if layout.speakers & set(_side_by_side(line)):
        return True
    if not looks_like_name(line):
        return centred and _is_name_in_ordinary_case(line, following)
    if layout.is_indented(following):
        return centred or not following.after_gap or speaker_name(line.text) in layout.speakers
    if following.text.startswith("(") or re.search(r"V\.O|O\.S|CONT['’]D", line.text):
        return True
    if layout.dialogue_indent > layout.action_indent + 2 and line.indent <= layout.action_indent:
        return False
    if layout.is_wide(following) or (following.text[0].islower() and line.indent <= layout.action_indent):
        return False
    if speaker_name(line.text) in layout.speakers:
        return True
    return line.after_gap and not following.after_gap and not is_label(line)


def _speech_end(lines: Sequence[Line], start: int, layout: _Layout) -> int:
    """Where the speech that begins at `start` ends."""
    end, direction = start, False  # direction: the last line was, or is part of, a (stage direction)
    while end < len(lines):
        line = lines[end]
        if end > start:
            is_direction = line.text.startswith("(")
            if marker(line) or (line.after_gap and not direction and not is_direction):
                break
            if looks_like_name(line) and speaker_name(line.text) in layout.speakers and _is_speaker(lines, end, layout):
                break
        direction = line.text.startswith("(") or line.text.endswith(")")
        end += 1
    speech = lines[start:end]
    if _side_by_side(lines[start - 1]):
        return end
    first = next((line for line in speech if not line.text.startswith("(")), speech[0])
    if layout.is_indented(first):
        return start + next((n for n, line in enumerate(speech) if n and not layout.is_indented(line)), len(speech))
    return start + _spoken_lines(speech, layout)


def _spoken_lines(block: Sequence[Line], layout: _Layout) -> int:
    """How many lines of a block without indents are dialogue, the rest being action that follows without a gap."""
    sentence_start = 0
    for number, (previous, line) in enumerate(pairwise(block), start=1):
        if _SENTENCE_END.search(previous.text) and not line.text.startswith("("):
            sentence_start = number
            first, _, rest = line.text.upper().partition(" ")
            # Text is wrapped: a line that stops although the next word would have fitted ends its paragraph.
            stopped_short = len(previous.text) + 1 + len(first) <= layout.dialogue_width * 0.85 < float("inf")
            if stopped_short or (first in layout.subjects and _PRESENT_TENSE.match(rest)):
                return number
        if layout.is_wide(line):
            return sentence_start or number
    return len(block)
