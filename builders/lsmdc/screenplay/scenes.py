"""A screenplay as scenes: heading, location, action, speakers and dialogue."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ....benchmark.errors import InputError
from ....benchmark.files import MEGABYTE, read_text
from .fountain import is_fountain, label_fountain, without_notes
from .layout import SETTING, TIME_OF_DAY, Kind, label_lines, speaker_name
from .pages import NUMBER, Line, clean_lines, screenplay_text
from .title_page import centred_title_page_length, title_page_length
from .unwrapped import is_unwrapped, label_unwrapped

SIZE_LIMIT = 5 * MEGABYTE  # real screenplays are under 0.5 MB
_LINES_PER_HEADING = 200  # with fewer INT./EXT. headings than this, the writer marks scenes in another way
_LONG_LINE = 45  # characters; a line of capitals this long is action that shouts, not a shot
# A paragraph for the crew. "NOTE:" without brackets may instead be what a note on the screen says.
_NOTE = re.compile(
    r"[(\[](?:\w+(?:['’]s)? )?note(?: to \w+)?:|(?:production|writer['’]s|author['’]s) note:", re.IGNORECASE
)


@dataclass(frozen=True)
class Passage:
    """A paragraph of action or, if it has a speaker, a speech."""

    text: str
    speaker: str | None = None


@dataclass
class Scene:
    heading: str  # empty where the screenplay gives none
    passages: list[Passage] = field(default_factory=list)

    @property
    def location(self) -> str:
        place = re.sub(rf"^{SETTING}", "", self.heading, flags=re.IGNORECASE)
        return re.sub(rf"[-–—.,] ?{TIME_OF_DAY}(?: ?[-–—.(].*)?$", "", place, flags=re.IGNORECASE).strip(" -–—.,:")

    @property
    def action(self) -> list[str]:
        return [passage.text for passage in self.passages if passage.speaker is None]

    @property
    def dialogue(self) -> list[Passage]:
        return [passage for passage in self.passages if passage.speaker is not None]

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys(passage.speaker for passage in self.passages if passage.speaker))


def read_screenplay(path: Path, *, by_layout_only: bool = False) -> list[Scene]:
    return parse_screenplay(read_text(path, SIZE_LIMIT), str(path), by_layout_only=by_layout_only)


def parse_screenplay(document: str, source: str, *, by_layout_only: bool = False) -> list[Scene]:
    """The scenes of an IMSDb page, a text copy or a Fountain file; `source` is the file's name.

    `by_layout_only` reads any text as a printed page, as ctxcap 0.1.0 did. Its manifests' places depend on that.
    """
    text = screenplay_text(document, source)
    if by_layout_only:
        labelled = list(label_lines(clean_lines(text)))
        return _scenes(labelled[centred_title_page_length(labelled) :], source)
    if source.lower().endswith(".fountain") or is_fountain(text):
        labelled = list(label_fountain(text))
    else:
        lines = clean_lines(without_notes(text))
        labelled = list(label_unwrapped(lines) if is_unwrapped(lines) else label_lines(lines))
    scenes = _scenes(labelled[title_page_length(labelled) :], source)
    for scene in scenes:
        scene.passages = [passage for passage in scene.passages if passage.speaker or not _NOTE.match(passage.text)]
    return [scene for scene in scenes if scene.heading or scene.passages]


def _scenes(labelled: Sequence[tuple[Kind, Line]], source: str) -> list[Scene]:
    has_headings = sum(kind is Kind.HEADING for kind, _ in labelled) * _LINES_PER_HEADING >= len(labelled)
    scenes = [Scene("")]
    speaker = ""
    for kind, text in _paragraphs(labelled):
        if kind is Kind.HEADING or (kind is Kind.SHOT and not has_headings):
            scenes.append(Scene(text))
        elif kind is Kind.TRANSITION:
            if not has_headings:
                scenes.append(Scene(""))
        elif kind is Kind.SPEAKER:
            speaker = speaker_name(text)
        elif kind is Kind.DIALOGUE:
            if spoken := " ".join(re.sub(r"\([^()]*\)", " ", text).split()):
                scenes[-1].passages.append(Passage(spoken, speaker))
        else:
            scenes[-1].passages.append(Passage(text))
    if not any(scene.dialogue for scene in scenes):
        raise InputError(f"{source} holds no screenplay: it has no speaker with dialogue. Replace it.")
    return [scene for scene in scenes if scene.heading or scene.passages]


def _paragraphs(labelled: Sequence[tuple[Kind, Line]]) -> Iterator[tuple[Kind, str]]:
    """Join the lines that wrapping or a page break took apart."""
    current = Kind.TRANSITION
    parts = [""]
    for kind, line in labelled:
        text = " ".join(line.text.split())
        if kind in (Kind.HEADING, Kind.SHOT):
            text = _without_scene_number(text, kind)
        if kind is Kind.DIALOGUE:
            goes_on = current is Kind.DIALOGUE
        elif current is Kind.SHOT:
            wrapped = text[0].islower() or text.isupper() or (len(parts[-1]) > _LONG_LINE and "-" not in parts[-1])
            goes_on = kind is Kind.ACTION and not line.after_gap and wrapped
        else:
            # Some copies put a blank line before every line in capitals, even in mid-sentence.
            unfinished = parts[-1][-1:].isalnum() or parts[-1].endswith(",")
            continues = (kind is Kind.ACTION and (not line.after_gap or text[0].islower())) or (
                kind is Kind.SHOT and unfinished
            )
            goes_on = current is Kind.ACTION and continues
        if goes_on:
            current = Kind.DIALOGUE if kind is Kind.DIALOGUE else Kind.ACTION
            parts.append(text)
        else:
            yield current, _unwrap(parts)
            current = kind
            parts = [text]
    yield current, _unwrap(parts)


def _unwrap(lines: Sequence[str]) -> str:
    return re.sub(r"(?<=\w-)\n", "", "\n".join(lines)).replace("\n", " ")


def _without_scene_number(heading: str, kind: Kind) -> str:
    if both_margins := re.fullmatch(rf"({NUMBER}) (.+?) ?\1", heading):
        return both_margins[2]
    if kind is Kind.SHOT:
        return heading
    heading = re.sub(rf"^{NUMBER} ", "", heading)
    return re.sub(rf"({TIME_OF_DAY}\.?) {NUMBER}$", r"\1", heading)
