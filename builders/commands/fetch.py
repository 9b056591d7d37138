"""`ctxcap fetch`."""

from pathlib import Path
from typing import Any

import click

from ...benchmark.errors import InputError
from ...benchmark.options import PATH, option_group
from ...benchmark.output.display import printable
from ...benchmark.tasks.audio_description import CMD_AD, SETS
from ..download.options import ARTICLE_PAUSE, GDELT_URL, NYT_URL, RESOLUTION, SCREENPLAY_PAUSE, VIDEO_PAUSE, WAYBACK_URL
from ..news.options import CANDIDATES
from .options import ReplayGroup, from_option, retrieval_options

fetch = ReplayGroup("fetch", help="Download raw sources; with --from MANIFEST, those of someone else's build.")

mirror_option = click.option("--github-url", help="A mirror of GitHub's raw files.  [default: $CTXCAP_GITHUB_URL]")
retry_option = click.option("--retry-gone", is_flag=True, help="Also ask for what was recorded as gone or refused.")
wayback_option = click.option("--wayback-url", default=WAYBACK_URL, help="A mirror of the Wayback Machine, or none.")
metadata_option = click.option(
    "--metadata-only", is_flag=True, help="Save descriptions, tags and dates, but no pictures."
)
video_pause_option = click.option("--pause", default=VIDEO_PAUSE, show_default=True, help="Seconds between two videos.")
video_options = option_group(
    click.option("--limit", type=int, help="Stop after this many videos, and project the rest."),
    retry_option,
    click.option("--cookies", type=PATH, help="A browser's cookies, in Netscape's format."),
    click.option("--resolution", default=RESOLUTION, show_default=True, help="The most lines to ask for."),
)


def _fail_on(failed: dict[str, str], stopped: str | None) -> None:
    """End with an error if the run stopped early or anything failed. The values of `failed` are the reasons."""
    if stopped:
        raise InputError(printable(stopped))
    if failed:
        lines = "".join(f"\n  {printable(f'{item}: {reason}')}" for item, reason in list(failed.items())[:10])
        raise InputError(f"{len(failed):,} could not be had. Run this again later, or build with what you have.{lines}")


@fetch.command("replay")
@click.argument("raw", type=PATH)
@from_option
@click.option("--only", metavar="KIND", help="Fetch one kind of source, such as videos, articles or scripts.")
@click.option("--pause", type=float, help="Seconds between two requests.  [default: as for each kind of source]")
@wayback_option
@click.option("--links", type=PATH, help="A local list of `film id,address` lines, in place of the manifest's.")
@metadata_option
@video_options
def fetch_replay(raw: Path, manifest: Path, **options: Any) -> None:
    """Download what a manifest's rows were made from. `ctxcap fetch RAW --from MANIFEST` does the same."""
    from ..sharing.replay import fetch_from_manifest

    result = fetch_from_manifest(manifest, raw, **options)
    click.echo(str(result))
    for url, reason in result.lost.items():
        click.echo(printable(f"Lost {url}: {reason}"))
    _fail_on(result.failed, result.stopped)


@fetch.command("videos")
@click.argument("raw", type=PATH)
@click.option("--urls", type=PATH, help="A list of addresses, one a line.  [default: RAW/urls.txt, or the paper's]")
@metadata_option
@video_options
@video_pause_option
def videos_command(raw: Path, **options: Any) -> None:
    """Download News Video's videos into RAW/videos. Run it again to resume."""
    from ..news.fetch.videos import fetch_videos

    result = fetch_videos(raw, **options)
    click.echo(str(result))
    _fail_on(result.failed, result.stopped)


@fetch.command("articles")
@click.argument("raw", type=PATH)
@click.option("--outlets", default="bbc,cnn,nyt", show_default=True, metavar="DOMAIN,DOMAIN", help="The sites to take.")
@click.option("--candidates", default=CANDIDATES, show_default=True, help="The most pages to download for a video.")
@retrieval_options
@click.option("--nyt-key", envvar="NYT_API_KEY", show_envvar=True, help="Adds the New York Times' Archive API.")
@click.option("--pause", default=ARTICLE_PAUSE, show_default=True, help="Seconds between two requests to an outlet.")
@retry_option
@click.option("--gdelt-url", default=GDELT_URL, help="A mirror of GDELT's bulk files.")
@click.option("--nyt-url", default=NYT_URL, help="A mirror of the Archive API.")
@wayback_option
def articles_command(raw: Path, **options: Any) -> None:
    """Download articles on the stories of RAW's videos into RAW/articles. Run it again to resume.

    The BBC's and the New York Times' robots files say that their text is not for building data sets. Without their
    permission, give other --outlets, or put a corpus that you are licensed for in RAW/articles.
    """
    from ..news.fetch.articles import fetch_articles

    result = fetch_articles(raw, **options)
    click.echo(str(result))
    _fail_on(result.failed, result.stopped)


@fetch.command("scripts")
@click.argument("raw", type=PATH)
@click.option("--links", type=PATH, help="A local list of `film id,address` lines, in place of the paper's.")
@click.option("--pause", default=SCREENPLAY_PAUSE, show_default=True, help="Seconds between two requests.")
def scripts_command(raw: Path, links: Path | None, pause: float) -> None:
    """Download the paper's screenplays into RAW/scripts. Run it again to resume."""
    from ..lsmdc.fetch import fetch_scripts

    result = fetch_scripts(raw, links=links, pause=pause)
    click.echo(str(result))
    _fail_on(result.failed, None)


@fetch.command("cmd-ad")
@click.argument("raw", type=PATH)
@click.option("--videos", is_flag=True, help="Also download the 591 videos from YouTube, which takes hours.")
@video_options
@video_pause_option
@mirror_option
def cmd_ad_command(raw: Path, **options: Any) -> None:
    """Download cmd-ad's captions, descriptions and casts into RAW. Run it again to resume."""
    from ..audio_description.cmd_ad import fetch_cmd_ad

    result = fetch_cmd_ad(raw, **options)
    click.echo(str(result))
    if result.videos:
        _fail_on(result.videos.failed, result.videos.stopped)


def _add_set(name: str) -> None:
    @fetch.command(name, help=f"Download {name}'s captions and casts into RAW. Run it again to resume.")
    @click.argument("raw", type=PATH)
    @mirror_option
    def command(raw: Path, github_url: str | None) -> None:
        from ..registry import fetch_dataset

        click.echo(str(fetch_dataset(name, raw, github_url=github_url)))


for task in SETS:
    if task is not CMD_AD:
        _add_set(task.name)
