"""From a model's name and a dataset folder to a run folder."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from filelock import FileLock, Timeout

from ...benchmark.dataset.folder import open_split
from ...benchmark.dataset.manifest import read_manifest
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath, file_hash
from ..data.examples import Example, Inputs, check_config, choose_inputs
from ..data.summaries import read_summaries
from ..data.vocabulary import build_vocabulary
from ..data.word2vec import find_vectors, read_vectors
from ..models import new_word_model
from ..models.base import Captioner
from ..runs.run import CHECKPOINT, CONFIG, Description, read_description, save_run
from ..settings import Preset, Settings, settings_for
from .checkpoint import Checkpoint
from .loop import Trainer
from .stages import Stage, load_stages, stage_names

log = logging.getLogger(__name__)

_LOCK = ".ctxcap-run"


def train(
    model: str,
    dataset: StrPath,
    out: StrPath,
    *,
    config: str | None = None,
    preset: Preset = "paper",
    settings: Mapping[str, object] | None = None,
    summaries: StrPath | Sequence[StrPath] = (),
    word2vec: StrPath | None = None,
) -> Path:
    """Train the named model into the run folder `out`, or resume it there, and return that path.

    `settings` change the preset's. `summaries` are files of articles and summaries to pretrain a pointer on.
    `word2vec` is a file of word vectors, or `hf://OWNER/REPOSITORY/FILE`.
    """
    folder, dataset = Path(out), Path(dataset)
    films = open_split(dataset, config, "train").task.genre == "films"
    chosen = settings_for(model, preset, settings, films=films)
    inputs = choose_inputs(model, chosen, dataset, config)
    check_config(model, chosen, inputs, dataset, inputs.task)
    if word2vec and chosen.family == "t5":
        raise InputError(f"{model} has its own word vectors. Leave --word2vec out.")
    files = [Path(path) for path in ([summaries] if isinstance(summaries, str | os.PathLike) else summaries)]
    vectors = find_vectors(os.fspath(word2vec)) if word2vec else None
    names = stage_names(chosen, inputs, summaries=bool(files))
    hashes = [file_hash(path) for path in files], file_hash(vectors) if vectors else None
    description = Description(model, chosen, inputs, read_manifest(dataset).hash, names, *hashes)

    # The loop casts by itself: accelerate's precision cannot change within a process. Stages leave parts unused.
    accelerator = Accelerator(
        mixed_precision="no", kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)]
    )
    checkpoint = Checkpoint(folder / CHECKPOINT, description.as_json())
    with _claimed(folder) if accelerator.is_main_process else nullcontext():
        if (folder / CONFIG).exists():
            _check_same(folder, read_description(folder).as_json(), checkpoint.run)
            log.info("%s is already trained.", folder)
            return folder
        if checkpoint.path.exists():
            _check_same(folder, checkpoint.read_header()[0], checkpoint.run)
        with accelerator.main_process_first():
            stages = load_stages(names, dataset, inputs, read_summaries(files, chosen.context_words))
            network = _new_model(chosen, inputs, stages, vectors)
        Trainer(network, checkpoint, accelerator).fit(stages)
        if accelerator.is_main_process:
            save_run(folder, description, network, sorted({example.id for example in _own_rows(stages)}))
            checkpoint.path.unlink()
        accelerator.wait_for_everyone()
    return folder


def _own_rows(stages: Sequence[Stage]) -> list[Example]:
    """The dataset's training rows, each once for a caption that it has."""
    rows = (example for stage in stages if stage.name != "summaries" for example in stage.training)
    return list({(example.id, example.caption): example for example in rows}.values())


def _new_model(settings: Settings, inputs: Inputs, stages: Sequence[Stage], vectors: Path | None) -> Captioner:
    torch.manual_seed(settings.seed)
    if settings.family == "t5":
        from ..models.t5 import T5Context

        return T5Context(settings, inputs)
    summaries = [example for stage in stages if stage.name == "summaries" for example in stage.training]
    vocabulary = build_vocabulary(_own_rows(stages), summaries, settings, inputs.normalisation)
    model = new_word_model(settings, inputs, vocabulary)
    if vectors:
        found = read_vectors(vectors, set(vocabulary.words), settings.embedding)
        if not found:
            raise InputError(f"{vectors} has none of the vocabulary's words. Check that it is the right file.")
        log.info("%s has vectors for %d of %d words.", vectors, len(found), len(vocabulary))
        known = torch.stack([torch.tensor(vector) for vector in found.values()])
        model.embedding.weight.data *= known.std()  # the other words start on the same scale
        model.embedding.weight.data[vocabulary.ids(found)] = known
    return model


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    ours = any((folder / name).exists() for name in (_LOCK, CONFIG, CHECKPOINT))
    if folder.is_file() or (not ours and any(folder.glob("[!.]*"))):
        raise InputError(f"{folder} holds other files, which a run might replace. Give a new or empty folder.")
    (folder / _LOCK).mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK / "lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another run is training in {folder}. Wait for it, or give another folder.") from error
    with lock:
        for partial in folder.glob(".*.partial"):  # left by a kill
            partial.unlink()
        yield


def _check_same(folder: Path, found: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    theirs, ours = ({**run, "settings": None, **run["settings"]} for run in (found, wanted))
    if differing := [name for name in ours if theirs.get(name) != ours[name]]:
        raise InputError(
            f"{folder} holds a run whose {differing[0]} is {theirs.get(differing[0])!s:.100}, not "
            f"{ours[differing[0]]!s:.100}. Repeat its command, or give another folder."
        )
