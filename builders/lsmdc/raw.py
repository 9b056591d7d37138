"""The raw folder: where each source is and, when one is missing, where to get it."""

from pathlib import Path

from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, file_hash, is_hidden, walk, write_text
from ...benchmark.stored import read_stored, stored_text
from ..audio_description.mad_eval import CAPTIONS

_ANNOTATION_SUFFIXES = (".csv", ".tsv", ".txt")
_SCREENPLAY_SUFFIXES = (".txt", ".fountain", ".html", ".htm")  # a user's own text copy outranks the fetched page
_SUBTITLE_SUFFIXES = tuple(language + form for language in ("", ".en", ".eng", ".english") for form in (".srt", ".vtt"))
_RECORD = "fetched-scripts.json"
_FORMAT = "ctxcap-fetched-scripts"
_FORMAT_VERSION = 1


class RawFolder:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise InputError(f"{path} is not a folder. Give the one that holds annotations/, scripts/ and subtitles/.")
        self.path = path
        folders = _by_name(path)
        self._annotations = folders.get("annotations", path / "annotations")
        self.scripts = folders.get("scripts", path / "scripts")
        self._screenplays = _by_name(self.scripts)
        self._subtitles = _by_name(folders.get("subtitles", path / "subtitles"))

    def annotation_files(self) -> list[Path]:
        files = filter(Path.is_file, walk(self._annotations, is_hidden))
        paths = [path for path in files if path.suffix.lower() in _ANNOTATION_SUFFIXES]
        if not paths and (self.path / CAPTIONS.name).is_file():  # where `ctxcap fetch mad-eval` saves it
            return [self.path / CAPTIONS.name]
        if not paths:
            raise InputError(
                f"{self._annotations} holds no annotation files. Request LSMDC at "
                "https://sites.google.com/site/describingmovies/download and put its .csv files there, unpacked: "
                "LSMDC16_annos_training.csv and LSMDC16_annos_val.csv with names, and their _someone twins. "
                f"For MAD-Eval's ten films, which need no agreement, run `ctxcap fetch mad-eval {self.path}`."
            )
        return paths

    def screenplay(self, film: str) -> Path | None:
        return _first(self._screenplays, film, _SCREENPLAY_SUFFIXES)

    def subtitles(self, film: str) -> Path | None:
        return _first(self._subtitles, film, _SUBTITLE_SUFFIXES)

    def addresses(self) -> dict[str, str]:
        """Where the fetched screenplays came from, by their SHA-256."""
        if not (self.path / _RECORD).is_file():
            return {}
        return dict(read_stored(self.path / _RECORD, _FORMAT, _FORMAT_VERSION, MEGABYTE, "Delete it.")["addresses"])

    def record_address(self, screenplay: Path, url: str) -> None:
        addresses = self.addresses() | {file_hash(screenplay): url}
        write_text(self.path / _RECORD, stored_text(_FORMAT, _FORMAT_VERSION, {"addresses": addresses}))

    def name(self, path: Path) -> str:
        """A path as the manifest has it: the same on every machine."""
        return path.relative_to(self.path).as_posix()


def _first(files: dict[str, Path], film: str, suffixes: tuple[str, ...]) -> Path | None:
    names = (film.casefold() + suffix for suffix in suffixes)
    return next((files[name] for name in names if name in files), None)


def _by_name(folder: Path) -> dict[str, Path]:
    """A folder's entries, whatever their letter case."""
    return {path.name.casefold(): path for path in sorted(folder.iterdir())} if folder.is_dir() else {}
