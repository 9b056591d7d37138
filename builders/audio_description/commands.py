"""`ctxcap fetch` and `ctxcap build` for each of the sets."""

from pathlib import Path
from typing import Any

import click

from ...benchmark.options import PATH
from ...benchmark.tasks.audio_description import CMD_AD, SETS
from ..command_options import dataset_command
from ..download.command_options import fail_on, video_options, video_pause_option

_mirror_option = click.option("--github-url", help="A mirror of GitHub's raw files.  [default: $CTXCAP_GITHUB_URL]")


@click.command("cmd-ad")
@click.argument("raw", type=PATH)
@click.option("--videos", is_flag=True, help="Also download the 591 videos from YouTube, which takes hours.")
@video_options
@video_pause_option
@_mirror_option
def _fetch_cmd_ad(raw: Path, **options: Any) -> None:
    """Download cmd-ad's captions, descriptions and casts into RAW. Run it again to resume."""
    from .cmd_ad import fetch_cmd_ad

    result = fetch_cmd_ad(raw, **options)
    click.echo(str(result))
    if result.videos:
        fail_on(result.videos.failed, result.videos.stopped)


def _fetch_command(name: str) -> click.Command:
    @click.command(name, help=f"Download {name}'s captions and casts into RAW. Run it again to resume.")
    @click.argument("raw", type=PATH)
    @_mirror_option
    def fetch(raw: Path, github_url: str | None) -> None:
        from ..registry import fetch_dataset

        click.echo(str(fetch_dataset(name, raw, github_url=github_url)))

    return fetch


FETCH_COMMANDS = [_fetch_cmd_ad if task is CMD_AD else _fetch_command(task.name) for task in SETS]
BUILD_COMMANDS = [
    dataset_command(task.name, f"Build {task.name} in OUT from the files that `ctxcap fetch {task.name} RAW` saved.")
    for task in SETS
]
