"""Options that several of the builders' commands have."""

import click

from ..benchmark.commands import PATH, Command

FROM = click.option("--from", "manifest", type=PATH, required=True, metavar="MANIFEST", help="The build to repeat.")


def ratio(text: str) -> float:
    """A number, or a quotient such as 25/23.976."""
    numerator, _, denominator = str(text).partition("/")
    try:
        return float(numerator) / float(denominator or 1)
    except ZeroDivisionError as error:
        raise ValueError(f"{text} divides by zero") from error


_EXTRACTION_OPTIONS = (
    click.option("--fps", default=1.0, show_default=True, help="Frames a second."),
    click.option("--precision", type=click.Choice(["auto", "float32"]), default="auto", show_default=True),
    click.option("--weights", type=PATH, help="A folder with the network's model.safetensors, in place of the Hub."),
    click.option("--engine", type=click.Choice(["local", "ray"]), default="local", show_default=True),
    click.option("--ray-address", help="The Ray cluster to join; without it, one is started on this machine."),
)


def extraction_options(command: Command) -> Command:
    for option in reversed(_EXTRACTION_OPTIONS):
        command = option(command)
    return command


def feature_options(command: Command) -> Command:
    store = click.option("--feature-store", type=PATH, help="Where finished features wait.  [default: OUT/.features]")
    names = click.option("--features", default="none", metavar="NAME,NAME|none", help="Feature sets to add as configs.")
    return names(store(extraction_options(command)))


def retrieval_options(command: Command) -> Command:
    options = (
        click.option(
            "--extractor", type=click.Choice(["trafilatura", "newspaper"]), default="trafilatura", show_default=True
        ),
        click.option("--window", default=3, show_default=True, help="The most days between a video and an article."),
        click.option("--query", type=click.Choice(["tags", "tags+title"]), default="tags", show_default=True),
    )
    for option in options:
        command = option(command)
    return command


def video_options(command: Command) -> Command:
    options = (
        click.option("--limit", type=int, help="Stop after this many videos, and project the rest."),
        click.option("--metadata-only", is_flag=True, help="Save descriptions, tags and dates, but no pictures."),
        click.option("--cookies", type=PATH, help="A browser's cookies, in Netscape's format."),
        click.option("--resolution", default=360, show_default=True, help="The most lines to ask for."),
    )
    for option in reversed(options):
        command = option(command)
    return command
