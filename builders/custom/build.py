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
from .splits import assign_groups, find_origins, split_by_hash
from .table import Table, read_table
from .task import complete_task, declared_task, own_column_types

log = logging.getLogger(__name__)

# The dataset's names for the table's fields.
_RENAMED = {"video": "video_path", "start": "video_start", "end": "video_end"}
_RULES_VERSION = 2  # version 1 read cells literally, and grouped clips only by their file or the exact spelling


@dataclass(frozen=True)
class CustomOptions:
    task: Task | StrPath | None = None
    validation_share: float = 0.1  # of the groups, for a table without splits
    test_share: float = 0.1

    def __post_init__(self) -> None:
        shares = (self.validation_share, self.test_share)
        if not (min(shares) >= 0 and sum(shares) <= 1):
            raise InputError("The shares of validation and test must add up to between 0 and 1. Give them like 0.1.")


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
    return run_pipeline(
        BUILDER, raw, out, task=task, validation_share=validation_share, test_share=test_share, **options
    )


def _read(build: Build, choices: CustomOptions, replayed: Manifest | None = None) -> list[Config]:
    shares = {"validation_share": float(choices.validation_share), "test_share": float(choices.test_share)}
    rules = replayed.as_shape(replayed.details.get("rules_version", 1), int, "details") if replayed else _RULES_VERSION
    build.options = build.options or shares
    build.details = {"rules_version": rules}
    task = declared_task(choices.task, build.raw)
    targets = [column.name for column in task.columns if column.role == "target"]
    table = read_table(build.raw, own_column_types(task), targets, literally=rules == 1)
    clips, extra_columns = read_clips(table)
    log.info("%s", _what_was_read(table, clips, extra_columns))
    unsplit = [clip for clip in clips if "split" not in clip.values]
    if 0 < len(unsplit) < len(clips):
        raise InputError(
            f"{table.path}, {unsplit[0].where}: the id {unsplit[0].id!r:.60} has no split, although others have. "
            "Give every clip a split, or take the column out."
        )

    listed = _listed_splits(replayed) if replayed else {}
    clips = _usable_clips(clips, build, listed, config=task.name)
    context_files = read_context_files(clips, build.raw, table.path)
    build.record(*table.files, *(build.raw / name for name in context_files))
    first_copy = first_copies({clip.values["video"] for clip in clips if "video" in clip.values}, build.raw)
    origins = find_origins(clips, first_copy)
    build.origin = lambda row: origins[row["id"]]
    build.origin_kind = "group or video"
    groups = assign_groups(clips, first_copy, by_file_only=rules == 1)

    values = {clip.id: _values(clip, groups[clip.id], context_files) for clip in clips}
    filled = {name for each in values.values() for name in each}
    in_english = is_english([caption for clip in clips for caption in clip.captions])
    task = complete_task(task, filled, [] if replayed else extra_columns, is_english=in_english)
    splits: dict[SplitName, list[Row]] = {split: [] for split in SPLITS}
    for clip in clips:
        split = listed.get(clip.id) or clip.values.get("split") or split_by_hash(origins[clip.id], **shares)
        splits[split].append(_row(values[clip.id], task))
    if unsplit:
        warn_of_empty_splits(task.name, splits, "groups")
    if unsplit and not replayed and choices.test_share and not splits["test"]:
        log.warning("To test on every clip, pass --test-share 1 --validation-share 0.")
    return [Config(task, splits)]


def _listed_choices(manifest: Manifest) -> CustomOptions:
    shares = (manifest.as_shape(manifest.options.get(name), float, name) for name in ("validation_share", "test_share"))
    return CustomOptions(manifest.task(manifest.default_config), *shares)


def _listed_splits(manifest: Manifest) -> dict[str, SplitName | None]:
    """By id. The clips that leaked helped to form the groups, so they are read, and left out again."""
    leaking = (each.item for each in manifest.dropped if each.reason == "leak")
    return {**dict.fromkeys(leaking), **{row.id: row.split for row in manifest.rows}}


def _what_was_read(table: Table, clips: Sequence[Clip], extra_columns: Sequence[str]) -> str:
    captions = counted(sum(len(clip.captions) for clip in clips), "caption")
    used = [name for names in table.columns.values() for name in names]
    others = [name for name in extra_columns if name not in used]
    read = f"Read {captions} of {counted(len(clips), 'clip')} from {table.path}, with the columns {', '.join(used)}."
    return f"{read} Its other columns are kept beside them: {', '.join(others)}." if others else read


def _usable_clips(clips: Sequence[Clip], build: Build, listed: Collection[str], *, config: str) -> list[Clip]:
    reasons = {}
    for clip in clips:
        if listed and clip.id not in listed:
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
    replay=lambda build, manifest: _read(build, _listed_choices(manifest), manifest),
    parts=_listed_choices,
    preparation="Get the table of captions and the files that it names from the authors, and put them in `RAW`.",
)
