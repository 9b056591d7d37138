"""`ctxcap train` and `ctxcap predict`."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ..benchmark.options import PATH, allow_leaks_option, option_group, overwrite_option
from ..benchmark.outputs import is_stream
from .experiments.commands import describe_command, experiment_command
from .options import name_value_pairs, training_options
from .recipes import recipes
from .registry import PREDICTORS, typed_value

_TRAIN_HELP = """Train a baseline. An interrupted command resumes when it is repeated.

\b
MODEL is one of
""" + "\n".join(f"  {', '.join(recipe['models'])}" for recipe in recipes().values())


@click.command("train", help=_TRAIN_HELP)
@click.argument("model")
@click.argument("dataset", type=PATH)
@click.option("--out", type=PATH, required=True, help="The run folder. An unfinished run in it is resumed.")
@click.option("--config", help="The dataset's config.  [default: the folder's first, with features if needed]")
@training_options
@overwrite_option
def train_command(model: str, dataset: Path, out: Path, **options: Any) -> None:
    from .training.train import train

    click.echo(f"The run is in {train(model, dataset, out, **options)}.")


_PREDICT_HELP = """Write a model's captions for a split. An interrupted command resumes when it is repeated.

\b
MODEL_OR_RUN is a folder made by `ctxcap train`,
your own predictor as module:name, or one of
""" + "\n".join(f"  {name:<11}{entry.summary}" for name, entry in PREDICTORS.items())


@click.command("predict", help=_PREDICT_HELP)
@click.argument("model", metavar="MODEL_OR_RUN")
@click.argument("dataset", type=PATH)
@click.option("--config", help="The dataset's config.  [default: the run's, or the folder's first]")
@click.option("--split", default="test", show_default=True, help="The split to caption.")
@click.option("--out", type=PATH, required=True, help="The file to write, as JSON Lines.")
@click.option("--raw", type=PATH, help="The folder that the dataset was built from, for a model that reads videos.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Caption only the first N rows.")
@click.option(
    "--explain",
    is_flag=False,
    flag_value="",
    metavar="[PAGE]",
    help="Also write a page that shows what a pointer copied.  [default: beside --out, as .html]",
)
@click.option("--shuffle-contexts", is_flag=True, help="Give every row another's contexts, as a control.")
@click.option("--shuffle-videos", is_flag=True, help="Give every row another's video, as a control.")
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=name_value_pairs,
    help="An argument for the predictor's class. VALUE is read as JSON if it is valid JSON, and else as text.",
)
@allow_leaks_option
@overwrite_option
@option_group(*(entry.options for entry in PREDICTORS.values() if entry.options))
def predict_command(
    model: str,
    dataset: Path,
    *,
    config: str | None,
    split: str,
    out: Path,
    raw: Path | None,
    limit: int | None,
    explain: str | None,
    shuffle_contexts: bool,
    shuffle_videos: bool,
    settings: dict[str, str],
    allow_leaks: bool,
    overwrite: bool,
    **predictor_options: object,
) -> None:
    from .predict import predict

    source_of = click.get_current_context().get_parameter_source
    given = {name: value for name, value in predictor_options.items() if source_of(name) != ParameterSource.DEFAULT}
    page = None if explain is None else Path(explain or out.with_name(f"{out.name.removesuffix('.jsonl')}.html"))
    captions = predict(
        model,
        dataset,
        config=config,
        split=split,
        out=out,
        explain=page,
        shuffle_contexts=shuffle_contexts,
        shuffle_videos=shuffle_videos,
        raw=raw,
        limit=limit,
        settings={name: typed_value(value) for name, value in settings.items()} | given,
        allow_leaks=allow_leaks,
        overwrite=overwrite,
    )
    explained = f", and their explanation to {page}" if page else ""
    click.echo(f"Wrote {len(captions):,} captions to {out}{explained}.", err=is_stream(out))


COMMANDS = (train_command, predict_command, experiment_command, describe_command)
