"""The builders' commands. Imports wait until a command runs, to keep `--help` quick."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ...benchmark.errors import InputError
from ...benchmark.options import PATH, overwrite_option
from ...benchmark.output.display import counted, printable, text_table
from ...benchmark.text.clock import clock_time
from ..features.options import NAMED_SETS
from .build import build
from .fetch import fetch
from .options import extraction_options, ratio


@click.command("features")
@click.argument("videos", type=PATH, nargs=-1, required=True)
@click.option("--model", multiple=True, required=True, help=f"{NAMED_SETS}, or a timm model's name.")
@click.option("--out", type=PATH, required=True, help="The folder for the .npy files.")
@extraction_options
@overwrite_option
def features_command(videos: tuple[Path, ...], model: tuple[str, ...], out: Path, **options: Any) -> None:
    """Write the frame features of videos and pictures, or of all those in a folder. Run it again to resume."""
    from ..features.extraction import extract_features

    result = extract_features(videos, model, out, **options)
    for name, files in result.files.items():
        click.echo(
            f"{name}: {counted(len(files), 'video')} in {out}, computed in {result.settings[name]['precision']}."
        )
    click.echo(f"{len(result.reused):,} reused, {len(result.dropped):,} dropped, {len(result.skipped):,} skipped.")
    for video, error in result.dropped.items():
        click.echo(printable(f"Dropped {video}: {error.reason}"))


@click.command("align")
@click.argument("screenplay", type=PATH)
@click.argument("subtitles", type=PATH)
@click.option("--scale", type=ratio, default="1", metavar="RATIO", help="Multiplies subtitle times: 25/23.976.")
@click.option("--offset", default=0.0, help="Seconds added to subtitle times.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with each scene's location and action.")
def align_command(screenplay: Path, subtitles: Path, scale: float, offset: float, as_json: bool) -> None:
    """Print a screenplay's scenes, their times in the film, and how well the two files correspond."""
    from ..lsmdc.alignment.scene_times import align
    from ..lsmdc.alignment.timeline import MIN_CORRESPONDENCE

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
    rows = []
    for number, timed in enumerate(alignment.scenes, start=1):
        heading = timed.scene.heading or "(no heading)"
        rows.append((number, clock_time(timed.start), clock_time(timed.end), timed.matched_words, heading))
    click.echo(text_table(("Scene", "Start", "End", "Matched words", "Heading"), rows))
    click.echo(
        f"\n{len(rows)} scenes, {sum(timed.matched_words > 0 for timed in alignment.scenes)} with matched dialogue. "
        f"Correspondence {alignment.correspondence:.1%}; a build needs {MIN_CORRESPONDENCE:.0%}."
    )
    for stretch in alignment.doubtful:
        click.echo(f"Doubtful from {clock_time(stretch.start)} to {clock_time(stretch.end)}. {stretch.reason}")


@click.command("inspect")
@click.argument("dataset", type=PATH)
@click.option("--out", type=PATH, help="The page to write.  [default: DATASET's name + -inspection.html]")
@click.option("--raw", type=PATH, help="The raw folder, to show frames of its videos.")
@click.option("--rows-with-frames", default=1000, show_default=True, help="How many of the worst rows get frames.")
@overwrite_option
def inspect_command(dataset: Path, out: Path | None, **options: Any) -> None:
    """Print a dataset's statistics and what it left out, and write a page on which to check any row."""
    from ..sharing.inspection import inspect_dataset

    page = out or Path(f"{dataset.resolve().name}-inspection.html")
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page} is no name for a page. End it with .html.")
    summary = inspect_dataset(dataset, page, **options)
    click.echo(f"{summary}\n\nPage: {page}")


@click.command("verify")
@click.argument("dataset", type=PATH)
@click.option("--against", type=PATH, metavar="MANIFEST", help="Another build's manifest, to compare the rows with.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every id.")
def verify_command(dataset: Path, against: Path | None, as_json: bool) -> None:
    """Check a dataset folder against its manifest. Exits with 1 on any fault or difference."""
    from ..sharing.verify import verify_dataset

    result = verify_dataset(dataset, against=against)
    click.echo(json.dumps({"ok": result.ok, **asdict(result)}) if as_json else str(result))
    if result.faults:
        raise InputError(f"{dataset} is damaged. {result.faults[0]} Build or copy it again.")
    if not result.ok:
        raise InputError(f"{dataset} is whole, but its rows are not those of {against}. Say so when you report scores.")


@click.command("publish")
@click.argument("dataset", type=PATH)
@click.argument("repo")
@click.option("--public", is_flag=True, help="Let anyone see it.")
@click.option("--i-hold-the-rights", is_flag=True, help="Upload the captions, contexts and features too.")
@click.option("--hide-test", is_flag=True, help="Upload the rows, but the test rows without their targets.")
@click.option("--dry-run", is_flag=True, help="Say what would be uploaded, without using the network.")
@click.option("--endpoint", help="Another Hub.  [default: $HF_ENDPOINT, or Hugging Face's]")
def publish_command(dataset: Path, repo: str, **options: Any) -> None:
    """Upload a dataset's manifest to REPO, OWNER/NAME, on the Hugging Face Hub: privately, and without text."""
    from ..sharing.publish import publish_dataset

    click.echo(str(publish_dataset(dataset, repo, **options)))


COMMANDS = (fetch, build, features_command, align_command, inspect_command, verify_command, publish_command)
