"""A folder against its own manifest, and its rows against another build's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from ...benchmark.dataset.folder import CARD, split_of
from ...benchmark.dataset.manifest import Manifest, RowEntry, caption_hash, captions_of
from ...benchmark.dataset.named import dataset_folder
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath, file_hash, value_hash
from ...benchmark.output.display import printable, text_table
from ...benchmark.output.progress import progress_bar
from ..registry import builder_of, read_checked_manifest
from ..writer.card import card_header

KNOWLEDGE_PART = "the contexts' knowledge"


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
            counts = [[name, *(f"{len(ids):,}" for ids in vars(each).values())] for name, each in self.configs.items()]
            parts.append(text_table(("Config", "Same", "Differing", "Missing", "Extra"), counts))
            parts += ["\n".join(map(printable, _lines(name, config))) for name, config in self.configs.items()]
        return "\n\n".join(filter(None, parts))


def verify_dataset(dataset: StrPath, *, against: StrPath | None = None) -> Verification:
    """Check a folder's files against its manifest and, with `against`, its rows against that manifest's."""
    folder = dataset_folder(dataset)
    manifest = read_built_manifest(folder)
    configs = {} if against is None else compare_rows(manifest, read_checked_manifest(against))
    return Verification(faults_of(folder, manifest), configs)


def read_built_manifest(folder: Path) -> Manifest:
    """The manifest of a folder that should have its rows too."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give one made by `ctxcap build`.")
    manifest = read_checked_manifest(folder)
    if manifest.without_text:
        raise InputError(f"{folder} was published without its text. Regenerate it, and verify that --against this.")
    return manifest


def faults_of(folder: Path, manifest: Manifest) -> list[str]:
    """The rows are looked at only if the files are whole."""
    return list(_file_faults(folder, manifest)) or list(_row_faults(folder, manifest))


def compare_rows(ours: Manifest, theirs: Manifest) -> dict[str, Differences]:
    if ours.dataset != theirs.dataset:
        raise InputError(f"This is {ours.dataset}, and the other manifest is of {theirs.dataset}. Give its own.")
    changes = builder_of(ours).changes
    configs: dict[str, Differences] = defaultdict(Differences)
    unmatched = {(row.config, row.id): row for row in ours.rows}
    for wanted in theirs.rows:
        config = configs[wanted.config]
        row = unmatched.pop((wanted.config, wanted.id), None)
        if row is None:
            config.missing.append(wanted.id)
        elif parts := _differing_parts(row, wanted):
            config.differing[row.id] = [*parts, *changes(row, wanted)]
        else:
            config.same.append(row.id)
    for row in unmatched.values():
        configs[row.config].extra.append(row.id)
    return dict(configs)


def _differing_parts(row: RowEntry, wanted: RowEntry) -> list[str]:
    is_hidden = not (row.caption and wanted.caption)
    is_rest_same = row.other_but_knowledge is not None and row.other_but_knowledge == wanted.other_but_knowledge
    is_same = {
        "split": row.split == wanted.split,
        "caption": is_hidden or row.caption == wanted.caption,
        "contexts": row.contexts == wanted.contexts,
        "video": row.video == wanted.video,
        KNOWLEDGE_PART if is_rest_same else "other columns": is_hidden or row.other == wanted.other,
    }
    return [part for part, same in is_same.items() if not same]


def _file_faults(folder: Path, manifest: Manifest) -> Iterator[str]:
    for shard in progress_bar(manifest.shards, "Shards"):
        if not (folder / shard.path).is_file():
            yield f"{shard.path} is missing."
        elif file_hash(folder / shard.path) != shard.sha256:
            yield f"{shard.path} has been changed: its SHA-256 is not the manifest's."
    try:
        front_matter = (folder / CARD).read_bytes().partition(b"\n---")[0]
        header = next(yaml.safe_load_all(front_matter), None)
    except (OSError, yaml.YAMLError):
        header = None
    if not isinstance(header, dict) or header.get("configs") != card_header(manifest)["configs"]:
        yield f"{CARD} does not list the manifest's shards, so `load_dataset` would give other rows."


def _row_faults(folder: Path, manifest: Manifest) -> Iterator[str]:
    """Other builds and boards go by the rows' hashes, so those must be true too."""
    stated = {(row.config, row.split, row.id): (row.caption, row.contexts) for row in manifest.rows}
    wrong = []
    for config, entry in manifest.configs.items():
        references = "captions" if "captions" in entry.columns else "caption"
        for split in entry.splits:
            targets = [] if split in manifest.hidden_splits else [references]
            for row in split_of(folder, manifest, config, split).rows("id", "contexts", *targets):
                hashes = (caption_hash(captions_of(row)) if targets else "", value_hash(row["contexts"]))
                if stated.pop((config, split, row["id"]), None) != hashes:
                    wrong.append(row["id"])
    wrong += [key for _, _, key in stated]
    if wrong:
        yield f"The manifest's rows are not the shards': {first_few(wrong)}."


def _lines(name: str, config: Differences) -> Iterator[str]:
    if config.same or config.differing:
        yield from (f"{name}: {key} differs: {', '.join(parts)}" for key, parts in config.differing.items())
    elif not (config.missing and config.extra):
        yield f"{name}: only {'the other' if config.missing else 'this'} build has this config"
        return
    yield from (f"{name}: {key} is missing" for key in config.missing)
    yield from (f"{name}: {key} is extra" for key in config.extra)
