"""A build's working folder: it keeps two builds apart, and finished steps for a build that is resumed."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import __version__
from ..benchmark.dataset.manifest import MANIFEST, read_manifest
from ..benchmark.errors import InputError
from ..benchmark.files import replacing, value_hash
from ..benchmark.locking import claim_folder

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
    if (out / MANIFEST).exists():
        read_manifest(out)  # another program's file of that name is no leave to write here
    is_new = not out.exists()
    with claim_folder(out, lock_folder=_WORK, own_files=(MANIFEST,), job="build") as folder:
        try:
            yield Workspace(out, folder)
        except InputError:
            if is_new and {*out.iterdir(), *folder.iterdir()} <= {folder, folder / "lock"}:  # no work to resume
                shutil.rmtree(out, ignore_errors=True)
            raise
        shutil.rmtree(folder, ignore_errors=True)  # Windows keeps the lock file, which is open


def _is_whole(path: Path) -> bool:
    """False also for a file that a power cut left empty."""
    try:
        read_step(path)
    except (FileNotFoundError, ValueError):
        return False
    return True
