"""The one writer of dataset folders: shards, manifest and card."""

import glob
import hashlib
import json
import logging
import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TextIO

import msgspec

from ...benchmark.dataset.folder import CARD
from ...benchmark.dataset.manifest import (
    FORMAT,
    FORMAT_VERSION,
    MANIFEST,
    ConfigEntry,
    Manifest,
    Row,
    RowEntry,
    SplitEntry,
    Statistics,
    caption_hash,
    captions_of,
)
from ...benchmark.files import file_hash, value_hash
from ...benchmark.outputs import refuse_input
from ...benchmark.tasks.base import SPLITS, SplitName
from ...benchmark.tasks.columns import CONTEXT_KNOWLEDGE
from ...benchmark.text.words import plain_words, sentence_spans
from ..base import Build, Builder, Config
from ..workspace import STAGING
from .card import render_card
from .shards import SHARD_PATTERN, arrow_schema, row_groups, write_shards

log = logging.getLogger(__name__)

# These have hashes of their own, except the last, which only says where this machine has the file.
_NOT_OTHER = ("caption", "captions", "contexts", "features", "video_path")


def write_dataset(builder: Builder, configs: Sequence[Config], manifest: Manifest, build: Build) -> None:
    """Complete the manifest with the configs' rows. Until all is written, the folder's earlier dataset stays whole."""
    staging = build.work.folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    # The rows' hashes go through a file, so that memory does not grow with the dataset.
    with (staging / "rows").open("w+", encoding="utf-8", newline="\n") as row_lines:
        entries = {config.name: _write_config(builder, config, staging, row_lines) for config in configs}
        hashes = {name: {split: each.hash for split, each in entry.splits.items()} for name, entry in entries.items()}
        manifest = replace(manifest, hash=value_hash(hashes), configs=entries)
        tasks = {config.name: config.task for config in configs}
        card = render_card(manifest, tasks, build.notice, builder.card_sections(manifest))
        (staging / CARD).write_text(card, encoding="utf-8", newline="\n")
        manifest = replace(manifest, card_sha256=file_hash(staging / CARD))
        row_lines.seek(0)
        with (staging / MANIFEST).open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(_manifest_pieces(manifest, row_lines))
    for name in (CARD, MANIFEST):
        refuse_input(build.work.out / name, (build.raw / each for each in build.inputs))
    _commit(staging, build.work.out)
    _warn_of_pattern_signs(build.work.out)


def _write_config(builder: Builder, config: Config, staging: Path, row_lines: TextIO) -> ConfigEntry:
    """Its rows are read once, so hashes and figures are taken as they go by."""
    counts = Counter[str]()
    vocabulary: set[str] = set()
    groups = defaultdict(set)
    digests = {split: hashlib.sha256() for split in SPLITS}

    def recorded(split: SplitName) -> Iterator[Row]:
        for row in config.splits[split]:
            entry = _row_entry(builder, config, row, split)
            row_lines.write(_row_line(entry) + "\n")
            # The last bits of features depend on the processor, so their source stands for them.
            digests[split].update(value_hash(row | {"features": entry.video} if config.features else row).encode())
            groups[split].add(row["group"])
            counts.update(rows=1, context_words=sum(len(context.split()) for context in row["contexts"]))
            for caption in captions_of(row):
                words = plain_words(caption)
                counts.update(captions=1, sentences=len(sentence_spans(caption)), caption_words=len(words))
                vocabulary.update(words)
            yield row

    task = config.task
    settings = config.features.settings if config.features else None
    schema = arrow_schema(task.columns, settings["shape"] if settings else [])
    splits = {}
    for split in filter(config.splits.get, SPLITS):  # `datasets` cannot load an empty one
        shards = write_shards(row_groups(recorded(split), schema), staging, config.name, split)
        rows = sum(shard.rows for shard in shards)
        splits[split] = SplitEntry(rows, len(groups[split]), digests[split].hexdigest()[:16], shards)
    statistics = Statistics(
        rows=counts["rows"],
        sentences=counts["sentences"],
        vocabulary=len(vocabulary),
        caption_words=round(counts["caption_words"] / counts["captions"], 1),
        context_words=round(counts["context_words"] / counts["rows"], 1),
    )
    roles = {column.name: column.role for column in task.columns}
    return ConfigEntry(task.name, roles, statistics, splits, features=settings, declaration=task)


def _row_entry(builder: Builder, config: Config, row: Row, split: SplitName) -> RowEntry:
    other = {name: value for name, value in row.items() if name not in _NOT_OTHER}
    rest = {name: value for name, value in other.items() if name not in CONTEXT_KNOWLEDGE}
    place = [row[column] for column in config.task.video_columns]
    return RowEntry(
        config=config.name,
        split=split,
        id=row["id"],
        caption=caption_hash(captions_of(row)),
        contexts=value_hash(row["contexts"]),
        video=config.features.hashes[row["id"]][:16] if config.features else value_hash(place),
        other=value_hash(other),
        facts={} if config.features else builder.facts(row),
        other_but_knowledge=value_hash(rest) if len(rest) < len(other) else None,
    )


def _commit(staging: Path, out: Path) -> None:
    """New shards join the old ones, the card and manifest switch over to them, and only then the old ones go."""
    shards = [path.relative_to(staging) for path in staging.glob(SHARD_PATTERN)]
    files = [*shards, Path(CARD), Path(MANIFEST)]
    for name in files:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        with (staging / name).open("r+b") as file:
            os.fsync(file)
    for name in files:
        (staging / name).replace(out / name)
    for stale in set(out.glob(SHARD_PATTERN)) - {out / shard for shard in shards}:
        stale.unlink()
        if not any(stale.parent.iterdir()):
            stale.parent.rmdir()


def _warn_of_pattern_signs(out: Path) -> None:
    path = str(out.resolve())
    if glob.escape(path) != path:
        log.warning(
            "%s has [, * or ? in its path. ctxcap reads it, but plain `load_dataset` takes those signs for a pattern "
            "and will not find its files. To use that, move the folder to a path without them.",
            path,
        )


def _row_line(row: RowEntry) -> str:
    fields = msgspec.to_builtins(row)
    facts = fields.pop("facts")
    if row.other_but_knowledge is None:
        del fields["other_but_knowledge"]
    return json.dumps(fields | facts)


def _manifest_pieces(manifest: Manifest, row_lines: Iterable[str]) -> Iterator[str]:
    """The rows come as lines, and not from the manifest, so that a build need not hold them in memory."""
    fields = asdict(replace(manifest, rows=[]))
    del fields["rows"], fields["source"]
    head = json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION, **fields}, indent=1)
    yield head.removesuffix("\n}") + ',\n "rows": ['
    separator = ""
    for line in row_lines:
        yield f"{separator}\n  {line.rstrip()}"
        separator = ","
    yield "\n ]\n}\n"


def public_manifest(manifest: Manifest) -> bytes:
    """Without the details of what was dropped, since an error's wording may quote a source."""
    bare = replace(manifest, dropped=[replace(each, detail="") for each in manifest.dropped])
    return "".join(_manifest_pieces(bare, map(_row_line, manifest.rows))).encode()
