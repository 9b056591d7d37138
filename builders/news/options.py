"""The options that say which articles belong to a video, for fetching and for building."""

from typing import get_args

import click

from ...benchmark.errors import InputError
from ...benchmark.options import option_group
from .defaults import WINDOW, Query
from .pages import PageExtractor, check_extractor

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


def check_retrieval(query: str, window: int, extractor: str) -> None:
    check_extractor(extractor)
    check_choice("--query", query, get_args(Query))
    check_range("--window", window, 0, 365)


def check_choice(option: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{option} is {value!r:.50}. Choose {' or '.join(choices)}.")


def check_range(option: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise InputError(f"{option} is {value}. Give a number from {least} to {most}.")
