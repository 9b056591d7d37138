"""A pretrained model by which a score is defined, pinned by commit and by hash."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .errors import InputError
from .integrity import has_hash


@dataclass(frozen=True, eq=False)
class PinnedModel:
    repository: str
    revision: str
    megabytes: int
    sha256: dict[str, str]  # by file name
    variable: str  # of the environment: a folder that holds the files, in place of the Hub
    subfolder: str = ""  # of that folder, where several models share the variable

    def file(self, name: str) -> Path:
        """Downloaded if need be, and checked."""
        return _checked_file(self, name, os.environ.get(self.variable))

    def folder(self) -> Path:
        """The folder that holds all of the files, each downloaded if need be and checked."""
        paths = [self.file(name) for name in self.sha256]
        return paths[0].parent


@cache
def _checked_file(model: PinnedModel, name: str, own_folder: str | None) -> Path:
    path = Path(own_folder, model.subfolder, name) if own_folder else _download(model, name)
    if not path.is_file() or not has_hash(path, model.sha256[name]):
        raise InputError(
            f"{path} is missing or is not the {name} of {model.repository} that the scores are defined by: its "
            f"SHA-256 should be {model.sha256[name]}. Download it again, at revision {model.revision}."
        )
    return path


def _download(model: PinnedModel, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        # Once it is cached, a file that is asked for by commit needs no network.
        return Path(hf_hub_download(model.repository, name, revision=model.revision))
    except Exception as error:  # the Hub's client raises its HTTP library's errors too
        raise InputError(
            f"The model {model.repository} ({model.megabytes} MB) could not be downloaded: {error}\n"
            f"Try again, or put its {', '.join(model.sha256)} in {Path('FOLDER', model.subfolder)} "
            f"and set {model.variable} to FOLDER."
        ) from error
