"""From a model's name and a dataset folder to a run folder."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from ...benchmark.dataset.folder import Split, open_split
from ...benchmark.dataset.manifest import read_manifest
from ...benchmark.dataset.named import dataset_folder
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath, file_hash
from ...benchmark.locking import claim_folder
from ..data.examples import Example, TrainingData
from ..data.inputs import Inputs, choose_inputs, fitting_config
from ..data.summaries import read_summaries
from ..data.word2vec import find_vectors
from ..models.base import Captioner
from ..recipes import model_class, settings_for
from ..runs.description import CHECKPOINT, CONFIG, Description, read_config
from ..runs.run import save_run
from ..settings import Preset, Settings, setting_name
from .checkpoint import Checkpoint, read_header
from .loop import Trainer
from .processes import Processes
from .stages import Stage, choose_plans, load_stages, other_inputs

log = logging.getLogger(__name__)

_LOCK = ".ctxcap-run"
# Their defaults have changed since version 1 of the run folder. Such a run keeps its own, so its command still resumes.
_REVISED_SETTINGS = (
    "standardise",
    "entity_hints",
    "entity_type_hints",
    "articles",
    "min_count",
    "max_samples",
    "repetition_penalty",
)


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
    folder = Path(out)
    split = training_split(dataset, config)
    chosen = settings_for(model, preset, settings, genre=split.task.genre)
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

    processes = Processes()
    with _claimed(folder) if processes.is_main else nullcontext():
        description = _matched_with_stored(folder, description, typed=[setting_name(name) for name in settings or {}])
        if (folder / CONFIG).exists():
            log.info("%s is already trained.", folder)
            return folder
        with processes.main_first():
            pairs = read_summaries(files, chosen.context_words)
            stages = load_stages(plans, description.settings, inputs, split, pairs)
            network = _new_model(description, split, stages, vectors)
        Trainer(network, Checkpoint(folder / CHECKPOINT, description), processes).fit(stages)
        if processes.is_main:
            save_run(folder, description, network, sorted({example.id for example in _dataset_rows(stages)}))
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


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    with claim_folder(folder, lock_folder=_LOCK, own_files=(CONFIG, CHECKPOINT), job="run"):
        for unfinished in folder.glob(".*.partial"):  # left by a kill
            unfinished.unlink()
        yield


def _matched_with_stored(folder: Path, wanted: Description, typed: Sequence[str]) -> Description:
    """The description to go on with. A folder that holds another run is refused. `typed` are the user's settings."""
    if (folder / CONFIG).exists():
        stored = read_config(folder)
    elif (folder / CHECKPOINT).exists():
        stored, _ = read_header(folder / CHECKPOINT)
    else:
        return wanted
    if stored.format_version == 1:
        kept = {name: getattr(stored.settings, name) for name in _REVISED_SETTINGS if name not in typed}
        wanted = replace(wanted, settings=replace(wanted.settings, **kept))
    theirs = _flattened(stored)
    for name, value in _flattened(wanted).items():
        if theirs[name] != value:
            raise InputError(
                f"{folder} holds a run whose {name} is {theirs[name]!s:.100}, not {value!s:.100}. "
                "Repeat its command, or give another folder."
            )
    return wanted


def _flattened(description: Description) -> dict[str, object]:
    values = description.as_json()
    settings = values.pop("settings")
    stages_run = values.pop("stages")  # the setting of that name lists those that were asked for
    return {**values, **settings, "list of stages": stages_run}
