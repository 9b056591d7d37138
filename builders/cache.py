"""Datasets that are built into the cache: once, by one process, and again when anything they depend on changes."""

import logging
import os
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from .. import __version__
from ..benchmark.errors import InputError
from ..benchmark.files import cache_folder, file_hash, value_hash, walk
from ..benchmark.integrity import has_hash
from ..benchmark.plugins import import_object, is_import_name
from .base import Builder
from .download.pinned import fetch_pinned
from .pipeline import run_pipeline
from .registry import find_builder
from .workspace import read_cache, write_cache

log = logging.getLogger(__name__)


def cached_dataset(name: str, raw: Path | None = None, **options: Any) -> Path:
    """The folder of a dataset that is built from `raw` or, without that, from its published files."""
    builder = find_builder(name)
    if raw is None and not builder.files:
        raise InputError(f"{name} is built from your own copy of its sources. Give their folder as data_dir.")
    if raw is not None and not raw.is_dir():
        raise InputError(f"{raw} is not a folder. Give the one that `ctxcap build {name}` would take as RAW.")
    # There is one folder for each request, so that changed sources replace their old rows.
    request = value_hash([__version__, raw and str(raw.resolve()), {key: _name(options[key]) for key in options}])
    home = cache_folder() / "datasets" / name
    out = home / request / name
    stamp = out.with_name("stamp.json")
    states = {key: _state(value) for key, value in options.items() if key != "feature_store"}
    sources = value_hash([_code_hash(), _state(raw), states])
    if _is_current(stamp, sources, out):
        return out

    stamp.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(stamp.with_name("lock")):
        if _is_current(stamp, sources, out):  # another process built it while this one waited
            return out
        stamp.unlink(missing_ok=True)
        log.info("Building %s in %s.", name, out)
        # For a dataset with published files, a user's folder need hold the videos alone.
        has_text = raw is not None and (not builder.files or any((raw / file.name).exists() for file in builder.files))
        text = raw if raw and has_text else _published_files(builder, home / "raw")
        options["feature_store"] = options.get("feature_store") or cache_folder() / "features"
        options["overwrite"] = True  # the folder is the cache's own
        run_pipeline(builder, text, out, None, raw, **options)
        files = {path.relative_to(out).as_posix(): file_hash(path) for path in walk(out)}
        write_cache(stamp, 1, {"sources": sources, "files": files})
    return out


def _is_current(stamp: Path, sources: str, out: Path) -> bool:
    stated = read_cache(stamp)
    files = {out / name: sha for name, sha in stated.get("files", {}).items()}
    return stated.get("sources") == sources and all(path.is_file() and has_hash(path, files[path]) for path in files)


def _published_files(builder: Builder, folder: Path) -> Path:
    with FileLock(folder.with_suffix(".lock")):
        for file in builder.files:
            if (folder / file.name).is_file() and file_hash(folder / file.name) != file.sha256:
                (folder / file.name).unlink()
        fetch_pinned(builder.files, folder)
    return folder


def _name(option: object) -> str:
    """An option's value, spelled alike in every process. An extractor's version stands for it."""
    return repr(getattr(option, "version", option))


def _state(option: object) -> object:
    """What changes when the file, folder or object that an option names does."""
    if isinstance(option, str) and is_import_name(option):
        return _name(import_object(option, "object"))
    if not isinstance(option, str | os.PathLike) or not os.path.exists(option):  # noqa: PTH110 (Path's raises on long text)
        return None
    own = cache_folder().resolve()
    files = walk(Path(option).resolve(), skip=lambda path: path.is_dir() and path.resolve() == own)
    statuses = ((str(file), file.stat()) for file in files if file.is_file())
    # A copy can keep the time of modification, but not the time of the last change to the inode.
    return value_hash([[name, each.st_size, each.st_mtime_ns, each.st_ctime_ns] for name, each in statuses])


@cache
def _code_hash() -> str:
    """An install from a git URL changes the rules without changing the version."""
    packages = (Path(__file__).parent, Path(__file__).parents[1] / "benchmark")
    return value_hash([file_hash(path) for package in packages for path in sorted(package.rglob("*.py"))])
