"""Options that several of the builders' commands have."""

import click

from ..benchmark.options import PATH, Decorator, option_group

extraction_options = option_group(
    click.option("--fps", default=1.0, show_default=True, help="Frames a second."),
    click.option("--precision", type=click.Choice(["auto", "float32"]), default="auto", show_default=True),
    click.option("--weights", type=PATH, help="A folder with the network's model.safetensors, in place of the Hub."),
    click.option("--engine", type=click.Choice(["local", "ray"]), default="local", show_default=True),
    click.option("--ray-address", help="The Ray cluster to join; without it, one is started on this machine."),
)

feature_options = option_group(
    click.option("--features", default="none", metavar="NAME,NAME|none", help="Feature sets to add as configs."),
    click.option("--feature-store", type=PATH, help="Where finished features wait.  [default: OUT/.features]"),
    extraction_options,
)


def knowledge_option(default: str | None) -> Decorator:
    return click.option(
        "--knowledge",
        default=default,
        show_default=True,
        metavar="NAME|none",
        help="The extractor of entities and events.",
    )
