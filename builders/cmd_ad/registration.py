"""What the command line and `sharing` need of CMD-AD."""

from pathlib import Path

from ...benchmark.dataset.manifest import Manifest
from ...benchmark.tasks import cmd_ad
from ..additions import Additions
from ..seam import Builder, Fetched, FetchOptions
from .commands import build_command, fetch_command
from .inspection import inspect_clips


def _fetch(manifest: Manifest, raw: Path, options: FetchOptions) -> Fetched:
    from .fetch import fetch_listed

    return fetch_listed(manifest, raw, options)


def _replay(manifest: Manifest, raw: Path, out: Path, additions: Additions) -> None:
    """The published files decide every row, so a replay is a build with the manifest's knowledge and features."""
    from .build import write_cmd_ad

    write_cmd_ad(raw, out, additions)


CMD_AD = Builder(
    name=cmd_ad.CMD_AD.name,
    build_command=build_command,
    replay=_replay,
    check=lambda manifest: None,  # its manifests have no parts of their own
    fetch_commands=(fetch_command,),
    sources=("cmd-ad", "videos"),  # the first is the three files, by the name of their command
    fetch=_fetch,
    inspection=inspect_clips,
)
