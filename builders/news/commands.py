"""`ctxcap build news-video`."""

from typing import get_args

import click

from ...benchmark.knowledge.extraction import DEFAULT_EXTRACTOR
from ..command_options import dataset_command
from .options import ARTICLES, MAX_DURATION, SplitBy, retrieval_options

build_command = dataset_command(
    "news-video",
    "Build News Video in OUT from RAW/videos and RAW/articles.",
    click.option("--articles", default=ARTICLES, show_default=True, help="The most contexts for a video."),
    retrieval_options,
    click.option(
        "--max-duration",
        type=float,
        default=MAX_DURATION,
        show_default=True,
        help="In seconds; longer videos are dropped.",
    ),
    click.option(
        "--split-by",
        type=click.Choice(get_args(SplitBy)),
        default="id",
        show_default=True,
        help="Split by the hash of the id, or in the order of upload.",
    ),
    click.option("--split-dates", nargs=2, metavar="DAY DAY", help="The first days of validation and of test."),
    extractor=DEFAULT_EXTRACTOR,
)
