"""The one writer of dataset folders: shards, manifest and card."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TextIO

from ... import __version__
from ...benchmark.dataset.folder import CARD, FORMAT, FORMAT_VERSION, MANIFEST, Row
from ...benchmark.files import value_hash
from ...benchmark.text.words import plain_words, sentence_spans
from .base import Report, TaskBuilder
from .card import render_card
from .shards import SHARD_PATTERN, write_shards
from .workspace import Workspace

_NOT_OTHER = ("caption", "contexts", "features", "video_path")  # the last only says where this machine has the file


@dataclass
class _Tally:
    """Counts over a config's rows, taken as they go by."""

    rows: int = 0
    sentences: int = 0
    caption_words: int = 0
    context_words: int = 0
    vocabulary: set[str] = field(default_factory=set)

    def add(self, row: Row) -> None:
        words = plain_words(row["caption"])
        self.rows += 1
        self.sentences += len(sentence_spans(row["caption"]))
        self.caption_words += len(words)
        self.context_words += sum(len(context.split()) for context in row["contexts"])
        self.vocabulary.update(words)

    def statistics(self) -> dict[str, float]:
        return {
            "rows": self.rows,
            "sentences": self.sentences,
            "vocabulary": len(self.vocabulary),
            "caption_words": round(self.caption_words / self.rows, 1),
            "context_words": round(self.context_words / self.rows, 1),
        }


def write_dataset(builders: Sequence[TaskBuilder], report: Report, work: Workspace) -> None:
    """Export the builders' rows. Until all is written, whatever dataset the folder held stays whole."""
    staging = work.folder / "staging"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    # The rows' hashes go through a file, so that memory does not grow with the dataset.
    with (staging / "rows").open("w+", encoding="utf-8", newline="\n") as row_hashes:
        configs = {builder.config.name: _write_config(builder, staging, row_hashes) for builder in builders}
        manifest = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "ctxcap_version": __version__,
            "dataset": report.dataset,
            "hash": value_hash({c: {s: v["hash"] for s, v in entry["splits"].items()} for c, entry in configs.items()}),
            "options": report.options,
            "inputs": dict(sorted(report.inputs.items())),
            "configs": configs,
            "details": report.details,
            "dropped": [asdict(dropped) for dropped in report.dropped],
        }
        row_hashes.seek(0)
        _write_manifest(staging / MANIFEST, manifest, row_hashes)
    (staging / CARD).write_text(
        render_card(manifest, [builder.task for builder in builders], report), encoding="utf-8", newline="\n"
    )
    _commit(staging, work.out)


def _write_config(builder: TaskBuilder, staging: Path, row_hashes: TextIO) -> dict[str, Any]:
    tally = _Tally()
    splits = {split: _write_split(builder, split, staging, tally, row_hashes) for split in builder.splits()}
    return {
        "task": builder.task.name,
        "columns": {column.name: column.role for column in builder.task.columns},
        **({"features": builder.feature_settings} if builder.feature_settings else {}),
        "statistics": tally.statistics(),
        "splits": splits,
    }


def _write_split(builder: TaskBuilder, split: str, staging: Path, tally: _Tally, row_hashes: TextIO) -> dict[str, Any]:
    config, digest, groups = builder.config.name, hashlib.sha256(), set()

    def recorded() -> Iterator[Row]:
        for row in builder.rows(split):
            tally.add(row)
            groups.add(row["group"])
            # The features' last bits depend on the processor, so their source stands for them.
            digest.update(
                value_hash(row | {"features": builder.video_hash(row)} if "features" in row else row).encode()
            )
            row_hashes.write(json.dumps({"config": config, "split": split, **_manifest_row(row, builder)}) + "\n")
            yield row

    shards = write_shards(recorded(), builder.info.features.arrow_schema, staging, config, split)
    return {
        "rows": sum(shard.rows for shard in shards),
        "groups": len(groups),
        "hash": digest.hexdigest()[:16],  # of the rows; the shards' bytes also depend on pyarrow's version
        "shards": [asdict(shard) for shard in shards],
    }


def _manifest_row(row: Row, builder: TaskBuilder) -> Row:
    return {
        "id": row["id"],
        "caption": value_hash(row["caption"]),
        "contexts": value_hash(row["contexts"]),
        "video": builder.video_hash(row),
        "other": value_hash({name: value for name, value in row.items() if name not in _NOT_OTHER}),
        **builder.replay_facts(row),
    }


def _write_manifest(path: Path, manifest: dict[str, Any], row_lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(json.dumps(manifest, indent=1).removesuffix("\n}") + ',\n "rows": [')
        for number, line in enumerate(row_lines):
            file.write(("," if number else "") + "\n  " + line.rstrip())
        file.write("\n ]\n}\n")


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
