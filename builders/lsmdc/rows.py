"""A film's rows, once its clips have their places in the screenplay. A build and a replay make them alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from ...benchmark.dataset.manifest import Dropped, Row
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import value_hash
from ...benchmark.tasks import lsmdc
from ...benchmark.tasks.base import SPLITS
from ...benchmark.tasks.registry import TASKS
from ...benchmark.text.words import plain_words
from ..base import Build, Config, LazyRows
from .annotations import Clip, read_films
from .context import Context, ContextKind, Narration
from .raw import RawFolder
from .screenplay.characters import Cast, names_from_twin
from .screenplay.scenes import Scene
from .splits import group_of, split_of

# Of the rules for reading screenplays and making contexts. A manifest that names none has version 1, which gave
# doubtful rows a scene like any other, and misread Fountain and unwrapped text.
RULES_VERSION = 2

NOWHERE = -1

AD = lsmdc.AD.name
SCRIPT = lsmdc.SCRIPT.name
STAR = lsmdc.STAR.name
CONTEXT_TOKENS = {AD: 400, SCRIPT: 600}


@dataclass(frozen=True)
class Placement:
    """Where a clip is in the screenplay. A place is the index of a sentence of the narration."""

    place: int  # or NOWHERE
    confidence: float
    is_doubtful: bool = False
    second_place: int | None = None  # on the other side of a jump that is close to the clip


class Films:
    """What a build and a replay share: the raw folder's clips, and the rows of the films that are kept."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.raw = RawFolder(build.raw)
        paths = self.raw.annotation_files()
        self.clips = read_films(paths)
        if not self.clips:
            raise InputError(f"{first_few(paths)}: no clips. A line should begin with a clip id, as in LSMDC's files.")
        build.record(*paths)
        # By config and film, a function that gives the film's rows; so one film at a time is in memory.
        self.kept: dict[str, dict[str, Callable[[], list[Row]]]] = {AD: {}, SCRIPT: {}, STAR: {}}
        self.screenplays: dict[str, str] = {}  # keys, by film. Two titles may share one, as may a film's two cuts
        build.origin = lambda row: self.screenplays.get(row["film"]) or row["group"]
        build.origin_kind = "screenplay"

    def keep_star(self, film: str, clips: Sequence[Clip]) -> None:
        self.kept[STAR][film] = lambda: [_clip_row(film, clip, clip.someone, []) for clip in clips if clip.someone]

    def drop(self, item: str, config: str, rows: int, reason: str, detail: str) -> None:
        self.build.dropped.append(Dropped(item, config, rows, reason, detail))

    def configs(self) -> list[Config]:
        def rows(config: str, films: Sequence[str]) -> Iterator[Row]:
            return (row for film in films for row in self.kept[config][film]())

        configs = []
        for name in filter(self.kept.get, self.kept):
            films = {split: [film for film in sorted(self.kept[name]) if split_of(film) == split] for split in SPLITS}
            splits = {split: LazyRows(partial(rows, name, films[split])) for split in SPLITS if films[split]}
            configs.append(Config(TASKS[name], splits))
        return configs


class RowMaker:
    def __init__(self, film: str, scenes: Sequence[Scene], kind: ContextKind, tokens: int) -> None:
        self.narration = Narration(scenes)
        self._film = film
        self._scenes = scenes
        self.kind = kind
        self.tokens = tokens
        self._cast = Cast(scenes)

    @property
    def screenplay_key(self) -> str:
        """The same for one screenplay in any file format, layout or encoding."""
        return value_hash([word for scene in self._scenes for text in scene.action for word in plain_words(text)])

    def context(self, placement: Placement) -> Context:
        # An estimated place is good to a few scenes: enough for a window, and too little to name one scene.
        kind: ContextKind = "window" if placement.is_doubtful else self.kind
        return self.narration.context(placement.place, kind, self.tokens, placement.second_place)

    def joins(self, placements: Mapping[str, Placement]) -> dict[str, int]:
        """By clip id, for the contexts that are two separate pieces."""
        found = {key: self.context(at).join for key, at in placements.items() if at.second_place is not None}
        return {key: join for key, join in found.items() if join}

    def row(self, clip: Clip, placement: Placement) -> Row:
        caption = clip.named or ""
        context = None if placement.place == NOWHERE else self.context(placement)
        heading = ""
        if context and not placement.is_doubtful:
            heading = self._scenes[self.narration.sentences[placement.place].scene].heading
        return _clip_row(self._film, clip, caption, [context.text] if context else []) | {
            "context_position": context.offset if context else 0,
            "scene_heading": heading,
            "screenplay_position": placement.place,
            "alignment_confidence": placement.confidence,
            "someone_caption": clip.someone,
            "names": names_from_twin(caption, clip.someone) if clip.someone else self._cast.names_in(caption),
        }


def _clip_row(film: str, clip: Clip, caption: str, contexts: list[str]) -> Row:
    return {
        "id": clip.id,
        "caption": caption,
        "contexts": contexts,
        "group": group_of(film),
        "film": film,
        "start": clip.start,
        "end": clip.end,
        "video_url": None,
        "video_path": f"clips/{film}/{clip.id}.avi",
    }
