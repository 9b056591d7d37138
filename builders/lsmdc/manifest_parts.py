"""The parts of a manifest that only LSMDC-Context has."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from ...benchmark.dataset.manifest import Manifest, RowEntry
from ...benchmark.errors import InputError
from ...benchmark.tasks.lsmdc import AD, SCRIPT, STAR
from .context import ContextKind
from .rows import RULES_VERSION

# It becomes a file's name, and must stay within its folder.
_FilmId = Annotated[str, Meta(pattern=r"^\w[^/\\:\x00-\x1f]{0,200}\Z")]


@dataclass(frozen=True)
class ListedClip:
    id: str
    config: str
    film: _FilmId


@dataclass(frozen=True)
class PlacedClip(ListedClip):
    contexts: str  # their hash
    screenplay_position: int
    alignment_confidence: float


@dataclass(frozen=True)
class ListedFilm:
    film: _FilmId
    config: str
    url: str | None  # of its screenplay
    second_places: dict[str, int] = field(default_factory=dict)  # by clip id


@dataclass(frozen=True)
class FilmParts:
    rules_version: int
    context: ContextKind
    films: list[ListedFilm]
    placed_clips: list[PlacedClip]
    star_clips: list[ListedClip]


@dataclass(frozen=True)
class _Options:
    context: ContextKind


def read_parts(manifest: Manifest) -> FilmParts:
    placed = [*manifest.rows_of(AD.name), *manifest.rows_of(SCRIPT.name)]
    star = manifest.rows_of(STAR.name)
    version = manifest.as_shape(manifest.details.get("rules_version", 1), int, "details.rules_version")
    if version > RULES_VERSION:
        raise InputError(f"{manifest.source} has contexts that a later ctxcap made. Run: pip install --upgrade ctxcap")
    return FilmParts(
        rules_version=version,
        context=manifest.as_shape(manifest.options, _Options, "options").context,
        films=manifest.as_shape(manifest.details.get("films"), list[ListedFilm], "details.films"),
        placed_clips=[manifest.as_shape(_fields(row), PlacedClip, f"row {row.id}") for row in placed],
        star_clips=[manifest.as_shape(_fields(row), ListedClip, f"row {row.id}") for row in star],
    )


def _fields(row: RowEntry) -> dict[str, object]:
    return row.facts | {"id": row.id, "config": row.config, "contexts": row.contexts}
