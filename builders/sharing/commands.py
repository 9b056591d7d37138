"""`ctxcap inspect`, `verify` and `publish`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ...benchmark.commands import PATH
from ...benchmark.errors import InputError


@click.command("inspect")
@click.argument("dataset", type=PATH)
@click.option("--out", type=PATH, help="The page to write.  [default: DATASET's name + -inspection.html]")
def inspect_command(dataset: Path, out: Path | None) -> None:
    """Print a dataset's statistics and drop reasons, and write a page with sample rows and alignment plots."""
    from .inspection import inspect_dataset

    page = out or Path(f"{dataset.resolve().name}-inspection.html")
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page} is no name for a page. End it with .html.")
    click.echo(f"{inspect_dataset(dataset, page)}\n\nPage: {page}")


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
@click.option("--dry-run", is_flag=True, help="Say what would be uploaded, without using the network.")
@click.option("--endpoint", help="Another Hub.  [default: $HF_ENDPOINT, or Hugging Face's]")
def publish_command(dataset: Path, repo: str, **options: Any) -> None:
    """Upload a dataset's manifest to REPO, OWNER/NAME, on the Hugging Face Hub: privately, and without text."""
    from .publish import publish_dataset

    click.echo(str(publish_dataset(dataset, repo, **options)))


COMMANDS = (inspect_command, verify_command, publish_command)
