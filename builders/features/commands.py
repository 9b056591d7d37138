"""`ctxcap features`."""

from pathlib import Path
from typing import Any

import click

from ...benchmark.options import PATH, overwrite_option
from ...benchmark.output.display import printable
from ..command_options import extraction_options
from .options import NAMED_SETS


@click.command("features")
@click.argument("videos", type=PATH, nargs=-1, required=True)
@click.option("--model", multiple=True, required=True, help=f"{NAMED_SETS}, or a timm model's name.")
@click.option("--out", type=PATH, required=True, help="The folder for the .npy files.")
@extraction_options
@overwrite_option
def features_command(videos: tuple[Path, ...], model: tuple[str, ...], out: Path, **options: Any) -> None:
    """Write the frame features of videos and pictures, or of all those in a folder. Run it again to resume."""
    from .extraction import extract_features

    result = extract_features(videos, model, out, **options)
    for name, files in result.files.items():
        count = "1 video" if len(files) == 1 else f"{len(files):,} videos"
        click.echo(f"{name}: {count} in {out}, computed in {result.settings[name]['precision']}.")
    click.echo(f"{len(result.reused):,} reused, {len(result.dropped):,} dropped, {len(result.skipped):,} skipped.")
    for video, error in result.dropped.items():
        click.echo(printable(f"Dropped {video}: {error.reason}"))
