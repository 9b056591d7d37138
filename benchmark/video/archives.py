"""A tar of numbered pictures that stands for a video, as TV-AD's do."""

import tarfile
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from .errors import VideoError
from .images import Pixels
from .pictures import read_picture
from .spans import Span, frame_times


def frame_numbers(span: Span, name: str, *, fps: float, count: int | None) -> list[int]:
    """Of the frames that are on the screen at the wanted times. A `count` of all the span's frames gives just those."""
    if not span.frame_numbers or span.start is None or span.end is None or span.end <= span.start:
        raise VideoError("no picture", f"{name} is an archive. Give a row that lists its video_frame_numbers.")
    per_second = len(span.frame_numbers) / (span.end - span.start)
    times = frame_times(span, span.end, name, fps=fps, count=count)
    return [span.frame_numbers[int((time - span.start) * per_second)] for time in times]


def read_archive(path: Path, numbers: Collection[int], size: int | None) -> dict[int, Pixels]:
    """The pictures of these numbers that the archive has. Nothing is unpacked to the disk."""
    pictures = {}
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                stem = PurePosixPath(member.name).stem
                if member.isfile() and stem.isdecimal() and int(stem) in numbers:
                    file = archive.extractfile(member)
                    assert file is not None  # as for every plain file
                    pictures[int(stem)] = read_picture(file, f"{path.name}: {member.name}", size)
    except (tarfile.TarError, OSError, EOFError) as error:
        raise VideoError("unreadable", f"{path.name} is truncated or not a tar file. Get the file again.") from error
    return pictures
