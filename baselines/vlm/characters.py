"""Pictures of a film's characters, as FOLDER/FILM/NAME.jpg. Those in FOLDER itself are shown with every row."""

import logging
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from PIL import Image

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.frames import frames
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import file_hash, value_hash
from ...benchmark.text.words import plain_words
from ...benchmark.video.errors import VideoError

log = logging.getLogger(__name__)

_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp")
_FILM_COLUMNS = ("group", "film", "film_title")  # a film's folder may be called by any of these
_MOST = 32  # for a row
_SIZE = 224  # enough for a face


class Characters:
    def __init__(self, folder: Path, split: Split) -> None:
        paths = sorted((*folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")))
        pictures = [path for path in paths if path.suffix.lower() in _SUFFIXES and path.is_file()]
        by_film = defaultdict(list)
        for path in pictures:
            by_film[None if path.parent == folder else _key(path.parent.name)].append(path)
        rows = split.rows("id", *(name for name in _FILM_COLUMNS if name in split.columns))
        self._paths = {}
        for row in rows:
            films = dict.fromkeys(_key(str(row[name])) for name in _FILM_COLUMNS if row.get(name))
            self._paths[row["id"]] = [path for film in (*films, None) for path in by_film.get(film, ())]

        shown = sorted({path for paths in self._paths.values() for path in paths})
        if not shown:
            raise InputError(
                f"{folder} has no picture for any film of {split.config}. Save each character as FILM/NAME.jpg, "
                f"such as {Path(folder, rows[0]['group'], 'Ingrid.jpg')}."
            )
        if crowded := next((paths for paths in self._paths.values() if len(paths) > _MOST), None):
            raise InputError(f"{crowded[0].parent} has over {_MOST} characters for one film. Keep the main ones.")
        if lacking := dict.fromkeys(row["group"] for row in rows if not self._paths[row["id"]]):
            log.warning("%s has no pictures for %s.", folder, first_few(lacking))
        self._picture = lru_cache(1024)(_read_picture)
        for path in shown:  # a damaged one is found now, and not after hours
            self._picture(path)
        self.hash = value_hash({path.relative_to(folder).as_posix(): file_hash(path) for path in shown})

    def of(self, row_id: str) -> dict[str, Image.Image]:
        """By name. A row of another split has none."""
        return {path.stem.replace("_", " "): self._picture(path) for path in self._paths.get(row_id, ())}


def _key(film: str) -> str:
    """A folder's name may lack a title's colon, and have another letter case."""
    return " ".join(plain_words(film.replace("_", " "))) or film


def _read_picture(path: Path) -> Image.Image:
    try:
        picture = Image.fromarray(frames(path, count=1)[0])
    except VideoError as error:
        raise InputError(f"The picture {path} cannot be read: {error}") from error
    picture.thumbnail((_SIZE, _SIZE))
    return picture
