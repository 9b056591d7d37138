"""`ctxcap score` and `compare`. Imports wait until a command runs, to keep `--help` quick."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from .errors import InputError

PATH = click.Path(path_type=Path)

_SCORING_OPTIONS = (
    click.option("--dataset", type=PATH, help="A dataset folder to score against."),
    click.option("--config", help="Its config.  [default: the folder's first]"),
    click.option("--split", default="test", show_default=True, help="Its split."),
    click.option("--references", type=PATH, help='Or a file of {"id", "captions": [...]} lines.'),
    click.option("--metrics", metavar="A,B", help="The metrics.  [default: the task's]"),
    click.option("--normalise", metavar="none|news", help="What both sides go through first.  [default: the task's]"),
    click.option("--ids-from", type=PATH, help="For LSMDC's challenge format: the file whose rows video_id counts."),
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
)


def scoring_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options of every command that scores."""
    for option in reversed(_SCORING_OPTIONS):
        command = option(command)
    return command


@click.command("score")
@click.argument("predictions", type=PATH)
@scoring_options
@click.option("--allow-missing", is_flag=True, help="Score missing ids as empty captions.")
@click.option("--per-item", type=PATH, help="Write each item's scores to this file, as JSON Lines.")
def score_command(predictions: Path, per_item: Path | None, as_json: bool, **options: Any) -> None:
    """Score a file of predictions, on the papers' scale (x 100)."""
    from .files import write_jsonl
    from .scoring import score

    inputs = [path.resolve() for path in (predictions, options["references"], options["ids_from"]) if path]
    if per_item and per_item.resolve() in inputs:
        raise InputError(f"--per-item would overwrite {per_item}, which is an input. Give another name.")
    result = score(predictions, **options)
    if per_item:
        write_jsonl(per_item, ({"id": key, **scores} for key, scores in result.per_item.items()))
    fields = ("scores", "n", "signature", "intervals", "resampling")
    click.echo(json.dumps({name: getattr(result, name) for name in fields}) if as_json else str(result))


@click.command("compare")
@click.argument("predictions", type=PATH, nargs=-1, required=True)
@scoring_options
@click.option("--resamples", default=1000, show_default=True)
@click.option("--seed", default=0, show_default=True)
def compare_command(predictions: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Test each later file of predictions against the first, by the paired bootstrap."""
    from .comparison import compare

    results = compare(predictions, **options)
    click.echo(json.dumps({"comparisons": list(map(asdict, results))}) if as_json else "\n\n".join(map(str, results)))


COMMANDS = (score_command, compare_command)
