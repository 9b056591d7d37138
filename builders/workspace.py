"""A build's working folder: it keeps two builds apart, and finished steps for a build that is resumed."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import __version__
from ..benchmark.dataset.folder import CARD
from ..benchmark.dataset.manifest import MANIFEST, read_manifest
from ..benchmark.errors import InputError
from ..benchmark.files import file_hash, value_hash, write_text
from ..benchmark.locking import claim_folder

STAGING = "staging"  # within the working folder
_WORK = ".unfinished-build"


@dataclass(frozen=True)
class Workspace:
    out: Path
    folder: Path

    def step(self, key: object, compute: Callable[[], object]) -> Callable[[], Any]:
        """Do a step unless it is done, and return what reads its result. `key` must hold all that it depends on."""
        path = self.folder / f"{value_hash([__version__, key])}.json"
        if "result" not in read_cache(path):
            write_cache(path, 1, {"result": compute()})
        return lambda: read_cache(path)["result"]


@contextmanager
def workspace(out: Path, dataset: str, raw: Path, *, overwrite: bool = False) -> Iterator[Workspace]:
    """Claim `out` for a build. The working folder stays if the build is interrupted, and goes when it is done."""
    if raw.resolve().is_relative_to(out.resolve()):
        raise InputError(f"{out} holds the sources, which a build never replaces. Give another folder.")
    if not overwrite and (objection := _objection(out, dataset)):
        raise InputError(f"{out} {objection}. Give another folder, or pass --overwrite to replace that.")
    is_new = not out.exists()
    with claim_folder(out, lock_folder=_WORK, own_files=None, job="build") as folder:
        try:
            yield Workspace(out, folder)
        except InputError:
            if is_new and {*out.iterdir(), *folder.iterdir()} <= {folder, folder / "lock"}:  # no work to resume
                shutil.rmtree(out, ignore_errors=True)
            raise
        shutil.rmtree(folder, ignore_errors=True)  # Windows keeps the lock file, which is open


def _objection(out: Path, dataset: str) -> str | None:
    """Why the folder's card and manifest are not those that the same command wrote before."""
    if (out / _WORK / STAGING / MANIFEST).exists():  # a build that was allowed here was killed as it replaced them
        return None
    if not (out / MANIFEST).exists():
        is_foreign = (out / CARD).exists() or (any(out.glob("[!.]*")) and not (out / _WORK).exists())
        return "holds other files" if is_foreign else None
    try:
        earlier = read_manifest(out)
    except InputError:
        return f"holds a {MANIFEST} that this ctxcap cannot read"
    if earlier.dataset != dataset or earlier.without_text or earlier.hidden_splits:
        return f"holds a dataset that `ctxcap build {dataset}` did not write"
    is_edited = earlier.card_sha256 and (out / CARD).is_file() and file_hash(out / CARD) != earlier.card_sha256
    return f"has a {CARD} that has been edited" if is_edited else None


def read_cache(path: Path) -> dict[str, Any]:
    """A JSON object that can be made again. Empty if there is no such file, or it cannot be read."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def write_cache(path: Path, format_version: int, content: dict[str, Any]) -> None:
    write_text(path, json.dumps({"format_version": format_version} | content) + "\n")
