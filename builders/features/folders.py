"""Finding the videos and pictures among the files and folders that a user names."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath
from ...benchmark.video.files import VIDEO_SUFFIXES
from ...benchmark.video.pictures import PICTURE_SUFFIXES
from ...benchmark.video.sources import has_picture
from .store import NOTES


@dataclass
class Found:
    names: dict[Path, str] = field(default_factory=dict)  # for each video, its path within its folder, as .npy
    skipped: dict[Path, str] = field(default_factory=dict)  # why each other file was passed over


def find_videos(paths: Iterable[StrPath], out: Path) -> Found:
    """A file that is named is always taken. In a folder, so is every file that has a picture."""
    found = Found()
    for path in map(Path, paths):
        if path.is_dir():
            _add_folder(path, out, found)
        else:
            found.names.setdefault(path, f"{path.stem}.npy")
    if not found.names:
        passed_over = f" Passed over: {first_few(found.skipped)}." if found.skipped else ""
        raise InputError(f"No videos were given. Give files, or a folder with videos or pictures.{passed_over}")
    owners: dict[str, Path] = {}
    for video, name in found.names.items():
        owner = owners.setdefault(name.casefold(), video)  # as file systems on Windows and macOS compare names
        if owner != video:
            raise InputError(f"{owner} and {video} would both give {name}. Rename one.")
    return found


def _add_folder(folder: Path, out: Path, found: Found) -> None:
    files = []
    for file in _walk(folder, {out.resolve()}, found.skipped):
        if file.suffix.lower() in VIDEO_SUFFIXES + PICTURE_SUFFIXES or has_picture(file):
            files.append(file)
        else:
            found.skipped[file] = "it is neither a video nor a picture"
    videos = {file.with_suffix(""): file for file in files if file.suffix.lower() not in PICTURE_SUFFIXES}
    for file in files:
        video = videos.get(file.with_suffix(""))
        if video and file.suffix.lower() in PICTURE_SUFFIXES:
            found.skipped[file] = f"it is taken for the thumbnail of {video.name}"
        else:
            found.names.setdefault(file, file.relative_to(folder).with_suffix(".npy").as_posix())


def _walk(folder: Path, visited: set[Path], skipped: dict[Path, str]) -> Iterator[Path]:
    """Follows links, but enters no folder twice."""
    visited.add(folder.resolve())
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        skipped[folder] = f"it cannot be read ({error.strerror})"
        return
    for path in paths:
        if path.name == NOTES or path.suffix == ".npy":  # an earlier run's output
            continue
        if path.name.startswith("."):
            skipped[path] = "it is hidden"
        elif not path.is_dir():
            yield path
        elif path.resolve() not in visited:
            yield from _walk(path, visited, skipped)
