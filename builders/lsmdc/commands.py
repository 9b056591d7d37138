"""`ctxcap fetch scripts`, `build lsmdc-context` and `align`."""

import json
from pathlib import Path

import click

from ...benchmark.options import PATH
from ...benchmark.output.display import text_table
from ...benchmark.text.clock import clock_time
from ..command_options import dataset_command
from ..download.command_options import fail_on
from ..download.defaults import SCREENPLAY_PAUSE


def ratio(text: str) -> float:
    """A number, or a quotient such as 25/23.976."""
    numerator, _, denominator = str(text).partition("/")
    try:
        return float(numerator) / float(denominator or 1)
    except ZeroDivisionError as error:
        raise ValueError(f"{text} divides by zero") from error


@click.command("scripts")
@click.argument("raw", type=PATH)
@click.option("--links", type=PATH, help="A local list of `film id,address` lines, in place of the paper's.")
@click.option("--pause", default=SCREENPLAY_PAUSE, show_default=True, help="Seconds between two requests.")
def scripts_command(raw: Path, links: Path | None, pause: float) -> None:
    """Download the paper's screenplays into RAW/scripts. Run it again to resume."""
    from .fetch import fetch_scripts

    result = fetch_scripts(raw, links=links, pause=pause)
    click.echo(str(result))
    fail_on(result.failed, None)


build_command = dataset_command(
    "lsmdc-context",
    "Build LSMDC-Context in OUT from RAW/annotations, RAW/scripts and RAW/subtitles.",
    click.option(
        "--min-overlap", default=0.333, show_default=True, help="Least caption/context overlap of an AD film."
    ),
    click.option("--min-script-overlap", default=0.9, show_default=True, help="The same for script captions."),
    click.option(
        "--context",
        type=click.Choice(["window", "scene"]),
        default="window",
        show_default=True,
        help="A window around the clip's place, or the paper's scene cropped at both ends.",
    ),
    click.option(
        "--clock",
        "clocks",
        type=(str, ratio, float),
        multiple=True,
        callback=lambda context, option, clocks: {film: (scale, offset) for film, scale, offset in clocks},
        metavar="FILM SCALE OFFSET",
        help="LSMDC time = subtitle time x SCALE + OFFSET seconds, for one film; otherwise it is estimated.",
    ),
)


@click.command("align")
@click.argument("screenplay", type=PATH)
@click.argument("subtitles", type=PATH)
@click.option("--scale", type=ratio, default="1", metavar="RATIO", help="Multiplies subtitle times: 25/23.976.")
@click.option("--offset", default=0.0, help="Seconds added to subtitle times.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with each scene's location and action.")
def align_command(screenplay: Path, subtitles: Path, scale: float, offset: float, as_json: bool) -> None:
    """Print a screenplay's scenes, their times in the film, and how well the two files correspond."""
    from .alignment.scene_times import align
    from .alignment.timeline import MIN_CORRESPONDENCE

    alignment = align(screenplay, subtitles, scale=scale, offset=offset)
    if as_json:
        scenes = [
            {"start": round(timed.start, 2), "end": round(timed.end, 2), "matched_words": timed.matched_words}
            | {name: getattr(timed.scene, name) for name in ("heading", "location", "speakers", "action")}
            for timed in alignment.scenes
        ]
        doubtful = [
            {"start": round(stretch.start, 2), "end": round(stretch.end, 2), "reason": stretch.reason}
            for stretch in alignment.doubtful
        ]
        click.echo(json.dumps({"correspondence": alignment.correspondence, "scenes": scenes, "doubtful": doubtful}))
        return
    rows = [
        (
            number,
            clock_time(timed.start),
            clock_time(timed.end),
            timed.matched_words,
            timed.scene.heading or "(no heading)",
        )
        for number, timed in enumerate(alignment.scenes, start=1)
    ]
    click.echo(text_table(("Scene", "Start", "End", "Matched words", "Heading"), rows))
    click.echo(
        f"\n{len(rows)} scenes, {sum(timed.matched_words > 0 for timed in alignment.scenes)} with matched dialogue. "
        f"Correspondence {alignment.correspondence:.1%}; a build needs {MIN_CORRESPONDENCE:.0%}."
    )
    for stretch in alignment.doubtful:
        click.echo(f"Doubtful from {clock_time(stretch.start)} to {clock_time(stretch.end)}. {stretch.reason}")
