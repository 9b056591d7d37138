"""Five invented films, written out as the raw files that a real build reads.

A story in `stories/` has one beat a line: a heading, `NAME: dialogue`, or `action | caption with {Names}`.
"""

import html
import random
import re
import textwrap
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from ...benchmark.files import write_text
from .pictures import KINDS, render

NOTICE = (
    "This sample is invented. Its films, characters and captions are fiction, written by a language model for "
    "ctxcap's demo and under its MIT licence, so LSMDC's terms don't apply. Scores on it say nothing about real films."
)


@dataclass
class _Film:
    id: str
    screenplay: list[str] = field(default_factory=list)
    cues: list[str] = field(default_factory=list)
    annotations: list[str] = field(default_factory=list)
    clips: dict[str, str] = field(default_factory=dict)  # the scene's heading, by id
    heading: str = ""
    now: float = 5.0

    def add(self, beat: str) -> None:
        start = self.now
        if beat.startswith(("INT.", "EXT.")):
            self.screenplay.append(beat)
            self.heading = beat
            self.now += 2
        elif "|" in beat:
            action, caption = beat.split(" | ")
            self.now += len(caption) / 14
            self.screenplay.append(textwrap.fill(action, 60))
            times = [_time(start, ".", "."), _time(self.now, ".", ".")]
            self.clips[clip := f"{self.id}_{'-'.join(times)}"] = self.heading
            self.annotations.append("\t".join([clip, *times, *times, caption]))
        else:
            speaker, line = beat.split(": ", 1)
            self.now += len(line) / 14
            self.screenplay.append(" " * 20 + speaker + "\n" + textwrap.indent(textwrap.fill(line, 34), " " * 10))
            self.cues.append(f"{len(self.cues) + 1}\n{_time(start, ':', ',')} --> {_time(self.now, ':', ',')}\n{line}")
        self.now += 0.3


def write_film_sample(raw: Path) -> list[str]:
    """Write annotations and their SOMEONE twins, screenplays as IMSDb's pages, subtitles and clips; return the ids."""
    annotations, films = [], []
    for story in sorted(files(__package__).joinpath("stories").iterdir(), key=lambda story: story.name):
        film = _Film(story.name.removesuffix(".txt"))
        for beat in story.read_text(encoding="utf-8").splitlines():
            film.add(beat)
        screenplay = html.escape("\n\n".join(film.screenplay))
        page = f'<html><body><table><tr><td class="scrtext"><pre>\n{screenplay}\n</pre></td></tr></table></body></html>'
        write_text(raw / "scripts" / f"{film.id}.html", page + "\n")
        write_text(raw / "subtitles" / f"{film.id}.srt", "\n\n".join(film.cues) + "\n")
        (raw / "clips" / film.id).mkdir(parents=True, exist_ok=True)
        for clip, heading in film.clips.items():  # a scene's clips look alike, and show nothing of their captions
            render(raw / "clips" / film.id / f"{clip}.avi", random.Random(heading).choice(KINDS), random.Random(clip))
        annotations += film.annotations
        films.append(film.id)
    text = "\n".join(annotations) + "\n"
    write_text(raw / "annotations/LSMDC16_annos_training.csv", re.sub("[{}]", "", text))
    write_text(raw / "annotations/LSMDC16_annos_training_someone.csv", re.sub(r"\{\w+\}", "SOMEONE", text))
    write_text(raw / "NOTICE.txt", textwrap.fill(NOTICE, 100) + "\n")
    return films


def _time(seconds: float, separator: str, point: str) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    parts = (whole // 3600, whole // 60 % 60, whole % 60)
    return separator.join(f"{part:02d}" for part in parts) + f"{point}{milliseconds:03d}"
