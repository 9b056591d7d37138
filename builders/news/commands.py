"""`ctxcap build news-video`."""

from pathlib import Path
from typing import Any, get_args

import click

from ...benchmark.dataset.manifest import read_manifest
from ...benchmark.knowledge.extraction import BuiltIn
from ...benchmark.options import PATH
from ..command_options import feature_options, knowledge_option
from .defaults import ARTICLES, MAX_DURATION, SplitBy
from .options import retrieval_options


@click.command("news-video")
@click.argument("raw", type=PATH)
@click.argument("out", type=PATH)
@knowledge_option(BuiltIn.version)
@click.option("--articles", default=ARTICLES, show_default=True, help="The most contexts for a video.")
@retrieval_options
@click.option(
    "--max-duration", type=float, default=MAX_DURATION, show_default=True, help="Longer videos are dropped; in seconds."
)
@click.option(
    "--split-by",
    type=click.Choice(get_args(SplitBy)),
    default="id",
    show_default=True,
    help="Split by the hash of the id, or in the order of upload.",
)
@click.option("--split-dates", nargs=2, metavar="DAY DAY", help="The first days of validation and of test.")
@feature_options
def build_command(raw: Path, out: Path, **options: Any) -> None:
    """Build News Video in OUT from RAW/videos and RAW/articles."""
    from .build import build_news_video
    from .report import summary

    click.echo(summary(read_manifest(build_news_video(raw, out, **options))))
