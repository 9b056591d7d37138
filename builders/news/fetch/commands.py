"""`ctxcap fetch videos` and `fetch articles`."""

from pathlib import Path
from typing import Any

import click

from ....benchmark.options import PATH
from ...download.command_options import (
    fail_on,
    metadata_option,
    retry_option,
    video_options,
    video_pause_option,
    wayback_option,
)
from ...download.defaults import ARTICLE_PAUSE
from ..options import CANDIDATES, retrieval_options


@click.command("videos")
@click.argument("raw", type=PATH)
@click.option("--urls", type=PATH, help="A list of addresses, one a line.  [default: RAW/urls.txt, or the paper's]")
@metadata_option
@video_options
@video_pause_option
def videos_command(raw: Path, **options: Any) -> None:
    """Download News Video's videos into RAW/videos. Run it again to resume."""
    from .videos import fetch_videos

    result = fetch_videos(raw, **options)
    click.echo(str(result))
    fail_on(result.failed, result.stopped)


@click.command("articles")
@click.argument("raw", type=PATH)
@click.option("--outlets", metavar="DOMAIN,DOMAIN", help="The sites to take.  [default: BBC, CNN, New York Times]")
@click.option("--candidates", default=CANDIDATES, show_default=True, help="The most pages to download for a video.")
@retrieval_options
@click.option("--nyt-key", envvar="NYT_API_KEY", show_envvar=True, help="Adds the New York Times' Archive API.")
@click.option("--pause", default=ARTICLE_PAUSE, show_default=True, help="Seconds between two requests to an outlet.")
@retry_option
@click.option("--gdelt-url", help="A mirror of GDELT's bulk files.")
@click.option("--nyt-url", help="A mirror of the Archive API.")
@wayback_option
def articles_command(raw: Path, **options: Any) -> None:
    """Download articles on the stories of RAW's videos into RAW/articles. Run it again to resume.

    The BBC's and the New York Times' robots files say that their text is not for building data sets. Without their
    permission, give other --outlets, or put a corpus that you are licensed for in RAW/articles.
    """
    from .articles import fetch_articles

    result = fetch_articles(raw, **{name: value for name, value in options.items() if value is not None})
    click.echo(str(result))
    fail_on(result.failed, result.stopped)
