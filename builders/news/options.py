"""The options that say which articles belong to a video, for fetching and for building."""

import click

from ...benchmark.options import option_group

retrieval_options = option_group(
    click.option("--query", type=click.Choice(["tags", "tags+title"]), default="tags", show_default=True),
    click.option("--window", default=3, show_default=True, help="The most days between a video and an article."),
    click.option(
        "--extractor", type=click.Choice(["trafilatura", "newspaper"]), default="trafilatura", show_default=True
    ),
)
