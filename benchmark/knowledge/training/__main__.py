"""Train the extractor's weights from a folder of the public sets."""

from pathlib import Path

import click
import torch
from safetensors.torch import save_file

from ...errors import InputError
from ...files import replacing
from ..encoder import Encoder
from ..reader import Reader
from .evaluation import count, table
from .examples import LONGEST
from .fitting import FINISHING, LEARNING, encode, fit
from .model_labelled import read_model_labelled
from .sources import names_in, read_m2e2, read_rams, read_wikievents


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--hold-out", is_flag=True, help="Leave some documents out, and print the F1 on them by type.")
def main(folder: Path, out: Path, hold_out: bool) -> None:
    """Train on M2E2, WikiEvents and RAMS in FOLDER, and on the model-labelled sentences; write the weights to OUT."""
    try:
        public = [*read_m2e2(folder), *read_wikievents(folder), *read_rams(folder)]
        examples = [e for e in (*public, *read_model_labelled(names_in(folder))) if 0 < len(e.words) <= LONGEST]
        encoder = Encoder(torch.device("cuda" if torch.cuda.is_available() else "cpu"))
    except InputError as error:
        raise click.ClickException(str(error)) from error
    sentences = encode(encoder, examples)
    kept = [sentence for sentence in sentences if not sentence.example.held_out]
    # The long first stage is the same either way, so the estimate is of nearly the weights that ship.
    network = fit(encoder, kept if hold_out else sentences, FINISHING, fit(encoder, kept, LEARNING))
    with replacing(out) as partial:
        save_file({name: weight.half().cpu() for name, weight in network.state_dict().items()}, partial)
    if hold_out:
        held = [example for example in examples if example.held_out]
        click.echo(table(count(held, Reader(out).read([tuple(example.words) for example in held]))))


main()
