"""A folder against its own manifest, and its rows against another build's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from tqdm import tqdm

from ...benchmark.dataset.folder import CARD, Row, open_split
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath, file_hash, value_hash
from ...benchmark.output.display import printable, text_table
from ..writer.card import card_header
from .manifest import load_manifest

_PARTS = {"split": "split", "caption": "caption", "contexts": "contexts", "video": "video", "other": "other columns"}


@dataclass
class Differences:
    """One config's ids, by how they compare with the other build's."""

    same: list[str] = field(default_factory=list)
    differing: dict[str, list[str]] = field(default_factory=dict)  # with what differs
    missing: list[str] = field(default_factory=list)  # only the other build has these
    extra: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not (self.differing or self.missing or self.extra)


@dataclass(frozen=True)
class Verification:
    faults: list[str]  # of the folder itself
    configs: dict[str, Differences]  # empty without another manifest

    @property
    def ok(self) -> bool:
        return not self.faults and all(config.ok for config in self.configs.values())

    def __str__(self) -> str:
        parts = ["\n".join(map(printable, self.faults)) or "The folder matches its manifest."]
        if self.configs:
            counts = [[name, *(f"{len(ids):,}" for ids in vars(c).values())] for name, c in self.configs.items()]
            parts.append(text_table(("Config", "Same", "Differing", "Missing", "Extra"), counts))
            parts += ["\n".join(map(printable, _lines(name, config))) for name, config in self.configs.items()]
        return "\n\n".join(filter(None, parts))


def verify_dataset(dataset: StrPath, *, against: StrPath | None = None) -> Verification:
    """Check a folder's files against its manifest and, with `against`, its rows against that manifest's."""
    folder = Path(dataset)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give one made by `ctxcap build`.")
    manifest = load_manifest(folder)
    if manifest.get("without_text"):
        raise InputError(f"{folder} was published without its text. Regenerate it, and verify that --against this.")
    configs = compare_rows(manifest, load_manifest(against)) if against is not None else {}
    return Verification([*_file_faults(folder, manifest)] or [*_row_faults(folder, manifest)], configs)


def compare_rows(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> dict[str, Differences]:
    if ours["dataset"] != theirs["dataset"]:
        raise InputError(f"This is {ours['dataset']}, and the other manifest is of {theirs['dataset']}. Give its own.")
    configs: dict[str, Differences] = defaultdict(Differences)
    left = {(row["config"], row["id"]): row for row in ours["rows"]}
    for wanted in theirs["rows"]:
        config, row = configs[wanted["config"]], left.pop((wanted["config"], wanted["id"]), None)
        if row is None:
            config.missing.append(wanted["id"])
        elif parts := [name for part, name in _PARTS.items() if row[part] != wanted[part]]:
            config.differing[row["id"]] = [*parts, *_article_changes(row, wanted)]
        else:
            config.same.append(row["id"])
    for name, key in left:
        configs[name].extra.append(key)
    return dict(configs)


def shards_of(manifest: Mapping[str, Any]) -> dict[str, str]:
    """SHA-256 by path."""
    splits = (split for config in manifest["configs"].values() for split in config["splits"].values())
    return {shard["path"]: shard["sha256"] for split in splits for shard in split["shards"]}


def _file_faults(folder: Path, manifest: Mapping[str, Any]) -> Iterator[str]:
    for name, digest in tqdm(shards_of(manifest).items(), "Shards", disable=None, leave=False):
        if not (folder / name).is_file():
            yield f"{name} is missing."
        elif file_hash(folder / name) != digest:
            yield f"{name} has been changed: its SHA-256 is not the manifest's."
    try:
        header = next(yaml.safe_load_all((folder / CARD).read_bytes().partition(b"\n---")[0]), None)
    except (OSError, yaml.YAMLError):
        header = None
    if not isinstance(header, dict) or header.get("configs") != card_header(manifest)["configs"]:
        yield f"{CARD} does not list the manifest's shards, so `load_dataset` would give other rows."


def _row_faults(folder: Path, manifest: Mapping[str, Any]) -> Iterator[str]:
    """Other builds and boards go by the rows' hashes, so those must be true too."""
    stated = {(r["config"], r["split"], r["id"]): (r["caption"], r["contexts"]) for r in manifest["rows"]}
    wrong = []
    for config, entry in manifest["configs"].items():
        for split in entry["splits"]:
            for row in open_split(folder, config, split).rows("id", "caption", "contexts"):
                hashes = (value_hash(row["caption"]), value_hash(row["contexts"]))
                if stated.pop((config, split, row["id"]), None) != hashes:
                    wrong.append(row["id"])
    if wrong := [*wrong, *(key for _, _, key in stated)]:
        yield f"The manifest's rows are not the shards': {first_few(wrong)}."


def _article_changes(row: Row, wanted: Row) -> Iterator[str]:
    ours = {article["url"]: article["hash"] for article in row.get("articles", [])}
    for article in wanted.get("articles", []):
        if article["hash"] not in ours.values():
            yield f"{article['url']} {'was edited' if article['url'] in ours else 'is missing'}"


def _lines(name: str, config: Differences) -> Iterator[str]:
    if config.same or config.differing:
        yield from (f"{name}: {key} differs: {', '.join(parts)}" for key, parts in config.differing.items())
    elif not (config.missing and config.extra):
        yield f"{name}: only {'the other' if config.missing else 'this'} build has this config"
        return
    yield from (f"{name}: {key} is missing" for key in config.missing)
    yield from (f"{name}: {key} is extra" for key in config.extra)
