"""`ctxcap score`. Imports wait until a command runs, to keep `--help` quick."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from .display import figure, text_table

PATH = click.Path(path_type=Path)

_SCORING_OPTIONS = (
    click.option("--dataset", type=PATH, help="A dataset folder to score against."),
    click.option("--config", help="Its config.  [default: the folder's first]"),
    click.option("--split", default="test", show_default=True, help="Its split."),
    click.option("--references", type=PATH, help='Or a file of {"id", "captions": [...]} lines.'),
    click.option("--metrics", metavar="A,B", help="The metrics.  [default: the task's]"),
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
    from .errors import InputError
    from .files import write_jsonl
    from .metrics import METRICS
    from .scoring import score

    inputs = [path.resolve() for path in (predictions, options["references"], options["ids_from"]) if path]
    if per_item and per_item.resolve() in inputs:
        raise InputError(f"--per-item would overwrite {per_item}, which is an input. Give another name.")
    result = score(predictions, **options)
    if per_item:
        write_jsonl(per_item, ({"id": key, **scores} for key, scores in result.per_item.items()))
    if as_json:
        click.echo(json.dumps({"scores": result.scores, "n": result.n, "signature": result.signature}))
        return
    click.echo(text_table(("Metric", "Score"), ((METRICS[m].title, figure(v)) for m, v in result.scores.items())))
    click.echo(f"\n{result.n:,} items. Signature: {result.signature}")


COMMANDS = (score_command,)
