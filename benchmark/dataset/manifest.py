"""A dataset's manifest, and its one reader. It may be someone else's file, so it is checked before it is believed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, TypedDict, TypeVar

from msgspec import Meta

from ..errors import InputError
from ..files import MEGABYTE, StrPath, value_hash
from ..stored import as_shape, read_stored
from ..tasks.base import Role, SplitName, Task
from ..tasks.registry import find_task
from .named import dataset_folder

FORMAT = "ctxcap-dataset"
FORMAT_VERSION = 2  # version 1 has no leaks, hidden splits or hash of the card
MANIFEST = "manifest.json"

_SIZE_LIMIT = 1000 * MEGABYTE  # a row takes about 300 bytes in each config, and all of LSMDC has 118,000
_ADVICE = "Give a folder made by `ctxcap build`, or its manifest.json as that or `ctxcap publish` wrote it."

# This becomes a path, and must stay within the folder.
_ShardPath = Annotated[str, Meta(pattern=r"^data/\w[\w.-]*/\w[\w.-]*\.parquet\Z")]

Row = dict[str, Any]
Shape = TypeVar("Shape")


@dataclass(frozen=True)
class Shard:
    path: _ShardPath  # within the dataset folder
    sha256: str
    rows: int


@dataclass(frozen=True)
class SplitEntry:
    rows: int
    groups: int
    hash: str  # of the rows; the shards' bytes also depend on pyarrow's version
    shards: list[Shard]


@dataclass(frozen=True)
class Statistics:
    rows: int
    sentences: int
    vocabulary: int
    caption_words: float  # the mean of a caption
    context_words: float  # the mean of a row


class FeatureSettings(TypedDict, total=False):
    """How a config's features were made. Those that came ready-made have no version, layer, size or fps."""

    version: int  # of the sampling and preprocessing
    model: str
    layer: str
    weights: str  # "hub", "released", or the SHA-256 of the user's file
    size: int  # of the square that a frame is scaled to
    fps: float
    precision: str
    shape: list[int]  # of one frame's features


@dataclass(frozen=True)
class ConfigEntry:
    task: str
    columns: dict[str, Role]
    statistics: Statistics
    splits: dict[SplitName, SplitEntry]
    features: FeatureSettings | None = None
    declaration: Task | None = None  # version 0.1.0 wrote none, and had built-in tasks only


@dataclass(frozen=True)
class Dropped:
    item: str  # the id of a row, or of a group of rows such as a film
    config: str
    rows: int
    reason: str  # a fixed word or two, to count by
    detail: str


@dataclass(frozen=True, slots=True)
class RowEntry:
    """Where a row is, and hashes of its parts."""

    config: str
    split: SplitName
    id: str
    caption: str
    contexts: str
    video: str
    other: str
    facts: dict[str, Any] = field(default_factory=dict)  # what its builder needs to make it again
    other_but_knowledge: str | None = None  # `other` without the contexts' knowledge, if the row has that


@dataclass(frozen=True)
class Manifest:
    """`options`, `details` and each row's `facts` are the builder's own, and it reads them with `as_shape`."""

    ctxcap_version: str
    dataset: str  # the builder's name
    hash: str  # of all rows
    options: dict[str, Any]
    inputs: dict[str, str]  # SHA-256 by path within the raw folder
    configs: Annotated[dict[str, ConfigEntry], Meta(min_length=1)]  # the first is the default
    details: dict[str, Any]
    dropped: list[Dropped]
    rows: list[RowEntry] = field(default_factory=list)
    leaks: list[str] = field(default_factory=list)  # a sentence for each kind that --allow-leaks let through
    card_sha256: str = ""  # so that a rebuild can tell whether someone has edited the card
    without_text: bool = False
    # Splits that were published without their targets. Their rows' hashes of `caption` and `other` are empty.
    hidden_splits: list[SplitName] = field(default_factory=list)
    source: str = MANIFEST  # where it was read from, for messages

    @property
    def default_config(self) -> str:
        return next(iter(self.configs))

    @property
    def text_configs(self) -> list[str]:
        """Those without features."""
        return [name for name, config in self.configs.items() if config.features is None]

    @property
    def shards(self) -> list[Shard]:
        return [shard for config in self.configs.values() for split in config.splits.values() for shard in split.shards]

    @property
    def gate_types(self) -> list[str]:
        """What each place of the `knowledge_gate` column stands for."""
        return self.as_shape(self.details.get("gate_types", []), list[str], "details.gate_types")

    @property
    def main_casts(self) -> dict[str, tuple[str, ...]]:
        """By group, the characters that the dataset's authors list for CRITIC."""
        return self.as_shape(self.details.get("main_casts", {}), dict[str, tuple[str, ...]], "details.main_casts")

    def task(self, config: str) -> Task:
        entry = self.configs[config]
        return find_task(entry.task, entry.declaration, self.source)

    def rows_of(self, config: str, split: str | None = None) -> list[RowEntry]:
        return [row for row in self.rows if row.config == config and split in (None, row.split)]

    def as_shape(self, part: object, shape: type[Shape], where: str) -> Shape:
        """A part that only its builder understands, checked against that builder's dataclass."""
        return as_shape(part, shape, f"{self.source}, {where}", _ADVICE)


def read_manifest(given: StrPath) -> Manifest:
    """From the file, or from the folder that has it."""
    path = dataset_folder(given)
    if path.is_dir():
        path /= MANIFEST
    if not path.exists():
        raise InputError(f"{given} is not a dataset folder: there is no {path}. {_ADVICE}")
    stated = read_stored(path, FORMAT, FORMAT_VERSION, _SIZE_LIMIT, _ADVICE)
    if isinstance(stated.get("rows"), list):
        stated["rows"] = [_with_facts(row) for row in stated["rows"]]
    else:
        raise InputError(f'{path} has no list of "rows". {_ADVICE}')
    return as_shape(stated | {"source": str(path)}, Manifest, path, _ADVICE)


def captions_of(row: Mapping[str, Any]) -> Sequence[str]:
    """All of a row's references."""
    captions: Sequence[str] = row.get("captions") or [row["caption"]]
    return captions


def caption_hash(captions: Sequence[str]) -> str:
    """A row's hash of its references. A single one is hashed as a text, as it was before there could be several."""
    return value_hash(captions[0] if len(captions) == 1 else captions)


_ROW_KEYS = frozenset(each.name for each in fields(RowEntry))


def _with_facts(row: object) -> object:
    """In the file, a row's facts stand beside its hashes."""
    if not isinstance(row, dict):
        return row
    return row | {"facts": {key: value for key, value in row.items() if key not in _ROW_KEYS}}
