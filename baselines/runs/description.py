"""A run's config.json: all that decides its weights, and the hashes of its files."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ... import __version__
from ...benchmark.errors import InputError
from ...benchmark.files import file_hash, write_text
from ...benchmark.integrity import has_hash
from ..data.inputs import Inputs
from ..settings import Settings, checked_settings

FORMAT = "ctxcap-run"
FORMAT_VERSION = 3
CONFIG = "config.json"  # written last, so a folder that has it is a whole run
CHECKPOINT = "checkpoint.safetensors"

# As version 1 of the format spells them.
_FORMER_SETTINGS = {"least_rows": "min_count", "largest_gradient": "max_grad_norm", "enough_samples": "max_samples"}
_FORMER_STAGES = {"lsmdc-star": "pretraining"}


@dataclass(frozen=True)
class Description:
    """All that decides a run's weights."""

    model: str
    settings: Settings
    inputs: Inputs
    dataset_hash: str
    stages: list[str]  # those that were run
    summaries: list[str]  # the files' SHA-256
    word2vec: str | None
    format_version: int = field(default=FORMAT_VERSION, compare=False)  # in which it was stored

    def as_json(self) -> dict[str, Any]:
        values = dict(json.loads(json.dumps(asdict(self))))
        del values["format_version"]
        return values


def description_from(run: dict[str, Any], format_version: int) -> Description:
    settings = {_FORMER_SETTINGS.get(name, name): value for name, value in run["settings"].items()}
    settings["stages"] = [_FORMER_STAGES.get(name, name) for name in settings["stages"]]
    if format_version == 1:  # it read features as they were, and its hints always had the types
        settings = {"standardise": False, "entity_type_hints": settings["entity_hints"]} | settings
    converted: dict[str, Any] = {
        "settings": checked_settings(settings),
        "inputs": Inputs(**run["inputs"]),
        "stages": [_FORMER_STAGES.get(name, name) for name in run["stages"]],
    }
    return Description(**run | converted, format_version=format_version)


def write_config(folder: Path, description: Description, files: list[Path]) -> None:
    config = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "ctxcap_version": __version__,
        "run": description.as_json(),
        "files": {path.relative_to(folder).as_posix(): file_hash(path) for path in files},
    }
    write_text(folder / CONFIG, json.dumps(config, indent=1) + "\n")


def read_config(folder: Path) -> Description:
    """The run's description, once its files are known to be those that training wrote. Version 1 has no hashes."""
    if (folder / CHECKPOINT).exists() and not (folder / CONFIG).exists():
        raise InputError(f"{folder} is an unfinished run. Repeat its `ctxcap train` command to resume it.")
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        version = config["format_version"]
        if config["format"] != FORMAT or version not in range(1, FORMAT_VERSION + 1):
            raise InputError(
                f"{folder} has the format {config['format']} {version}, and this ctxcap reads {FORMAT} up to "
                f"{FORMAT_VERSION}. Upgrade ctxcap."
            )
        description = description_from(config["run"], version)
        hashes = {folder / name: sha256 for name, sha256 in config["files"].items()} if version > 1 else {}
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"{folder} has no readable {CONFIG} of a run. Give a folder made by `ctxcap train`."
        ) from error
    for path, sha256 in hashes.items():
        if not path.is_file():
            raise InputError(f"{path} is missing, so the run is damaged. Copy or train the run again.")
        if not has_hash(path, sha256):
            raise InputError(
                f"{path} is damaged or has been replaced: its SHA-256 is not the one in {CONFIG}. "
                "Copy or train the run again."
            )
    return description
