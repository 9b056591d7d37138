"""From a model's name and a dataset folder to a run folder."""

import logging
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path

import torch

from ...benchmark.dataset.folder import Split, open_split, split_of
from ...benchmark.dataset.manifest import read_manifest
from ...benchmark.dataset.named import dataset_folder
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath, file_hash
from ...benchmark.networks.precision import full_precision
from ..data.examples import Example, TrainingData
from ..data.inputs import Inputs, choose_inputs, fitting_config
from ..data.summaries import read_summaries
from ..data.word2vec import find_vectors
from ..models.base import Captioner
from ..recipes import model_class, settings_for
from ..runs.description import CHECKPOINT, Description
from ..runs.leaks import TrainedRows, content_hashes, reference_hashes
from ..runs.run import save_run
from ..settings import Preset, Settings, setting_name
from .checkpoint import Checkpoint
from .folder import claimed, plan_for, remove_earlier_run
from .loop import Trainer
from .processes import Processes
from .stages import Stage, choose_plans, load_stages, other_inputs

log = logging.getLogger(__name__)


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
    overwrite: bool = False,
) -> Path:
    """Train the named model into the run folder `out`, or resume it there, and return that path.

    `settings` change the preset's. `summaries` are files of articles and summaries to pretrain a pointer on.
    `word2vec` is a file of word vectors, or `hf://OWNER/REPOSITORY/FILE`. A folder that holds another run or other
    files needs `overwrite`.
    """
    folder = Path(out)
    split = training_split(dataset, config)
    chosen = settings_for(model, preset, settings, genre=split.task.genre, has_word2vec=bool(word2vec))
    family = model_class(chosen)
    inputs = fitting_inputs(model, chosen, split, config_is_named=config is not None)
    if word2vec and not family.takes_word2vec:
        raise InputError(f"{model} has its own word vectors. Leave --word2vec out.")
    files = [Path(path) for path in ([summaries] if isinstance(summaries, str | os.PathLike) else summaries)]
    vectors = find_vectors(os.fspath(word2vec)) if word2vec else None
    plans = choose_plans(model, chosen, inputs, split, has_summaries=bool(files))
    description = Description(
        model=model,
        settings=chosen,
        inputs=inputs,
        dataset_hash=split.manifest.hash,
        stages=[plan.name for plan in plans],
        summaries=[file_hash(path) for path in files],
        word2vec=file_hash(vectors) if vectors else None,
    )

    read = [Path(path) for path in (split.folder, *files, vectors, chosen.pretrained) if path]
    with (
        closing(Processes()) as processes,
        claimed(folder, read, overwrite=overwrite) if processes.is_main else nullcontext(),
        full_precision(),
    ):
        with processes.main_first():
            typed = [setting_name(name) for name in settings or {}]
            description, is_trained = plan_for(folder, description, typed, overwrite=overwrite)
            if not is_trained:
                pairs = read_summaries(files, chosen.context_words)
                stages = load_stages(plans, description.settings, inputs, split, pairs)
                network = _new_model(description, split, stages, vectors)
        if is_trained:
            log.info("%s is already trained.", folder)
            return folder
        Trainer(network, Checkpoint(folder / CHECKPOINT, description), processes).fit(stages)
        if processes.is_main:
            trained = _trained_rows(split, inputs, stages)
            remove_earlier_run(folder)
            save_run(folder, description, network, trained)
            (folder / CHECKPOINT).unlink()
        processes.wait()
    return folder


def training_split(dataset: StrPath, config: str | None) -> Split:
    if dataset_folder(dataset).is_dir():
        manifest = read_manifest(dataset)
        name = config or manifest.default_config
        if name in manifest.configs and "train" not in manifest.configs[name].splits:
            raise InputError(
                f"{name} in {dataset} has no training split, so nothing can be trained on it. Train on another "
                f"dataset, and then run `ctxcap predict RUN {dataset}`."
            )
    return open_split(dataset, config, "train")


def fitting_inputs(model: str, settings: Settings, split: Split, *, config_is_named: bool) -> Inputs:
    """What the model will read of this dataset, or an error that says what the dataset lacks."""
    reads = model_class(settings).reads(settings)
    inputs = choose_inputs(model, settings, reads, split, config_is_named=config_is_named)
    fitting_config(model, reads, inputs, split.manifest, inputs.task)
    return inputs


def _dataset_rows(stages: Sequence[Stage]) -> list[Example]:
    """The dataset's training rows. One comes twice if it has other captions for pretraining."""
    rows = (example for stage in stages if stage.plan.data != "summaries" for example in stage.training)
    return list({(example.id, *example.captions): example for example in rows}.values())


def _new_model(description: Description, split: Split, stages: Sequence[Stage], vectors: Path | None) -> Captioner:
    settings = description.settings
    data = TrainingData(
        examples=_dataset_rows(stages),
        summaries=[example for stage in stages if stage.plan.data == "summaries" for example in stage.training],
        word2vec=vectors,
        other_inputs=partial(other_inputs, split, settings, description.inputs),
    )
    torch.manual_seed(settings.seed)
    model = model_class(settings).create(settings, description.inputs, data)
    if settings.standardise and description.inputs.features and data.examples:
        model.fit_standardiser(data.examples)
    return model


def _trained_rows(split: Split, inputs: Inputs, stages: Sequence[Stage]) -> TrainedRows:
    tasks = {"task": inputs.task, "pretraining": split.task.pretraining}
    ids: dict[str, set[str]] = defaultdict(set)
    for stage in stages:
        if task := tasks.get(stage.plan.data):
            ids[task].update(example.id for example in stage.training)
    hashes = [content_hashes(split_of(split.folder, split.manifest, task, "train"), ids[task]) for task in ids]
    summaries = (example for stage in stages if stage.plan.data == "summaries" for example in stage.training)
    hashes.append(reference_hashes(example.captions for example in summaries))
    return TrainedRows(sorted(set().union(*ids.values())), sorted(set().union(*hashes)), split.manifest.leaks)
