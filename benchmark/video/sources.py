"""One way to read a video, a picture or a tar of frames."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from .archives import Archive, open_archive
from .decoding import decode_images
from .errors import VideoError
from .images import Pixels
from .pictures import Picture, open_picture
from .track import Track, open_container, open_track, video_streams

Source = Track | Picture | Archive


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """Raises VideoError, within the block too, if the file cannot be used."""
    if not path.is_file():
        raise VideoError("no video", f"There is no file {path}. Check the path.")
    with open_picture(path, path.name) as picture:
        if picture:
            yield picture
        else:
            with open_archive(path) if path.suffix.lower() == ".tar" else open_track(path) as source:
                yield source


def images_of(source: Source, stamps: Collection[int], size: int | None) -> dict[int, Pixels]:
    return decode_images(source, set(stamps), size) if isinstance(source, Track) else source.images(stamps, size)


def has_picture(path: Path) -> bool:
    """Whatever the file is called. A sound file with a cover has none."""
    try:
        with open_picture(path, path.name) as picture:
            if picture is None:
                with open_container(path) as container:
                    video_streams(container, path)
    except VideoError:
        return False
    return True


def duration_of(path: Path) -> float:
    """As the file states it, which is quick and nearly right."""
    with open_picture(path, path.name) as picture:
        if picture:
            return picture.duration
    with open_container(path, header_only=True) as container:
        if container.duration:
            return container.duration / 1_000_000
    with open_track(path) as track:
        return track.duration
