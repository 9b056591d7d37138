"""A screenplay as scenes: heading, location, action, speakers and dialogue."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ....benchmark.errors import InputError
from ....benchmark.files import MEGABYTE, read_text
from .layout import SETTING, TIME_OF_DAY, Kind, label_lines, speaker_name
from .pages import NUMBER, Line, clean_lines, screenplay_text

SIZE_LIMIT = 5 * MEGABYTE  # real screenplays are under 0.5 MB
_LINES_PER_HEADING = 200  # with fewer INT./EXT. headings than this, the writer marks scenes in another way
_TITLE_PAGE_LINES = 30
_LONG_LINE = 45  # characters; a line of capitals this long is action that shouts, not a shot
_CREDIT = re.compile(r"(?:(?:written|screenplay|story|revisions?) by\b.*|by)", re.IGNORECASE)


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


def read_screenplay(path: Path) -> list[Scene]:
    return parse_screenplay(read_text(path, SIZE_LIMIT), str(path))


def parse_screenplay(document: str, source: str) -> list[Scene]:
    """The scenes of an IMSDb page or a text copy; `source` names it in errors."""
    labelled = _without_title_page(list(label_lines(clean_lines(screenplay_text(document, source)))))
    has_headings = sum(kind is Kind.HEADING for kind, _ in labelled) * _LINES_PER_HEADING >= len(labelled)
    scenes, speaker = [Scene("")], ""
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


def _without_title_page(labelled: list[tuple[Kind, Line]]) -> list[tuple[Kind, Line]]:
    opening = labelled[:_TITLE_PAGE_LINES]
    credits = [number for number, (_, line) in enumerate(opening) if _CREDIT.fullmatch(line.text)]
    if not credits or any(kind is Kind.HEADING for kind, _ in opening[: credits[0]]):
        return labelled
    # The title page is centred, so the screenplay starts at the first line on the action's margin or at a marker.
    margin = min(line.indent for _, line in opening[credits[0] :])
    for number, (kind, line) in enumerate(opening[credits[0] + 2 :], start=credits[0] + 2):
        if kind in (Kind.HEADING, Kind.TRANSITION) or line.indent <= margin + 1:
            return labelled[number:]
    return labelled


def _paragraphs(labelled: Sequence[tuple[Kind, Line]]) -> Iterator[tuple[Kind, str]]:
    """Join the lines that wrapping or a page break took apart."""
    current, parts = Kind.TRANSITION, [""]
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
            current, parts = kind, [text]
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
