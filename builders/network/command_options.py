"""What the commands that download share."""

import click

from ...benchmark.errors import InputError
from ...benchmark.options import PATH, option_group
from ...benchmark.output.display import printable

video_options = option_group(
    click.option("--limit", type=int, help="Stop after this many videos, and project the rest."),
    click.option("--metadata-only", is_flag=True, help="Save descriptions, tags and dates, but no pictures."),
    click.option("--cookies", type=PATH, help="A browser's cookies, in Netscape's format."),
    click.option("--resolution", default=360, show_default=True, help="The most lines to ask for."),
)


def fail_on(failed: dict[str, str]) -> None:
    """End with an error if anything failed. The values are the reasons."""
    if failed:
        lines = "".join(f"\n  {printable(f'{item}: {reason}')}" for item, reason in list(failed.items())[:10])
        raise InputError(f"{len(failed):,} failed. Build without them, or run this again later to retry:{lines}")
