"""Keeping two commands from writing to one folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from .errors import InputError


@contextmanager
def claim_folder(folder: Path, *, lock_folder: str, own_files: tuple[str, ...] | None, job: str) -> Iterator[Path]:
    """Lock `folder` for a job such as "build", and yield the path of its hidden `lock_folder`.

    The folder must be new or empty, unless one of `own_files` shows that such a job has written there before.
    With None, the caller has decided that.
    """
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give a new or empty folder.")
    is_ours = own_files is None or any((folder / name).exists() for name in (lock_folder, *own_files))
    if not is_ours and any(folder.glob("[!.]*")):
        raise InputError(f"{folder} holds other files, which a {job} might replace. Give a new or empty folder.")
    (folder / lock_folder).mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / lock_folder / "lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another {job} is writing to {folder}. Wait for it, or give another folder.") from error
    with lock:
        yield folder / lock_folder
