"""A build's working folder: it keeps two builds apart, and finished steps for a build that is resumed."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ... import __version__
from ...benchmark.dataset.folder import MANIFEST, read_manifest
from ...benchmark.errors import InputError
from ...benchmark.files import replacing, value_hash

_WORK = ".unfinished-build"


@dataclass(frozen=True)
class Workspace:
    out: Path
    folder: Path

    def step(self, key: object, compute: Callable[[], object]) -> Path:
        """The JSON file with a step's result. `key` must hold all that the result depends on."""
        path = self.folder / f"{value_hash([__version__, key])}.json"
        if not _is_whole(path):
            with replacing(path) as partial:
                partial.write_text(json.dumps(compute()), encoding="utf-8")
        return path


def read_step(path: Path) -> Any:
    return json.loads(path.read_bytes())


@contextmanager
def workspace(out: Path) -> Iterator[Workspace]:
    """Claim `out` for a build. The working folder stays if the build is interrupted, and goes when it is done."""
    folder = out / _WORK
    if out.is_file():
        raise InputError(f"{out} is a file. Give a new or empty folder for the dataset.")
    if (out / MANIFEST).exists():
        read_manifest(out)
    elif out.exists() and not folder.exists() and any(not path.name.startswith(".") for path in out.iterdir()):
        raise InputError(f"{out} holds other files, which a build might replace. Give a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another build is writing to {out}. Wait for it, or give another folder.") from error
    try:
        yield Workspace(out, folder)
        shutil.rmtree(folder, ignore_errors=True)  # Windows keeps the lock file, which is open
    finally:
        lock.release()


def _is_whole(path: Path) -> bool:
    """False also for a file that a power cut left empty."""
    try:
        read_step(path)
    except (FileNotFoundError, ValueError):
        return False
    return True
