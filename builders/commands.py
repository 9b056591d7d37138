"""`ctxcap fetch`, `build`, `features` and `align`. Imports wait until a command runs, to keep `--help` quick."""

import json
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ..benchmark.commands import PATH
from ..benchmark.dataset.folder import read_manifest
from ..benchmark.errors import InputError
from ..benchmark.knowledge.extraction import BuiltIn
from ..benchmark.output.display import printable, text_table
from .command_options import FROM, extraction_options, feature_options, ratio, retrieval_options, video_options


class _Replaying(click.Group):
    """With --from, the manifest says what there is to do, so the subcommand's name may be left out."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if any(arg.partition("=")[0] == "--from" for arg in args) and args[0] != "replay":
            args = ["replay", *(["--only"] if args[0] in self.commands else []), *args]
        return super().parse_args(ctx, args)


@click.group(cls=_Replaying)
def fetch() -> None:
    """Download raw sources; with --from MANIFEST, those of someone else's build."""


@fetch.command("replay")
@click.argument("raw", type=PATH)
@FROM
@click.option("--only", type=click.Choice(["videos", "articles", "scripts"]), help="Fetch just these.")
@click.option("--pause", type=float, help="Seconds between two requests.  [default: as for each kind of source]")
@click.option("--wayback-url", help="A mirror of the Wayback Machine, or none.")
@click.option("--links", type=PATH, help="A local list of `film id,address` lines, in place of the manifest's.")
@video_options
def fetch_replay(raw: Path, manifest: Path, **options: Any) -> None:
    """Download what a manifest's rows were made from. `ctxcap fetch RAW --from MANIFEST` does the same."""
    from .sharing.replay import fetch_from_manifest

    result = fetch_from_manifest(manifest, raw, **{name: value for name, value in options.items() if value is not None})
    click.echo("\n".join([str(result), *(printable(f"Lost {url}: {why}") for url, why in result.lost.items())]))
    _fail_on(result.failed)


@fetch.command()
@click.argument("raw", type=PATH)
@click.option("--links", type=PATH, help="A local list of `film id,address` lines, in place of the paper's.")
@click.option("--pause", default=2.0, show_default=True, help="Seconds between two requests.")
def scripts(raw: Path, links: Path | None, pause: float) -> None:
    """Download the paper's screenplays into RAW/scripts. Run it again to resume."""
    from .lsmdc.fetch import fetch_scripts

    result = fetch_scripts(raw, links=links, pause=pause)
    click.echo(str(result))
    if result.failed:
        failures = "".join(f"\n  {printable(f'{film}: {reason}')}" for film, reason in result.failed.items())
        raise InputError(f"Run this again later, or save these yourself as {raw / 'scripts' / '<film>.txt'}:{failures}")


@fetch.command("videos")
@click.argument("raw", type=PATH)
@click.option("--urls", type=PATH, help="A list of addresses, one a line.  [default: RAW/urls.txt, or the paper's]")
@video_options
@click.option("--pause", default=12.0, show_default=True, help="Seconds between two videos.")
def videos_command(raw: Path, **options: Any) -> None:
    """Download News Video's videos into RAW/videos. Run it again to resume."""
    from .news.fetch.videos import fetch_videos

    result = fetch_videos(raw, **options)
    click.echo(str(result))
    if result.throttled:
        raise InputError("The site is throttling us. Run this again in an hour, with a longer --pause or --cookies.")
    _fail_on(result.failed)


@fetch.command("articles")
@click.argument("raw", type=PATH)
@click.option("--outlets", metavar="DOMAIN,DOMAIN", help="The sites to take.  [default: BBC, CNN, New York Times]")
@click.option("--candidates", default=10, show_default=True, help="The most pages to download for a video.")
@retrieval_options
@click.option("--nyt-key", envvar="NYT_API_KEY", show_envvar=True, help="Adds the New York Times' Archive API.")
@click.option("--pause", default=1.0, show_default=True, help="Seconds between two requests to an outlet.")
@click.option("--gdelt-url", help="A mirror of GDELT's bulk files.")
@click.option("--nyt-url", help="A mirror of the Archive API.")
@click.option("--wayback-url", help="A mirror of the Wayback Machine, or none.")
def articles_command(raw: Path, **options: Any) -> None:
    """Download articles on the stories of RAW's videos into RAW/articles. Run it again to resume."""
    from .news.fetch.articles import fetch_articles

    result = fetch_articles(raw, **{name: value for name, value in options.items() if value is not None})
    click.echo(str(result))
    _fail_on(result.failed)


def _fail_on(failed: dict[str, str]) -> None:
    if failed:
        lines = "".join(f"\n  {printable(f'{item}: {reason}')}" for item, reason in list(failed.items())[:10])
        raise InputError(f"{len(failed):,} failed. Build without them, or run this again later to retry:{lines}")


@click.group(cls=_Replaying)
def build() -> None:
    """Build a dataset folder from raw sources; with --from MANIFEST, the rows of someone else's build."""


@build.command("replay")
@click.argument("raw", type=PATH)
@click.argument("out", type=PATH)
@FROM
@click.option("--only", hidden=True)
@click.option("--knowledge", metavar="NAME|none", help="The extractor of entities and events.")
@feature_options
def build_replay(raw: Path, out: Path, manifest: Path, only: str | None, **options: Any) -> None:
    """Build a manifest's rows, by default with its knowledge, features and fps.

    `ctxcap build RAW OUT --from MANIFEST` does the same.
    """
    from .sharing.manifest import load_manifest
    from .sharing.replay import build_from_manifest
    from .sharing.verify import verify_dataset

    if only and only != (dataset := load_manifest(manifest)["dataset"]):
        raise InputError(f"{manifest} is of {dataset}, not of {only}. Run `ctxcap build {dataset}`.")
    source = click.get_current_context().get_parameter_source
    given = {name: value for name, value in options.items() if source(name) is not ParameterSource.DEFAULT}
    click.echo(str(verify_dataset(build_from_manifest(manifest, raw, out, **given), against=manifest)))


@build.command("news-video")
@click.argument("raw", type=PATH)
@click.argument("out", type=PATH)
@click.option("--knowledge", default=BuiltIn.version, show_default=True, metavar="NAME|none", help="The extractor.")
@click.option("--articles", default=3, show_default=True, help="The most contexts for a video.")
@retrieval_options
@click.option("--max-duration", default=120.0, show_default=True, help="Longer videos are dropped; in seconds.")
@click.option("--split-by", type=click.Choice(["id", "date"]), default="id", show_default=True)
@click.option("--split-dates", nargs=2, metavar="DAY DAY", help="The first days of validation and of test.")
@feature_options
def news_video(raw: Path, out: Path, **options: Any) -> None:
    """Build News Video in OUT from RAW/videos and RAW/articles."""
    from .news.build import build_news_video
    from .news.report import summary

    click.echo(summary(read_manifest(build_news_video(raw, out, **options))))


@build.command("lsmdc-context")
@click.argument("raw", type=PATH)
@click.argument("out", type=PATH)
@click.option("--min-overlap", default=0.333, show_default=True, help="Least caption/context overlap of an AD film.")
@click.option("--min-script-overlap", default=0.9, show_default=True, help="The same for a film with script captions.")
@click.option(
    "--context",
    type=click.Choice(["window", "scene"]),
    default="window",
    show_default=True,
    help="A window around the clip's place, or the paper's scene cropped at both ends.",
)
@click.option(
    "--clock",
    "clocks",
    type=(str, ratio, float),
    multiple=True,
    metavar="FILM SCALE OFFSET",
    help="LSMDC time = subtitle time x SCALE + OFFSET seconds, for one film; otherwise it is estimated.",
)
@feature_options
def lsmdc_context(raw: Path, out: Path, clocks: tuple[tuple[str, float, float], ...], **options: Any) -> None:
    """Build LSMDC-Context in OUT from RAW/annotations, RAW/scripts and RAW/subtitles."""
    from .lsmdc.build import build_lsmdc_context
    from .lsmdc.report import summary

    build_lsmdc_context(raw, out, clocks={film: (scale, offset) for film, scale, offset in clocks}, **options)
    click.echo(summary(read_manifest(out)))


@click.command("features")
@click.argument("videos", type=PATH, nargs=-1, required=True)
@click.option("--model", multiple=True, required=True, help="vgg16-conv, vgg16-fc2, resnet152, or a timm name[-map].")
@click.option("--out", type=PATH, required=True, help="The folder for the .npy files.")
@extraction_options
def features_command(videos: tuple[Path, ...], model: tuple[str, ...], out: Path, **options: Any) -> None:
    """Write the frame features of video files, or of those in a folder. Run it again to resume."""
    from .features.extraction import extract_features

    result = extract_features(videos, model, out, **options)
    for name, files in result.files.items():
        click.echo(f"{name}: {len(files):,} video(s) in {out}, computed in {result.settings[name]['precision']}.")
    click.echo(f"{len(result.reused):,} reused, {len(result.dropped):,} dropped.")
    for video, error in result.dropped.items():
        click.echo(printable(f"Dropped {video.name}: {error.reason}"))


@click.command("align")
@click.argument("screenplay", type=PATH)
@click.argument("subtitles", type=PATH)
@click.option("--scale", type=ratio, default="1", metavar="RATIO", help="Multiplies subtitle times: 25/23.976.")
@click.option("--offset", default=0.0, help="Seconds added to subtitle times.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with each scene's location and action.")
def align_command(screenplay: Path, subtitles: Path, scale: float, offset: float, as_json: bool) -> None:
    """Print a screenplay's scenes, their times in the film, and how well the two files correspond."""
    from .lsmdc.alignment.timeline import MIN_CORRESPONDENCE, align

    alignment = align(screenplay, subtitles, scale=scale, offset=offset)
    if as_json:
        scenes = [
            {"start": round(timed.start, 2), "end": round(timed.end, 2), "matched_words": timed.matched_words}
            | {name: getattr(timed.scene, name) for name in ("heading", "location", "speakers", "action")}
            for timed in alignment.scenes
        ]
        click.echo(json.dumps({"correspondence": alignment.correspondence, "scenes": scenes}))
        return
    rows = [
        (number, _time(timed.start), _time(timed.end), timed.matched_words, timed.scene.heading or "(no heading)")
        for number, timed in enumerate(alignment.scenes, start=1)
    ]
    click.echo(text_table(("Scene", "Start", "End", "Matched words", "Heading"), rows))
    click.echo(
        f"\n{len(rows)} scenes, {sum(timed.matched_words > 0 for timed in alignment.scenes)} with matched dialogue. "
        f"Correspondence {alignment.correspondence:.1%}; a build needs {MIN_CORRESPONDENCE:.0%}."
    )


def _time(seconds: float) -> str:
    whole = max(0, round(seconds))
    return f"{whole // 3600}:{whole // 60 % 60:02d}:{whole % 60:02d}"


COMMANDS = (fetch, build, features_command, align_command)
