"""The options that several of these commands share."""

import click

from ..benchmark.options import PATH, option_group


def name_value_pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if wrong := [value for value in values if "=" not in value]:
        raise click.BadParameter(f"{wrong[0]!r} is not NAME=VALUE, such as epochs=5.")
    return {name: value for name, _, value in (text.partition("=") for text in values)}


training_options = option_group(
    click.option(
        "--preset",
        type=click.Choice(["paper", "small"]),
        default="paper",
        show_default=True,
        help="The papers' sizes, or small ones for two CPU cores.",
    ),
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="NAME=VALUE",
        callback=name_value_pairs,
        help="Change a training setting.",
    ),
    click.option(
        "--summaries", type=PATH, multiple=True, help="A file of articles and summaries to pretrain a pointer on."
    ),
    click.option("--word2vec", metavar="FILE", help="Initial word vectors: a file, or hf://OWNER/REPOSITORY/FILE."),
)
