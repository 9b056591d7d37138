"""Options that several of the builders' commands have, and the command that builds a dataset."""

from pathlib import Path
from typing import Any

import click

from ..benchmark.options import PATH, Decorator, allow_leaks_option, option_group, overwrite_option

extraction_options = option_group(
    click.option("--fps", default=1.0, show_default=True, help="Frames a second."),
    click.option("--precision", type=click.Choice(["auto", "float32"]), default="auto", show_default=True),
    click.option("--weights", type=PATH, help="A folder with the network's model.safetensors, in place of the Hub."),
    click.option("--engine", type=click.Choice(["local", "ray"]), default="local", show_default=True),
    click.option("--ray-address", help="The Ray cluster to join, such as ray://HOST:10001; by default one is started."),
)


def build_options(extractor: str | None) -> Decorator:
    """RAW, OUT and the options of every build. `extractor` is the default of --knowledge."""
    knowledge_help = "The extractor of entities and events."
    return option_group(
        click.argument("raw", type=PATH),
        click.argument("out", type=PATH),
        click.option("--knowledge", default=extractor, show_default=True, metavar="NAME|none", help=knowledge_help),
        click.option("--features", default="none", metavar="NAME,NAME|none", help="Feature sets to add as configs."),
        click.option("--feature-store", type=PATH, help="Where finished features wait.  [default: OUT/.features]"),
        extraction_options,
        allow_leaks_option,
        overwrite_option,
    )


def dataset_command(name: str, about: str, *own_options: Decorator, extractor: str = "none") -> click.Command:
    """`ctxcap build NAME`."""

    @click.command(name, help=about)
    @option_group(*own_options, build_options(extractor))
    def build(raw: Path, out: Path, **options: Any) -> None:
        from ..benchmark.dataset.manifest import read_manifest
        from .registry import build_dataset, find_builder

        click.echo(find_builder(name).summary(read_manifest(build_dataset(name, raw, out, **options))))

    return build
