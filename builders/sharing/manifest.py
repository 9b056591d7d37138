"""Someone else's manifest, checked for the parts that are acted on."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from ...benchmark.dataset.folder import FORMAT, FORMAT_VERSION, MANIFEST
from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, StrPath
from ...benchmark.stored import as_shape, read_stored

_SIZE_LIMIT = 1000 * MEGABYTE  # all of LSMDC with three feature sets takes about 120 MB
_ADVICE = "Give a manifest.json as `ctxcap build` or `ctxcap publish` wrote it."

# These become paths, and must stay within their folders.
_ShardPath = Annotated[str, Meta(pattern=r"^data/\w[\w.-]*/\w[\w.-]*\.parquet\Z")]
_FilmId = Annotated[str, Meta(pattern=r"^\w[^/\\:\x00-\x1f]{0,200}\Z")]
_SplitName = Literal["train", "validation", "test"]


@dataclass
class _Shard:
    path: _ShardPath
    sha256: str


@dataclass
class _Split:
    rows: int
    shards: list[_Shard]


@dataclass
class _Config:
    task: str
    splits: dict[_SplitName, _Split]


@dataclass
class _Article:
    url: str
    date: date
    hash: str


@dataclass
class _Row:
    config: str
    split: _SplitName
    id: str
    caption: str
    contexts: str
    video: str
    other: str


@dataclass
class _Manifest:
    dataset: Literal["news-video", "lsmdc-context"]
    hash: str
    options: dict[str, Any]
    details: dict[str, Any]
    configs: Annotated[dict[str, _Config], Meta(min_length=1)]
    rows: list[_Row]


@dataclass
class _NewsRow:
    group: str
    video_url: str | None
    articles: list[_Article]


@dataclass
class _ClipRow:
    film: _FilmId


@dataclass
class _PlacedRow(_ClipRow):
    screenplay_position: int
    alignment_confidence: float


@dataclass
class _NewsOptions:
    features: str
    knowledge: str
    extractor: str


@dataclass
class _FilmOptions:
    features: str
    context: Literal["window", "scene"]


@dataclass
class _NewsDetails:
    leaks_avoided: int
    gate_types: list[str] | None = None


@dataclass
class _Film:
    film: _FilmId
    config: Literal["lsmdc-context-ad", "lsmdc-context-script"]
    url: str | None


@dataclass
class _FilmDetails:
    films: list[_Film]


_PARTS: dict[str, dict[str, type]] = {
    "news-video": {"options": _NewsOptions, "details": _NewsDetails},
    "lsmdc-context": {"options": _FilmOptions, "details": _FilmDetails},
}
_ROWS: dict[str, type] = {
    "news-video": _NewsRow,
    "lsmdc-context-ad": _PlacedRow,
    "lsmdc-context-script": _PlacedRow,
    "lsmdc-star": _ClipRow,
}


def load_manifest(given: StrPath) -> dict[str, Any]:
    """From the file, or from the folder that has it."""
    path = Path(given) / MANIFEST if Path(given).is_dir() else Path(given)
    if not path.exists():
        raise InputError(f"There is no {path}. {_ADVICE}")
    manifest = read_stored(path, FORMAT, FORMAT_VERSION, _SIZE_LIMIT, _ADVICE)
    as_shape(manifest, _Manifest, path, _ADVICE)
    for part, shape in _PARTS[manifest["dataset"]].items():
        as_shape(manifest[part], shape, f"{path}, {part}", _ADVICE)
    for row in manifest["rows"]:
        if row["config"] in _ROWS:
            as_shape(row, _ROWS[row["config"]], f"{path}, row {row['id']}", _ADVICE)
    return manifest
