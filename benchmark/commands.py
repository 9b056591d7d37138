"""`ctxcap score`, `compare`, `extract` and `manual`. Imports wait until a command runs, to keep `--help` quick."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .formats.options import Columns, column_options, prediction_column_options, wrapping_options
from .options import PATH, option_group, overwrite_option

if TYPE_CHECKING:
    from .outputs import Output
    from .scoring.differences import Comparisons
    from .scoring.results import Scores

_EXTRACTOR = click.option(
    "--extractor", metavar="NAME", help="The extractor of entities and events: a built-in version, or module:name."
)
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_PER_ITEM = option_group(
    click.option("--per-item", type=PATH, help="Write each item's scores to this file, as JSON Lines."),
    overwrite_option,
)
_ALLOW_MISSING = click.option("--allow-missing", is_flag=True, help="Score missing ids as empty captions.")
_BY = click.option("--by", metavar="COLUMN", help="Also give the scores for each value of this column, such as film.")
reference_options = option_group(
    click.option("--dataset", type=PATH, help="A dataset to score against: a folder, or a name such as cmd-ad."),
    click.option("--config", help="Its config.  [default: the folder's first]"),
    click.option("--split", default="test", show_default=True, help="Its split."),
    click.option("--references", type=PATH, help='Or a file of {"id", "captions": [...]} lines.'),
)
scoring_options = option_group(
    reference_options,
    click.option(
        "--metrics",
        metavar="A,B",
        help="Each a name, name@VERSION, module:name, or paper for the dataset's usual table.  [default: the task's]",
    ),
    click.option("--normalise", metavar="none|news", help="What both sides go through first.  [default: the task's]"),
    click.option("--ids-from", type=PATH, help="For LSMDC's challenge format: the file whose rows video_id counts."),
    _EXTRACTOR,
    _JSON,
    column_options,
)


@click.command("score")
@click.argument("predictions", type=PATH)
@scoring_options
@wrapping_options
@_ALLOW_MISSING
@click.option("--subset", is_flag=True, help="Score only the ids that the predictions have. The signature says so.")
@_BY
@_PER_ITEM
def score_command(predictions: Path, per_item: Path | None, overwrite: bool, as_json: bool, **options: Any) -> None:
    """Score a file of predictions, on the papers' scale (x 100)."""
    from .scoring.scorer import score

    items = _items_file(per_item, "score", [predictions], options, overwrite=overwrite)
    _report(score(predictions, **options), items, as_json=as_json)


@click.command("compare")
@click.argument("predictions", type=PATH, nargs=-1, required=True)
@scoring_options
@wrapping_options
@click.option("--latex", is_flag=True, help="Print a LaTeX table, with a row for each file.")
@_ALLOW_MISSING
@click.option("--subset", is_flag=True, help="Score the ids that all files have, and not those of each pair.")
@_BY
@_PER_ITEM
@click.option("--resamples", default=1000, show_default=True, help="For the test and for the intervals.")
@click.option("--seed", default=0, show_default=True, help="Of the resampling.")
def compare_command(
    predictions: tuple[Path, ...], per_item: Path | None, overwrite: bool, as_json: bool, latex: bool, **options: Any
) -> None:
    """Test each later file of predictions against the first, with a paired test."""
    from .scoring.comparison import compare

    if latex and as_json:
        raise click.UsageError("Give --latex or --json, and not both.")
    if latex and not options["allow_missing"]:
        options["subset"] = True  # the rows of one table must be of the same items
    items = _items_file(per_item, "compare", predictions, options, overwrite=overwrite)
    result = compare(predictions, **options)
    _report(result, items, as_json=as_json, text=result.latex() if latex else None)


@click.command("extract")
@click.argument("captions", type=PATH)
@_EXTRACTOR
@click.option(
    "--precision",
    type=click.Choice(["auto", "float32"]),
    default="float32",
    show_default=True,
    help="float32 is exact, as in scoring. auto is quicker where the hardware has bfloat16.",
)
@prediction_column_options
def extract_command(captions: Path, columns: Columns, **options: Any) -> None:
    """Print each caption's entities and events, as JSON Lines."""
    from .knowledge.extraction import extract, read_texts

    texts = read_texts(captions, columns)
    for (key, _), knowledge in zip(texts, extract([text for _, text in texts], **options), strict=True):
        click.echo(json.dumps({"id": key, **knowledge}))


@click.group()
def manual() -> None:
    """Entity and event F1 from people's annotations."""


@manual.command("export")
@click.argument("predictions", type=PATH, nargs=-1)
@reference_options
@column_options
@wrapping_options
@click.option("--out", type=PATH, required=True, help="The folder for the files.")
@overwrite_option
def export_command(predictions: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Write a fixed sample of 50 references, and each system's captions for them, to be annotated."""
    from .scoring.manual import export_manual_sample

    click.echo("\n".join(map(str, export_manual_sample(predictions, out, **options))))


@manual.command("score")
@click.argument("predictions", type=PATH)
@click.argument("references", type=PATH)
@click.option(
    "--metrics",
    metavar="A,B",
    default="entity_f1@exact,event_f1@exact",
    show_default=True,
    help="The versions of the two metrics, which differ in what counts as a match.",
)
@_JSON
@_PER_ITEM
def manual_score_command(
    predictions: Path, references: Path, metrics: str, per_item: Path | None, overwrite: bool, as_json: bool
) -> None:
    """Score a system's annotated file against the references' annotated file."""
    from .scoring.manual import score_manual

    items = _items_file(per_item, "manual score", [predictions], {"references": references}, overwrite=overwrite)
    _report(score_manual(predictions, references, metrics=metrics), items, as_json=as_json)


@manual.command("agreement")
@click.argument("annotations", type=PATH)
@click.argument("predictions", type=PATH, nargs=-1, required=True)
@reference_options
@column_options
@wrapping_options
@_EXTRACTOR
@_JSON
def agreement_command(annotations: Path, predictions: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Compare the systems' ranking by the annotated folder of `manual export` with their ranking by the extractor."""
    from .scoring.agreement import manual_agreement

    agreement = manual_agreement(annotations, predictions, **options)
    click.echo(json.dumps(asdict(agreement)) if as_json else str(agreement))


def _items_file(
    path: Path | None, command: str, predictions: Sequence[Path], options: Mapping[str, Any], *, overwrite: bool
) -> "Output | None":
    """Refused before the scoring, if it may not be written."""
    if path is None:
        return None
    from .dataset.named import dataset_folder
    from .metrics.judge import PROMPT_VARIABLE
    from .outputs import output_file
    from .provenance import provenance_path

    inputs = [*predictions, *map(provenance_path, predictions), options.get("references"), options.get("ids_from")]
    inputs.append(os.environ.get(PROMPT_VARIABLE) or None)
    if options.get("dataset"):
        inputs.append(dataset_folder(options["dataset"]))
    return output_file(path, command, inputs=inputs, overwrite=overwrite)


def _report(result: "Scores | Comparisons", items: "Output | None", *, as_json: bool, text: str | None = None) -> None:
    from .files import write_jsonl

    if items:
        with items.writing() as path:
            write_jsonl(path, result.item_lines())
    click.echo(json.dumps(result.as_dict()) if as_json else text or str(result))


COMMANDS = (score_command, compare_command, extract_command, manual)
