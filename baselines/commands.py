"""`ctxcap train` and `ctxcap predict`."""

from pathlib import Path
from typing import Any

import click

from ..benchmark.options import PATH


def _pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if wrong := [value for value in values if "=" not in value]:
        raise click.BadParameter(f"{wrong[0]!r} is not NAME=VALUE, such as epochs=5.")
    return {name: value for name, _, value in (text.partition("=") for text in values)}


@click.command("train")
@click.argument("model")
@click.argument("dataset", type=PATH)
@click.option("--out", type=PATH, required=True, help="The run folder. An unfinished run in it is resumed.")
@click.option("--config", help="The dataset's config.  [default: the folder's first, with features if needed]")
@click.option("--preset", type=click.Choice(["paper", "small"]), default="paper", show_default=True)
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", callback=_pairs, help="Change a setting.")
@click.option(
    "--summaries", type=PATH, multiple=True, help="A file of articles and summaries to pretrain a pointer on."
)
@click.option("--word2vec", metavar="FILE", help="Initial word vectors: a file, or hf://OWNER/REPOSITORY/FILE.")
def train_command(model: str, dataset: Path, out: Path, **options: Any) -> None:
    """Train a baseline. The small preset is for two cores.

    \b
    MODEL is one of
      kavd, vd, vd-pointer, vd-gate, kavd-no-video, article-only
      s2vt-pointer, s2vt, s2vt-article-only
      t5-context
    """
    from .training.train import train

    click.echo(f"The run is in {train(model, dataset, out, **options)}.")


@click.command("predict")
@click.argument("model", metavar="MODEL_OR_RUN")
@click.argument("dataset", type=PATH)
@click.option("--config", help="The dataset's config.  [default: the run's, or the folder's first]")
@click.option("--split", default="test", show_default=True)
@click.option("--out", type=PATH, required=True, help="The file to write, as JSON Lines.")
@click.option(
    "--explain",
    is_flag=False,
    flag_value="",
    metavar="[PAGE]",
    help="Also write a page that shows attention and p_gen.  [default: beside --out, as .html]",
)
@click.option("--shuffle-contexts", is_flag=True, help="Give every row another's contexts, as a control.")
def predict_command(model: str, dataset: Path, out: Path, explain: str | None, **options: Any) -> None:
    """Write a baseline's captions for a split.

    Give a folder made by `ctxcap train`, or `lead` (the context's first sentence), `nearest` (the sentence at the
    clip's position), `title` (the video's title) or `constant` (one training caption for all).
    """
    from .prediction import predict

    page = None if explain is None else Path(explain or out.with_name(f"{out.name.removesuffix('.jsonl')}.html"))
    captions = predict(model, dataset, out=out, explain=page, **options)
    click.echo(f"Wrote {len(captions):,} captions to {out}{f', and their explanation to {page}' if page else ''}.")


COMMANDS = (train_command, predict_command)
