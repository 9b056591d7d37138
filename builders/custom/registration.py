"""What the command line and `sharing` need of a custom dataset."""

from pathlib import Path

from ...benchmark.dataset.manifest import Manifest
from ..additions import Additions
from ..seam import Builder
from .commands import build_command
from .manifest_parts import BUILDER, read_shares


def _replay(manifest: Manifest, raw: Path, out: Path, additions: Additions) -> None:
    from .build import replay_custom

    replay_custom(manifest, raw, out, additions)


CUSTOM = Builder(
    name=BUILDER,
    build_command=build_command,
    replay=_replay,
    check=read_shares,
    preparation="Get the table of captions and the files that it names from the authors, and put them in `RAW`.",
)
