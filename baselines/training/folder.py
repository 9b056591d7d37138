"""Whether a run may be trained into a folder, and whether it goes on from what is there."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ...benchmark.errors import InputError
from ...benchmark.locking import claim_folder
from ...benchmark.outputs import check_writable
from ..runs.description import CHECKPOINT, CONFIG, FORMAT, Description, read_config
from .checkpoint import check_tensors, read_header

_LOCK = ".ctxcap-run"
_CURVES = ("history.jsonl", "curves.svg")  # these can come before the first checkpoint
# By a run's format version, the settings whose defaults have changed since. It keeps its own, so its command resumes.
_REVISED_SETTINGS = {
    1: (
        "standardise",
        "entity_hints",
        "entity_type_hints",
        "articles",
        "min_count",
        "max_samples",
        "repetition_penalty",
    ),
    2: ("entity_hints",),
}


@contextmanager
def claimed(folder: Path, inputs: Sequence[Path], *, overwrite: bool) -> Iterator[None]:
    check_writable(folder)
    for path in inputs:
        if path.exists() and path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{folder} holds the input {path}, which this command never replaces. Write elsewhere.")
    is_run = _listed_files(folder) is not None or (folder / CHECKPOINT).exists()
    others = [path for path in folder.glob("[!.]*") if not ((folder / _LOCK).exists() and path.name in _CURVES)]
    if others and not is_run and not overwrite:
        raise InputError(
            f"{folder} holds other files, which a run might replace. Give a new or empty folder, or pass --overwrite."
        )
    (folder / _LOCK).mkdir(parents=True, exist_ok=True)
    with claim_folder(folder, lock_folder=_LOCK, own_files=(), job="run"):
        for unfinished in folder.glob(".*.partial"):  # left by a kill
            if unfinished.is_file():
                unfinished.unlink()
        yield


def plan_for(folder: Path, wanted: Description, typed: Sequence[str], *, overwrite: bool) -> tuple[Description, bool]:
    """The description to go on with, and whether that run is finished. `typed` are the names of the user's settings.

    With `overwrite`, another run's checkpoint is deleted. Its finished model stays until the new one is there.
    """
    if (folder / CONFIG).exists():
        try:
            return _matched(folder, read_config(folder), wanted, typed), True
        except InputError:
            if not overwrite:
                raise
    if (folder / CHECKPOINT).exists():
        try:
            stored, _ = read_header(folder / CHECKPOINT)
            check_tensors(folder / CHECKPOINT)
            return _matched(folder, stored, wanted, typed), False
        except InputError:
            if not overwrite:
                raise
        (folder / CHECKPOINT).unlink()
    return wanted, False


def remove_earlier_run(folder: Path) -> None:
    """Its config goes first, so that a kill leaves no folder that passes for a whole run."""
    files = _listed_files(folder)
    if files is not None:
        (folder / CONFIG).unlink()
        # Version 1 lists no files. KaVD would read this one if it were left.
        for path in (*files, folder / "entity-words.json"):
            path.unlink(missing_ok=True)


def _listed_files(folder: Path) -> list[Path] | None:
    """Those within the folder that its config names, or None if that is not a run's."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        config = json.loads((folder / CONFIG).read_bytes())
        if config["format"] == FORMAT:
            paths = (folder / name for name in config.get("files", ()))
            return [path for path in paths if path.is_file() and path.resolve().is_relative_to(folder.resolve())]
    return None


def _matched(folder: Path, stored: Description, wanted: Description, typed: Sequence[str]) -> Description:
    revised = _REVISED_SETTINGS.get(stored.format_version, ())
    kept = {name: getattr(stored.settings, name) for name in revised if name not in typed}
    wanted = replace(wanted, settings=replace(wanted.settings, **kept))
    theirs = _flattened(stored)
    for name, value in _flattened(wanted).items():
        if theirs[name] != value:
            raise InputError(
                f"{folder} holds a run whose {name} is {theirs[name]!s:.100}, not {value!s:.100}. "
                "Repeat its command, give another folder, or pass --overwrite to replace it."
            )
    return wanted


def _flattened(description: Description) -> dict[str, object]:
    values = description.as_json()
    settings = values.pop("settings")
    stages_run = values.pop("stages")  # the setting of that name lists those that were asked for
    return {**values, **settings, "list of stages": stages_run}
