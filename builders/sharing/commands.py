"""`ctxcap inspect`, `verify` and `publish`, and `fetch` and `build` with --from."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ...benchmark.dataset.manifest import read_manifest
from ...benchmark.errors import InputError
from ...benchmark.options import PATH, overwrite_option
from ...benchmark.output.display import printable
from ..command_options import build_options
from ..download.command_options import fail_on, metadata_option, video_options, wayback_option

_FROM = click.option("--from", "manifest", type=PATH, required=True, metavar="MANIFEST", help="The build to repeat.")


@click.command("replay")
@click.argument("raw", type=PATH)
@_FROM
@click.option("--only", metavar="KIND", help="Fetch one kind of source, such as videos, articles or scripts.")
@click.option("--pause", type=float, help="Seconds between two requests.  [default: as for each kind of source]")
@wayback_option
@click.option("--links", type=PATH, help="A local list of `film id,address` lines, in place of the manifest's.")
@metadata_option
@video_options
def fetch_replay(raw: Path, manifest: Path, **options: Any) -> None:
    """Download what a manifest's rows were made from. `ctxcap fetch RAW --from MANIFEST` does the same."""
    from .replay import fetch_from_manifest

    given = {name: value for name, value in options.items() if value is not None}
    result = fetch_from_manifest(manifest, raw, **given)
    click.echo(str(result))
    for url, reason in result.lost.items():
        click.echo(printable(f"Lost {url}: {reason}"))
    fail_on(result.failed, result.stopped)


@click.command("replay")
@_FROM
@click.option("--only", hidden=True)
@build_options(None)
def build_replay(raw: Path, out: Path, manifest: Path, only: str | None, **options: Any) -> None:
    """Build a manifest's rows, by default with its knowledge, features and fps.

    `ctxcap build RAW OUT --from MANIFEST` does the same.
    """
    from .replay import build_from_manifest
    from .verify import verify_dataset

    if only:
        dataset = read_manifest(manifest).dataset
        if dataset != only:
            raise InputError(f"{manifest} is of {dataset}, not of {only}. Run `ctxcap build {dataset}`.")
    source_of = click.get_current_context().get_parameter_source
    given = {name: value for name, value in options.items() if source_of(name) is not ParameterSource.DEFAULT}
    build_from_manifest(manifest, raw, out, **given)
    click.echo(str(verify_dataset(out, against=manifest)))


@click.command("inspect")
@click.argument("dataset", type=PATH)
@click.option("--out", type=PATH, help="The page to write.  [default: DATASET's name + -inspection.html]")
@click.option("--raw", type=PATH, help="The raw folder, to show frames of its videos.")
@click.option("--rows-with-frames", default=1000, show_default=True, help="How many of the worst rows get frames.")
@overwrite_option
def inspect_command(dataset: Path, out: Path | None, **options: Any) -> None:
    """Print a dataset's statistics and what it left out, and write a page on which to check any row."""
    from .inspection import inspect_dataset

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
    from .verify import verify_dataset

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
    from .publish import publish_dataset

    click.echo(str(publish_dataset(dataset, repo, **options)))
