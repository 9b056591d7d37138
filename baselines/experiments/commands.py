"""`ctxcap experiment` and `ctxcap describe`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ...benchmark.formats.options import prediction_column_options, wrapping_options
from ...benchmark.options import PATH, allow_leaks_option, overwrite_option
from ..options import training_options

_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the table.")


@click.command("experiment")
@click.argument("models", metavar="MODEL...", nargs=-1, required=True)
@click.option("--dataset", type=PATH, required=True, help="A dataset's folder, or a name such as cmd-ad.")
@click.option("--out", type=PATH, required=True, help="The folder for the runs, the predictions and the table.")
@click.option("--config", help="The dataset's config.  [default: the folder's first, with features if needed]")
@click.option("--split", default="test", show_default=True, help="The split to predict and score.")
@click.option("--seeds", type=click.IntRange(min=1), default=3, show_default=True, help="Runs of a trainable model.")
@training_options
@click.option("--raw", type=PATH, help="The folder that the dataset was built from, for a model that reads videos.")
@click.option("--metrics", metavar="A,B", help="As for `ctxcap score`.  [default: the task's]")
@click.option("--controls/--no-controls", default=True, help="Add the shuffled and built-in controls.  [default: yes]")
@prediction_column_options
@wrapping_options
@allow_leaks_option
@overwrite_option
@_JSON
def experiment_command(models: tuple[str, ...], dataset: Path, out: Path, as_json: bool, **options: Any) -> None:
    """Train, predict and score several models with their controls, and print the table. Repeat it to resume.

    A MODEL is anything that `ctxcap train` or `ctxcap predict` takes, or a file of predictions. Its own settings may
    follow its name within quotes, as in "s2vt hidden=64".
    """
    from .experiment import run_experiment

    experiment = run_experiment(models, dataset, out, **options)
    click.echo(json.dumps(asdict(experiment)) if as_json else str(experiment))


@click.command("describe")
@click.argument("datasets", metavar="DATASET...", type=PATH, nargs=-1, required=True)
@_JSON
def describe_command(datasets: tuple[Path, ...], as_json: bool) -> None:
    """Print each dataset's films or stories, clips, mean duration, sentences and vocabulary."""
    from .describe import describe_dataset, statistics_table

    described = [each for dataset in datasets for each in describe_dataset(dataset)]
    click.echo(json.dumps([asdict(each) for each in described]) if as_json else statistics_table(described))
