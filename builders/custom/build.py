"""Raw folder to a custom dataset."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from ...benchmark.dataset.manifest import Dropped, Manifest, Row
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath, file_hash
from ...benchmark.knowledge.schema import Extractor
from ...benchmark.output.display import counted
from ...benchmark.tasks.base import SPLITS, Task
from ..additions import Additions, chosen_extractor
from ..features.options import Engine, Precision, feature_options
from ..finishing import finish_build
from ..knowledge import add_knowledge
from ..writer.base import InMemoryBuilder, Report, read_notice
from ..writer.summary import warn_of_drops, warn_of_empty_splits
from ..writer.workspace import workspace
from .clips import Clip, read_clips
from .findings import find_leaks
from .manifest_parts import BUILDER, Shares, read_shares
from .sources import first_copies, read_context_files, unusable_videos
from .splits import assign_groups, has_own_splits, split_by_hash
from .table import Table, read_table
from .task import complete_task, declared_task, own_column_types

log = logging.getLogger(__name__)

# The dataset's names for the table's fields.
_RENAMED = {"video": "video_path", "start": "video_start", "end": "video_end"}


def build_custom(
    raw: StrPath,
    out: StrPath,
    *,
    task: Task | StrPath | None = None,
    validation_share: float = 0.1,
    test_share: float = 0.1,
    knowledge: Extractor | str | None = None,
    features: str | Sequence[str] | None = None,
    feature_store: StrPath | None = None,
    fps: float = 1,
    precision: Precision = "auto",
    weights: StrPath | None = None,
    engine: Engine = "local",
    ray_address: str | None = None,
) -> Path:
    """Build the dataset folder `out` from the table of ids and captions in the folder `raw`, and return its path.

    `task` is a Task, `module:name` or a TOML file; by default it is the raw folder's task.toml, if there is one.
    The shares apply if the table has no splits. `knowledge` is the extractor of entities and events, or None.
    For features, see `build_lsmdc_context`.
    """
    shares = Shares(float(validation_share), float(test_share))
    feature_sets = feature_options(
        features, fps=fps, precision=precision, weights=weights, engine=engine, ray_address=ray_address
    )
    additions = Additions(feature_sets, feature_store=feature_store, extractor=chosen_extractor(knowledge))
    _build(Path(raw), Path(out), additions, task=declared_task(task, Path(raw)), shares=shares)
    return Path(out)


def replay_custom(manifest: Manifest, raw: Path, out: Path, additions: Additions) -> None:
    """The manifest's clips, under its declaration and with its splits."""
    config = manifest.default_config
    task = declared_task(manifest.task(config), raw)
    listed = {row.id for row in manifest.rows_of(config)}
    _build(raw, out, additions, task=task, shares=read_shares(manifest), listed=listed)


def _build(
    raw: Path, out: Path, additions: Additions, *, task: Task, shares: Shares, listed: Collection[str] | None = None
) -> None:
    own_columns = own_column_types(task)
    table = read_table(raw, own_columns)
    found = read_clips(table, raw, own_columns)
    log.info("%s", _what_was_read(table, found.clips, found.extra_columns))
    is_split = has_own_splits(found.clips, table.path)

    report = Report(BUILDER, additions.options | asdict(shares), notice=read_notice(raw))
    clips = _usable_clips(found.clips, raw, listed, config=task.name, report=report)
    context_files = read_context_files(clips, raw, table.path)
    report.inputs = {name: file_hash(raw / name) for name in (table.path.name, *context_files)}
    first_copy = first_copies({clip.values["video"] for clip in clips if "video" in clip.values}, raw)
    groups = assign_groups(clips, first_copy)

    values = {clip.id: _values(clip, groups[clip.id], context_files) for clip in clips}
    task = complete_task(task, {name for each in values.values() for name in each}, found.extra_columns)
    splits: dict[str, list[Row]] = {split: [] for split in SPLITS}
    for clip in clips:
        split = clip.values["split"] if is_split else split_by_hash(groups[clip.id], shares)
        splits[split].append(_row(values[clip.id], task))
    if not is_split:
        warn_of_empty_splits(task.name, [split for split, rows in splits.items() if rows], "groups")

    findings = find_leaks(splits, first_copy)
    findings.warn()
    report.details = asdict(findings)
    report.card_sections["Leaks"] = findings.card_section()
    with workspace(out) as work:
        task = add_knowledge(task, splits, additions, report)
        finish_build([InMemoryBuilder(task, splits, work.folder)], raw, additions, report=report, work=work)


def _what_was_read(table: Table, clips: Sequence[Clip], extra_columns: Sequence[str]) -> str:
    captions = counted(sum(len(clip.captions) for clip in clips), "caption")
    columns = ", ".join(name for names in table.columns.values() for name in names)
    read = f"Read {captions} of {counted(len(clips), 'clip')} from {table.path}, with the columns {columns}."
    return f"{read} Its other columns are kept beside them: {', '.join(extra_columns)}." if extra_columns else read


def _usable_clips(
    clips: Sequence[Clip], raw: Path, listed: Collection[str] | None, *, config: str, report: Report
) -> list[Clip]:
    reasons = {}
    for clip in clips:
        if listed is not None and clip.id not in listed:
            reasons[clip.id] = ("not listed", "The manifest that this build follows does not have it.")
        elif not clip.captions:
            reasons[clip.id] = ("no caption", f"The table gives it no caption in {clip.where}.")
    if any("video" in clip.values for clip in clips):
        errors = unusable_videos([clip for clip in clips if clip.id not in reasons], raw)
        reasons |= {clip_id: (error.reason, error.detail) for clip_id, error in errors.items()}
    report.dropped += [Dropped(clip.id, config, 1, *reasons[clip.id]) for clip in clips if clip.id in reasons]
    if len(reasons) == len(clips):
        why = f"{report.dropped[0].item}: {report.dropped[0].detail}" if clips else "The table's rows are empty."
        raise InputError(f"No clip could be used, so nothing was built. {why}")
    warn_of_drops(report.dropped)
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
