"""Train the weights of DeBERTa's event network from a folder of the public sets."""

from pathlib import Path

import click
import torch
from ctxcap.benchmark.errors import InputError
from ctxcap.benchmark.files import replacing
from ctxcap.benchmark.knowledge.models.pieces import deberta_vocabulary
from ctxcap.benchmark.knowledge.models.reader import DebertaReader, best_device, untrained_events
from safetensors.torch import save_file

from .evaluation import count, table
from .examples import LONGEST, Example
from .fitting import FINISHING, LEARNING, fit
from .frames import read_geneva, read_maven
from .learner import Learner
from .model_labelled import read_model_labelled
from .sources import names_in, read_m2e2, read_rams, read_wikievents
from .targets import targets_of


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--hold-out", is_flag=True, help="Leave some documents out, and print the F1 on them by type.")
def main(folder: Path, out: Path, hold_out: bool) -> None:
    """Train on the public sets in FOLDER and on the model-labelled sentences, and write the weights to OUT.

    FOLDER holds wikievents/{train,dev,test}.jsonl and rams/{dev,test}.jsonlines, as published.

    It also holds m2e2*.jsonl, maven*.jsonl and geneva*.jsonl. A line has one sentence's `words` and `events`, and for
    M2E2 an `id` such as DOCUMENT_3. An event has a `type`, a `trigger` and any `arguments`, each with a `role`. A
    trigger and an argument have a `start` and an exclusive `end`, in words.
    """
    torch.manual_seed(0)
    try:
        examples = _read_examples(folder)
        learner = Learner(untrained_events(best_device()))
        kept = [example for example in examples if not (hold_out and example.held_out)]
        sentences = targets_of(kept, deberta_vocabulary())
    except InputError as error:
        raise click.ClickException(str(error)) from error
    fit(learner, sentences, LEARNING)
    fit(learner, sentences, FINISHING)
    with replacing(out) as partial:
        save_file({name: weight.half().cpu() for name, weight in learner.network.state_dict().items()}, partial)
    if hold_out:
        held_out = [example for example in examples if example.held_out]
        reader = DebertaReader(learner.network)
        click.echo(table(count(held_out, reader.read([tuple(example.words) for example in held_out], "float32"))))


def _read_examples(folder: Path) -> list[Example]:
    readers = (read_m2e2, read_wikievents, read_rams, read_maven, read_geneva)
    examples = [example for read in readers for example in read(folder)]
    examples += read_model_labelled(names_in(folder))
    return [example for example in examples if 0 < len(example.words) <= LONGEST]


main()
