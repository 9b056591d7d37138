"""The one writer of dataset folders: shards, manifest and card."""

import glob
import hashlib
import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TextIO

from ...benchmark.dataset.folder import CARD
from ...benchmark.dataset.manifest import (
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
from ...benchmark.tasks.base import SPLITS, SplitName
from ...benchmark.tasks.columns import CONTEXT_KNOWLEDGE
from ...benchmark.text.words import plain_words, sentence_spans
from ..base import Build, Builder, Config
from ..workspace import STAGING
from .card import render_card
from .manifest_text import manifest_pieces, row_line
from .shards import SHARD_PATTERN, arrow_schema, write_shards

log = logging.getLogger(__name__)

# These have hashes of their own, except the last, which only says where this machine has the file.
_NOT_OTHER = ("caption", "captions", "contexts", "features", "video_path")


@dataclass
class _Tally:
    """Counts over a config's rows, taken as they go by."""

    rows: int = 0
    captions: int = 0
    sentences: int = 0
    caption_words: int = 0
    context_words: int = 0
    vocabulary: set[str] = field(default_factory=set)

    def add(self, row: Row) -> None:
        self.rows += 1
        self.context_words += sum(len(context.split()) for context in row["contexts"])
        for caption in captions_of(row):
            words = plain_words(caption)
            self.captions += 1
            self.sentences += len(sentence_spans(caption))
            self.caption_words += len(words)
            self.vocabulary.update(words)

    def statistics(self) -> Statistics:
        return Statistics(
            rows=self.rows,
            sentences=self.sentences,
            vocabulary=len(self.vocabulary),
            caption_words=round(self.caption_words / self.captions, 1),
            context_words=round(self.context_words / self.rows, 1),
        )


def write_dataset(builder: Builder, configs: Sequence[Config], manifest: Manifest, build: Build) -> None:
    """Complete the manifest with the configs' rows. Until all is written, the folder's earlier dataset stays whole."""
    staging = build.work.folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    # The rows' hashes go through a file, so that memory does not grow with the dataset.
    with (staging / "rows").open("w+", encoding="utf-8", newline="\n") as row_lines:
        entries = {config.name: _ConfigWriter(builder, config, staging, row_lines).write() for config in configs}
        hashes = {name: {split: each.hash for split, each in entry.splits.items()} for name, entry in entries.items()}
        manifest = replace(manifest, hash=value_hash(hashes), configs=entries)
        tasks = {config.name: config.task for config in configs}
        card = render_card(manifest, tasks, build.notice, builder.card_sections(manifest))
        (staging / CARD).write_text(card, encoding="utf-8", newline="\n")
        manifest = replace(manifest, card_sha256=file_hash(staging / CARD))
        row_lines.seek(0)
        with (staging / MANIFEST).open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(manifest_pieces(manifest, row_lines))
    _commit(staging, build.work.out)
    _warn_of_pattern_signs(build.work.out)


@dataclass
class _ConfigWriter:
    builder: Builder
    config: Config
    staging: Path
    row_lines: TextIO
    tally: _Tally = field(default_factory=_Tally)

    def write(self) -> ConfigEntry:
        # `datasets` cannot load an empty split.
        splits = {split: self._write_split(split) for split in SPLITS if self.config.splits.get(split)}
        task = self.config.task
        return ConfigEntry(
            task=task.name,
            columns={column.name: column.role for column in task.columns},
            statistics=self.tally.statistics(),
            splits=splits,
            features=self.config.features.settings if self.config.features else None,
            declaration=task,
        )

    def _write_split(self, split: SplitName) -> SplitEntry:
        digest = hashlib.sha256()
        groups = set()

        def recorded() -> Iterator[Row]:
            for row in self.config.splits[split]:
                self.tally.add(row)
                groups.add(row["group"])
                digest.update(self._row_hash(row).encode())
                self.row_lines.write(row_line(self._entry(row, split)) + "\n")
                yield row

        shape = self.config.features.settings["shape"] if self.config.features else []
        schema = arrow_schema(self.config.task.columns, shape)
        shards = write_shards(recorded(), schema, self.staging, self.config.name, split)
        rows = sum(shard.rows for shard in shards)
        return SplitEntry(rows=rows, groups=len(groups), hash=digest.hexdigest()[:16], shards=shards)

    def _row_hash(self, row: Row) -> str:
        if self.config.features:  # their last bits depend on the processor, so their source stands for them
            return value_hash(row | {"features": self._video_hash(row)})
        return value_hash(row)

    def _video_hash(self, row: Row) -> str:
        if self.config.features:
            return self.config.features.hashes[row["id"]][:16]
        return value_hash([row[column] for column in self.config.task.video_columns])

    def _entry(self, row: Row, split: SplitName) -> RowEntry:
        other = {name: value for name, value in row.items() if name not in _NOT_OTHER}
        rest = {name: value for name, value in other.items() if name not in CONTEXT_KNOWLEDGE}
        return RowEntry(
            config=self.config.name,
            split=split,
            id=row["id"],
            caption=caption_hash(captions_of(row)),
            contexts=value_hash(row["contexts"]),
            video=self._video_hash(row),
            other=value_hash(other),
            facts={} if self.config.features else self.builder.facts(row),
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
