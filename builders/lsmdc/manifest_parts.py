"""The parts of a manifest that only LSMDC-Context has."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from ...benchmark.dataset.manifest import Manifest, Row
from ...benchmark.errors import InputError
from .context import ContextKind
from .rows import AD, NOWHERE, RULES_VERSION, SCRIPT, STAR

# It becomes a file's name, and must stay within its folder.
_FilmId = Annotated[str, Meta(pattern=r"^\w[^/\\:\x00-\x1f]{0,200}\Z")]


@dataclass(frozen=True)
class ListedClip:
    id: str
    config: str
    film: _FilmId
    contexts: str  # their hash
    screenplay_position: int
    alignment_confidence: float


@dataclass(frozen=True)
class Doubt:
    """A stretch of a film whose clips are far from any matched dialogue."""

    start: float
    end: float
    clips: int
    has_context: bool
    reason: str


@dataclass(frozen=True)
class SomeClips:
    start: list[float]
    screenplay_position: list[int]


@dataclass(frozen=True, kw_only=True)
class Film:
    """A film that was aligned, whether or not it was kept."""

    film: _FilmId
    config: str
    split: str
    kept: bool
    screenplay: str  # within the raw folder
    url: str | None  # of its screenplay
    clips: int
    scenes: int
    correspondence: float
    clock: str  # given, estimated or unclear
    scale: float
    offset: float
    subtitles_end: int
    clips_end: int
    overlap: float
    warning: str | None = None
    doubtful: list[Doubt] | None = None  # version 0.1.0 did not look for any
    without_context: int = 0
    second_places: dict[str, int] = field(default_factory=dict)  # by clip id
    joins: dict[str, int] | None = None  # by clip id, where its context's second piece begins; not kept before 0.3.0
    alignment: SomeClips | None = None  # of a film that was left out, and so has no rows


@dataclass(frozen=True)
class Details:
    films: list[Film]
    rules_version: int = 1


def replay_facts(row: Row) -> Row:
    return {name: row[name] for name in ("film", "screenplay_position", "alignment_confidence") if name in row}


def read_details(manifest: Manifest) -> Details:
    return manifest.as_shape(manifest.details, Details, "details")


def read_parts(manifest: Manifest) -> tuple[Details, ContextKind, list[ListedClip]]:
    details = read_details(manifest)
    if details.rules_version > RULES_VERSION:
        raise InputError(f"{manifest.source} has contexts that a later ctxcap made. Upgrade ctxcap.")
    kind: ContextKind = manifest.as_shape(manifest.options.get("context"), ContextKind, "options.context")  # type: ignore[arg-type]
    clips = []
    for row in (row for config in (AD, SCRIPT, STAR) for row in manifest.rows_of(config)):
        unplaced = {"screenplay_position": NOWHERE, "alignment_confidence": 0} if row.config == STAR else {}
        fields = unplaced | row.facts | {"id": row.id, "config": row.config, "contexts": row.contexts}
        clips.append(manifest.as_shape(fields, ListedClip, f"row {row.id}"))
    return details, kind, clips
