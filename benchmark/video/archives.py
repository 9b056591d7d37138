"""A tar of numbered pictures that stands for a video, as TV-AD's do."""

import tarfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from .errors import VideoError
from .images import Pixels
from .pictures import open_picture
from .spans import Span, frame_times


class Archive:
    """A stamp is a picture's number. Nothing is unpacked to the disk."""

    is_still = False

    def __init__(self, archive: tarfile.TarFile, name: str) -> None:
        self._archive = archive
        self._name = name
        stems = {PurePosixPath(member.name).stem: member for member in archive if member.isfile()}
        self._members = {int(stem): member for stem, member in stems.items() if stem.isdecimal()}

    def stamps_of(self, span: Span, *, fps: float, count: int | None) -> list[int]:
        """A `count` of all the span's frames gives just those."""
        if not span.frame_numbers or span.start is None or span.end is None or span.end <= span.start:
            raise VideoError("no picture", f"{self._name} is an archive. Give a row that has video_frame_numbers.")
        if lacking := sorted(set(span.frame_numbers) - self._members.keys()):
            raise VideoError("truncated", f"{self._name} has no frame {lacking[0]}. Get the file again.")
        per_second = len(span.frame_numbers) / (span.end - span.start)
        times = frame_times(span, span.end, self._name, fps=fps, count=count)
        return [span.frame_numbers[int((time - span.start) * per_second)] for time in times]

    def images(self, stamps: Collection[int], size: int | None) -> dict[int, Pixels]:
        images = {}
        for stamp in stamps:
            name = f"{self._members[stamp].name} in {self._name}"
            file = self._archive.extractfile(self._members[stamp])
            assert file is not None  # as for every plain file
            with open_picture(file, name) as picture:
                if picture is None:
                    raise VideoError("unreadable", f"{name} is not a picture. Get the file again.")
                images[stamp] = picture.images([0], size)[0]
        return images


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        with tarfile.open(path) as archive:
            yield Archive(archive, path.name)
    except (tarfile.TarError, OSError, EOFError) as error:
        raise VideoError("unreadable", f"{path.name} is truncated or not a tar file. Get the file again.") from error
