"""`ctxcap predict`."""

from pathlib import Path

import click

from ..benchmark.commands import PATH


@click.command("predict")
@click.argument("model")
@click.argument("dataset", type=PATH)
@click.option("--config", help="The dataset's config.  [default: the folder's first]")
@click.option("--split", default="test", show_default=True)
@click.option("--out", type=PATH, required=True, help="The file to write, as JSON Lines.")
def predict_command(model: str, dataset: Path, config: str | None, split: str, out: Path) -> None:
    """Write a baseline's captions for a split.

    MODEL is `lead` (the context's first sentence) or `nearest` (the sentence at the clip's position).
    """
    from .prediction import predict

    captions = predict(model, dataset, config=config, split=split, out=out)
    click.echo(f"Wrote {len(captions):,} captions to {out}.")


COMMANDS = (predict_command,)
