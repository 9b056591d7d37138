"""Raw folder to a custom dataset."""

import logging
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from ...benchmark.dataset.manifest import Dropped, Manifest, Row
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath
from ...benchmark.output.display import counted
from ...benchmark.tasks.base import SPLITS, SplitName, Task
from ...benchmark.text.languages import is_english
from ..base import Build, Builder, Config
from ..pipeline import BuildOptions, run_pipeline
from ..writer.summary import warn_of_drops, warn_of_empty_splits
from .clips import Clip, read_clips
from .sources import first_copies, read_context_files, unusable_videos
from .splits import Shares, assign_groups, find_origins, has_own_splits, split_by_hash
from .table import Table, read_table
from .task import complete_task, declared_task, own_column_types

log = logging.getLogger(__name__)

# The dataset's names for the table's fields.
_RENAMED = {"video": "video_path", "start": "video_start", "end": "video_end"}
_RULES_VERSION = 2  # version 1 read cells literally, and grouped clips only by their file or the exact spelling


@dataclass(frozen=True)
class Details:
    rules_version: int = 1


@dataclass(frozen=True)
class CustomOptions:
    task: Task | StrPath | None = None
    validation_share: float = 0.1
    test_share: float = 0.1


def build_custom(
    raw: StrPath,
    out: StrPath,
    *,
    task: Task | StrPath | None = None,
    validation_share: float = 0.1,
    test_share: float = 0.1,
    **options: Unpack[BuildOptions],
) -> Path:
    """Build the dataset folder `out` from the table or the subtitle tracks in the folder `raw`, and return its path.

    `task` is a Task, `module:name` or a TOML file; by default it is the raw folder's task.toml, if there is one.
    The shares apply if the table has no splits.
    """
    return run_pipeline(BUILDER, raw, out, CustomOptions(task, validation_share, test_share), **options)


def _read(build: Build, choices: CustomOptions) -> list[Config]:
    shares = build.options = Shares(float(choices.validation_share), float(choices.test_share))
    return [_config(build, declared_task(choices.task, build.raw), shares)]


def _replay(build: Build, manifest: Manifest) -> list[Config]:
    """The manifest's clips, under its declaration and with its splits."""
    task = declared_task(manifest.task(manifest.default_config), build.raw)
    return [_config(build, task, _read_shares(manifest), manifest)]


def _read_shares(manifest: Manifest) -> Shares:
    return manifest.as_shape(manifest.options, Shares, "options")


def _listed_splits(manifest: Manifest) -> dict[str, SplitName | None]:
    """By id. The clips that leaked helped to form the groups, so they are read, and left out again."""
    leaking = (each.item for each in manifest.dropped if each.reason == "leak")
    return {**dict.fromkeys(leaking), **{row.id: row.split for row in manifest.rows}}


def _config(build: Build, task: Task, shares: Shares, replayed: Manifest | None = None) -> Config:
    listed = _listed_splits(replayed) if replayed else None
    build.details = replayed.as_shape(replayed.details, Details, "details") if replayed else Details(_RULES_VERSION)
    has_first_rules = build.details == Details(1)
    own_columns = own_column_types(task)
    table = read_table(build.raw, own_columns)
    found = read_clips(table, build.raw, own_columns, literally=has_first_rules)
    log.info("%s", _what_was_read(table, found.clips, found.extra_columns))
    is_split = has_own_splits(found.clips, table.path)

    clips = _usable_clips(found.clips, build, listed, config=task.name)
    context_files = read_context_files(clips, build.raw, table.path)
    for path in (*table.files, *(build.raw / name for name in context_files)):
        build.record(path)
    first_copy = first_copies({clip.values["video"] for clip in clips if "video" in clip.values}, build.raw)
    origins = find_origins(clips, first_copy)
    build.origin = lambda row: origins[row["id"]]
    build.origin_kind = "group or video"
    groups = assign_groups(clips, first_copy, by_file_only=has_first_rules)

    values = {clip.id: _values(clip, groups[clip.id], context_files) for clip in clips}
    filled = {name for each in values.values() for name in each}
    in_english = is_english([caption for clip in clips for caption in clip.captions])
    task = complete_task(task, filled, [] if replayed else found.extra_columns, is_english=in_english)
    splits: dict[SplitName, list[Row]] = {split: [] for split in SPLITS}
    for clip in clips:
        split = (listed or {}).get(clip.id) or clip.values.get("split") or split_by_hash(origins[clip.id], shares)
        splits[split].append(_row(values[clip.id], task))
    if not is_split:
        warn_of_empty_splits(task.name, [split for split, rows in splits.items() if rows], "groups")
    return Config(task, splits)


def _what_was_read(table: Table, clips: Sequence[Clip], extra_columns: Sequence[str]) -> str:
    captions = counted(sum(len(clip.captions) for clip in clips), "caption")
    columns = ", ".join(name for names in table.columns.values() for name in names)
    read = f"Read {captions} of {counted(len(clips), 'clip')} from {table.path}, with the columns {columns}."
    return f"{read} Its other columns are kept beside them: {', '.join(extra_columns)}." if extra_columns else read


def _usable_clips(clips: Sequence[Clip], build: Build, listed: Collection[str] | None, *, config: str) -> list[Clip]:
    reasons = {}
    for clip in clips:
        if listed is not None and clip.id not in listed:
            reasons[clip.id] = ("not listed", "The manifest that this build follows does not have it.")
        elif not clip.captions:
            reasons[clip.id] = ("no caption", f"The table gives it no caption in {clip.where}.")
        elif clip.values.get("end", math.inf) < clip.values.get("start", 0):
            reasons[clip.id] = ("ends before it starts", f"Its end is before its start in {clip.where}.")
    if any("video" in clip.values for clip in clips):
        errors = unusable_videos([clip for clip in clips if clip.id not in reasons], build.raw)
        reasons |= {clip_id: (error.reason, error.detail) for clip_id, error in errors.items()}
    build.dropped += [Dropped(clip.id, config, 1, *reasons[clip.id]) for clip in clips if clip.id in reasons]
    if len(reasons) == len(clips):
        why = f"{build.dropped[0].item}: {build.dropped[0].detail}" if clips else "The table's rows are empty."
        raise InputError(f"No clip could be used, so nothing was built. {why}")
    warn_of_drops(build.dropped)
    return [clip for clip in clips if clip.id not in reasons]


def _values(clip: Clip, group: str, context_files: Mapping[str, str]) -> Row:
    """By the dataset's column, without the blank ones."""
    values = {_RENAMED.get(name, name): value for name, value in clip.values.items()}
    from_files = [context_files[name] for name in values.get("context_files", []) if context_files[name]]
    if contexts := [*values.get("contexts", []), *from_files]:
        values["contexts"] = contexts
    return values | {"id": clip.id, "caption": clip.captions[0], "captions": clip.captions, "group": group}


def _row(values: Row, task: Task) -> Row:
    row = {}
    for column in task.columns:
        blank: list[object] | None = [] if column.type in ("strings", "int32s") else None
        row[column.name] = values.get(column.name, blank)
    return row


BUILDER = Builder(
    name="custom",
    read=_read,
    options=CustomOptions,
    may_quote_references=False,
    replay=_replay,
    parts=_read_shares,
    preparation="Get the table of captions and the files that it names from the authors, and put them in `RAW`.",
)
