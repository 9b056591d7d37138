"""What the command line and `sharing` need of LSMDC-Context."""

from collections.abc import Sequence
from pathlib import Path

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.manifest import Manifest
from ..additions import Additions
from ..inspection_parts import Inspection
from ..seam import Builder, Fetched, FetchOptions
from .commands import build_command, scripts_command


def _check(manifest: Manifest) -> None:
    from .manifest_parts import read_parts

    read_parts(manifest)


def _fetch(manifest: Manifest, raw: Path, options: FetchOptions) -> Fetched:
    from .fetch_listed import fetch_listed
    from .manifest_parts import read_parts

    return fetch_listed(read_parts(manifest), raw, options)


def _replay(manifest: Manifest, raw: Path, out: Path, additions: Additions) -> None:
    from .replay import replay_films

    replay_films(manifest, raw, out, additions)


def _inspection(manifest: Manifest, splits: Sequence[Split]) -> Inspection:
    from .inspection import inspect_films

    return inspect_films(manifest, splits)


LSMDC_CONTEXT = Builder(
    name="lsmdc-context",
    build_command=build_command,
    replay=_replay,
    check=_check,
    fetch_commands=(scripts_command,),
    sources=("scripts",),
    fetch=_fetch,
    preparation="Put LSMDC's annotation files in `RAW/annotations` first. Subtitles are not needed.",
    inspection=_inspection,
)
