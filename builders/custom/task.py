"""The task of a custom dataset: what the user declares, completed by what the table has."""

import tomllib
from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from ...benchmark.errors import InputError, first_few
from ...benchmark.files import MEGABYTE, StrPath, read_text
from ...benchmark.formats.tables import column_name
from ...benchmark.plugins import import_object, is_import_name
from ...benchmark.stored import as_shape
from ...benchmark.tasks import custom
from ...benchmark.tasks.base import Column, ColumnType, Task
from ...benchmark.tasks.columns import FEATURES, KNOWLEDGE_COLUMNS
from ...benchmark.tasks.registry import TASKS

TASK_FILE = "task.toml"

_BUILT_COLUMNS = {column.name for column in (*custom.ALL_COLUMNS, FEATURES, *KNOWLEDGE_COLUMNS)}
_TABLE_FIELDS = ("split", "video", "start", "end", "context_files")
_TABLE_TYPES = ("string", "strings", "int32", "int32s", "float64")


def declared_task(given: Task | StrPath | None, raw: Path) -> Task:
    """From an object, `module:name`, a TOML file, or else the raw folder's task.toml if it has one."""
    if given is None:
        given = raw / TASK_FILE if (raw / TASK_FILE).exists() else custom.CUSTOM
    task: object = given
    if isinstance(given, str) and is_import_name(given):
        task = import_object(given, "task")
    elif not isinstance(given, Task):
        task = _read_task(Path(given))
    if not isinstance(task, Task):
        raise InputError(f"{given} is a {type(task).__name__}. Give a ctxcap.Task.")
    if task.name in TASKS:
        raise InputError(f"{task.name} is a built-in task, with which yours would be confused. Give it another name.")
    for column in _own_columns(task):
        _check_column(column, task)
    return task


def own_column_types(task: Task) -> dict[str, ColumnType]:
    """The columns that the task adds to the usual ones, and which the table must have."""
    return {column.name: column.type for column in _own_columns(task)}


def complete_task(task: Task, filled: Collection[str], extra_columns: Sequence[str], *, is_english: bool) -> Task:
    """`filled` are the columns in which some row has a value. The table's undeclared columns become metadata."""
    optional = [column for column in custom.OPTIONAL_COLUMNS if column.name in filled]
    own = _own_columns(task)
    declared = {column.name for column in own}
    metadata = [Column(name, "string", "metadata", "From the table") for name in extra_columns if name not in declared]
    has_contexts = "contexts" in filled
    metrics = task.metrics
    if metrics is custom.CUSTOM.metrics:  # the default itself, so the user has not chosen
        has_names = "names" in filled or "cast" in {*extra_columns, *declared}
        metrics = custom.usual_metrics(has_contexts=has_contexts, has_names=has_names, is_english=is_english)
    return replace(
        task,
        columns=(*custom.COLUMNS, *optional, *own, *metadata),
        video_columns=("id", *(column.name for column in optional if column in custom.PLACE_COLUMNS)),
        metrics=tuple(metrics),
        has_contexts=has_contexts,
    )


def _own_columns(task: Task) -> list[Column]:
    return [column for column in task.columns if column.name not in _BUILT_COLUMNS]


def _check_column(column: Column, task: Task) -> None:
    about = f"The task {task.name} declares the column {column.name!r:.60}"
    if column.name in _TABLE_FIELDS:
        raise InputError(f"{about}, which every custom dataset reads already. Leave it out of the declaration.")
    if column.name != column_name(column.name):
        raise InputError(f"{about}. Spell it {column_name(column.name)!r:.60}; the table may keep its own spelling.")
    if column.type not in _TABLE_TYPES:
        raise InputError(f"{about} as {column.type}, which no cell can hold. Choose from: {', '.join(_TABLE_TYPES)}.")


def _read_task(path: Path) -> Task:
    advice = "See the manual's page on your own clips for the fields of a task."
    try:
        stated: dict[str, Any] = tomllib.loads(read_text(path, MEGABYTE))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not TOML: {error}. Mend that line.") from error
    known = [each.name for each in fields(Task)]
    if unknown := [name for name in stated if name not in known]:
        raise InputError(f"{path}: a task has no {first_few(unknown)}. Choose from: {', '.join(known)}.")
    task = as_shape({"name": custom.CUSTOM.name} | stated, Task, path, advice)
    return replace(custom.CUSTOM, **{name: getattr(task, name) for name in stated})
