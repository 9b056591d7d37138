"""The one rule for what a command may replace.

A command replaces its own earlier output, needs `overwrite` for anything else, and never replaces one of its inputs.
A file is a command's own if a hidden record beside it has that command's name and the file's present hash.

    page = output_file(out, "inspect", inputs=[split.folder], overwrite=overwrite)  # refuses before the slow work
    ...
    with page.writing() as path:
        write_text(path, text)
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError
from .files import MEGABYTE, StrPath, file_hash, walk
from .stored import as_shape, read_stored, stored_text

RECORD = ".ctxcap-output"  # a folder's record. That of `items.jsonl` is `.items.jsonl.ctxcap-output`

_FORMAT = "ctxcap-output"
_FORMAT_VERSION = 1
_RECORD_LIMIT = 100 * MEGABYTE
_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")


@dataclass(frozen=True)
class Earlier:
    """What is known of a file that is about to be replaced."""

    is_from_command: bool  # the same command once wrote a file of this name
    objection: str | None  # why it is not the command's own, to follow its name in a sentence


@dataclass(frozen=True)
class _Written:
    command: str
    sha256: list[str]  # two while the file is being replaced, so that a kill leaves it known


@dataclass(frozen=True)
class Output:
    """A file, or some files of a folder, that a command may write. `output_file` and `output_folder` make one."""

    path: Path
    command: str
    inputs: tuple[Path, ...]
    overwrite: bool
    is_folder: bool

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a path for the file, or an empty folder for the files. They move into place if the block ends well."""
        if not self.is_folder and is_stream(self.path):
            with streaming(self.path) as path:
                yield path
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(".partial", ".", self._folder) as temporary:
            staging = Path(temporary)
            yield staging if self.is_folder else staging / self.path.name
            names = [path.relative_to(staging).as_posix() for path in sorted(staging.rglob("*")) if path.is_file()]
            self.check(names)  # again, since the work took time
            self._move(staging, names)

    def check(self, names: Iterable[str]) -> None:
        record = self._read_record()
        for name in names:
            path = self._folder / name
            if self.is_folder and path.is_dir() and not path.is_symlink():
                raise InputError(f"{path} is a folder, where a file is to go. Give another folder than {self.path}.")
            check_replaceable(path, self._earlier(path, record.get(name)), self.inputs, overwrite=self.overwrite)

    @property
    def _folder(self) -> Path:
        return self.path if self.is_folder else self.path.parent

    @property
    def _record(self) -> Path:
        return self._folder / (RECORD if self.is_folder else f".{self.path.name}{RECORD}")

    def _earlier(self, path: Path, written: _Written | None) -> Earlier:
        if path.is_symlink():
            return Earlier(False, "is a link")
        if written is None or written.command != self.command:
            return Earlier(False, f"is not known to be from `ctxcap {self.command}`")
        is_unchanged = path.is_file() and file_hash(path) in written.sha256
        return Earlier(True, None if is_unchanged else f"has been edited since `ctxcap {self.command}` wrote it")

    def _move(self, staging: Path, names: list[str]) -> None:
        before = self._read_record()
        after = {name: _Written(self.command, [file_hash(staging / name)]) for name in names}
        either = {
            name: _Written(self.command, before[name].sha256 + after[name].sha256)
            for name in names
            if name in before and before[name].command == self.command
        }
        self._write_record(before | after | either, staging)
        for name in names:
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).replace(self._folder / name)  # a link gives way, and what it led to stays
        self._write_record(before | after, staging)

    def _read_record(self) -> dict[str, _Written]:
        """A record that is missing or damaged shows nothing to be ours."""
        with suppress(InputError):
            fields = read_stored(self._record, _FORMAT, _FORMAT_VERSION, _RECORD_LIMIT, "")
            return as_shape(fields.get("files"), dict[str, _Written], self._record, "")
        return {}

    def _write_record(self, files: dict[str, _Written], staging: Path) -> None:
        text = stored_text(_FORMAT, _FORMAT_VERSION, {"files": files})
        (staging / RECORD).write_text(text, "utf-8", "backslashreplace", "\n")
        (staging / RECORD).replace(self._record)


def output_file(path: StrPath, command: str, *, inputs: Iterable[object] = (), overwrite: bool = False) -> Output:
    """The file that `command` is to write, or an error if it may not. `command` is as typed, such as "manual export".

    `inputs` are the files and folders that the command reads; whatever among them is no path is passed over.
    A link is followed. /dev/stdout and the like are written to as they are.
    """
    path = Path(path)
    check_file_name(path)
    if is_stream(path):
        refuse_input(path, paths_among(inputs))
        return Output(path, command, (), overwrite, is_folder=False)
    output = Output(Path(os.path.realpath(path)), command, paths_among(inputs), overwrite, is_folder=False)
    output.check([output.path.name])
    return output


def output_folder(
    folder: StrPath,
    command: str,
    names: Iterable[str] | None = None,
    *,
    inputs: Iterable[object] = (),
    overwrite: bool = False,
) -> Output:
    """As `output_file`, for the files `names` of a folder, whose other files are left alone.

    Without `names`, any file that is not hidden may be replaced. A link among the files is never followed.
    """
    folder = Path(folder)
    check_writable(folder)
    if names is None:
        files = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if not path.is_dir())
        names = [path.as_posix() for path in files if not any(part.startswith(".") for part in path.parts)]
    output = Output(folder, command, paths_among(inputs), overwrite, is_folder=True)
    output.check(names)
    return output


def check_replaceable(path: Path, earlier: Earlier, inputs: Iterable[Path], *, overwrite: bool) -> None:
    """The rule itself, for a command that has another way to know its own files."""
    # What a command once wrote into an input folder, such as a run's predictions, is no part of that input.
    refuse_input(path, [each for each in inputs if not (earlier.is_from_command and each.is_dir())])
    is_in_the_way = path.is_symlink() or (path.exists() and path.stat().st_size > 0)
    if is_in_the_way and earlier.objection and not overwrite:
        raise InputError(f"{path} {earlier.objection}. Write elsewhere, or pass --overwrite to replace it.")


def refuse_input(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a file that is one of the inputs or in one of them, by whatever name or link."""
    if not path.is_file():
        return
    for given in inputs:
        if any(os.path.isfile(each) and path.samefile(each) for each in walk(given)):  # noqa: PTH113 (never raises)
            relation = f"a file of the input {given}" if given.is_dir() else f"the input {given}"
            raise InputError(f"{path} is {relation}, which this command never replaces. Write elsewhere.")


def check_file_name(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file name.")
    if not is_stream(path):
        check_writable(Path(os.path.realpath(path)).parent)


def check_writable(folder: Path) -> None:
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, where a folder is needed. Write elsewhere.")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} cannot be written to. Check its permissions, or write elsewhere.")


def paths_among(values: Iterable[object]) -> tuple[Path, ...]:
    return tuple(Path(value) for value in values if isinstance(value, str | os.PathLike))


def is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device, or stands for an open file as /dev/stdout does after `>`."""
    return path.exists() and not path.is_dir() and (not path.is_file() or str(path).startswith(_DESCRIPTORS))


@contextmanager
def streaming(stream: Path) -> Iterator[Path]:
    """Yield a path to write to, whose bytes are then added to the stream."""
    with tempfile.TemporaryDirectory() as temporary:
        path = Path(temporary, "output")
        yield path
        sys.stdout.flush()
        # Opened anew, a redirected standard output would have a position of its own, and be written over.
        standard = next((number for number in (1, 2) if os.path.samestat(os.fstat(number), stream.stat())), None)
        with path.open("rb") as source, open(standard or stream, "ab", closefd=not standard) as target:
            shutil.copyfileobj(source, target)
