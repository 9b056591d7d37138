"""`ctxcap fetch cmd-ad` and `build cmd-ad`."""

from pathlib import Path
from typing import Any

import click

from ...benchmark.dataset.manifest import read_manifest
from ...benchmark.options import PATH
from ...benchmark.output.display import text_table
from ..command_options import feature_options, knowledge_option
from ..network.command_options import fail_on, video_options, video_pause_option
from ..network.defaults import GITHUB_URL
from ..writer.summary import statistics_table


@click.command("cmd-ad")
@click.argument("raw", type=PATH)
@click.option("--videos", is_flag=True, help="Also download the 591 videos from YouTube, which takes hours.")
@video_options
@video_pause_option
@click.option("--github-url", default=GITHUB_URL, show_default=True, help="A mirror of GitHub's raw files.")
def fetch_command(raw: Path, **options: Any) -> None:
    """Download CMD-AD's captions, descriptions and casts into RAW. Run it again to resume."""
    from .fetch import fetch_cmd_ad

    result = fetch_cmd_ad(raw, **options)
    click.echo(str(result))
    if result.videos:
        fail_on(result.videos.failed, result.videos.stopped)


@click.command("cmd-ad")
@click.argument("raw", type=PATH)
@click.argument("out", type=PATH)
@knowledge_option("none")
@feature_options
def build_command(raw: Path, out: Path, **options: Any) -> None:
    """Build CMD-AD in OUT from the files that `ctxcap fetch cmd-ad RAW` saved."""
    from .build import build_cmd_ad

    manifest = read_manifest(build_cmd_ad(raw, out, **options))
    click.echo(f"Rows (and films):\n{text_table(*statistics_table(manifest))}")
