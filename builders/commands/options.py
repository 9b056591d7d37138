"""What several of the builders' commands have."""

from typing import get_args

import click

from ...benchmark.options import PATH, option_group
from ..news.options import WINDOW, Query
from ..news.pages import PageExtractor

from_option = click.option(
    "--from", "manifest", type=PATH, required=True, metavar="MANIFEST", help="The build to repeat."
)
extraction_options = option_group(
    click.option("--fps", default=1.0, show_default=True, help="Frames a second."),
    click.option("--precision", type=click.Choice(["auto", "float32"]), default="float32", show_default=True),
    click.option("--weights", type=PATH, help="A folder with the network's model.safetensors, in place of the Hub."),
    click.option("--engine", type=click.Choice(["local", "ray"]), default="local", show_default=True),
    click.option("--ray-address", help="The Ray cluster to join, such as ray://HOST:10001; by default one is started."),
)
retrieval_options = option_group(
    click.option(
        "--query",
        type=click.Choice(get_args(Query)),
        default="tags",
        show_default=True,
        help="The video's words that articles are ranked by.",
    ),
    click.option("--window", default=WINDOW, show_default=True, help="The most days between a video and an article."),
    click.option(
        "--extractor",
        type=click.Choice(get_args(PageExtractor)),
        default="trafilatura",
        show_default=True,
        help="The library that finds the article in a web page.",
    ),
)


class ReplayGroup(click.Group):
    """With --from, the manifest says what there is to do, so the subcommand's name may be left out."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        has_manifest = any(arg.partition("=")[0] == "--from" for arg in args)
        if has_manifest and args[0] != "replay":
            args = ["replay", "--only", *args] if args[0] in self.commands else ["replay", *args]
        return super().parse_args(ctx, args)


def ratio(text: str) -> float:
    """A number, or a quotient such as 25/23.976."""
    numerator, _, denominator = str(text).partition("/")
    try:
        return float(numerator) / float(denominator or 1)
    except ZeroDivisionError as error:
        raise ValueError(f"{text} divides by zero") from error
