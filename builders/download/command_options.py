"""What the commands that download share."""

import click

from ...benchmark.errors import InputError
from ...benchmark.options import PATH, option_group
from ...benchmark.output.display import printable
from .defaults import RESOLUTION, VIDEO_PAUSE

retry_option = click.option("--retry-gone", is_flag=True, help="Also ask for what was recorded as gone or refused.")
wayback_option = click.option("--wayback-url", help="A mirror of the Wayback Machine, or none.")
metadata_option = click.option(
    "--metadata-only", is_flag=True, help="Save descriptions, tags and dates, but no pictures."
)
video_pause_option = click.option("--pause", default=VIDEO_PAUSE, show_default=True, help="Seconds between two videos.")
video_options = option_group(
    click.option("--limit", type=int, help="Stop after this many videos, and project the rest."),
    retry_option,
    click.option("--cookies", type=PATH, help="A browser's cookies, in Netscape's format."),
    click.option("--resolution", default=RESOLUTION, show_default=True, help="The most lines to ask for."),
)


def fail_on(failed: dict[str, str], stopped: str | None) -> None:
    """End with an error if the run stopped early or anything failed. The values of `failed` are the reasons."""
    if stopped:
        raise InputError(printable(stopped))
    if failed:
        lines = "".join(f"\n  {printable(f'{item}: {reason}')}" for item, reason in list(failed.items())[:10])
        raise InputError(f"{len(failed):,} could not be had. Run this again later, or build with what you have.{lines}")
