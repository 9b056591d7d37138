"""One system of an experiment: reading its description, and making its prediction files."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...benchmark.dataset.folder import open_split
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath, file_hash, value_hash
from ...benchmark.provenance import read_provenance, stored_provenance
from ...benchmark.tasks.base import Source
from ..data.rows import source_of
from ..predict import predict
from ..prediction.inputs import checked_leaks, choose_split, inputs_for
from ..prediction.predictor import Job
from ..recipes import model_class, settings_for, trainable_models
from ..registry import find_predictor, typed_value
from ..settings import Preset, setting_name

log = logging.getLogger(__name__)

_LAST_SETTING = re.compile(r"\s+([\w-]+)=(\S*)$")
_SOURCES: tuple[Source, ...] = ("video", "contexts")


@dataclass(frozen=True)
class System:
    model: str  # a trainable model, anything that `predict` takes, or a file of predictions
    settings: dict[str, str] = field(default_factory=dict)

    @property
    def is_trainable(self) -> bool:
        return self.model in trainable_models()

    @property
    def is_file(self) -> bool:
        return not self.is_trainable and Path(self.model).is_file()

    @property
    def label(self) -> str:
        return " ".join([self.model, *(f"{name}={value}" for name, value in self.settings.items())])

    @property
    def folder_name(self) -> str:
        """Readable, and with a hash where that had to change the label."""
        plain = re.sub(r"[^a-z0-9_=-]+", "-", self.label)[-80:]
        run_config = Path(self.model, "config.json")
        if not self.is_trainable and run_config.is_file():  # a run that was trained again is another system
            return f"{plain.strip('-')}-{file_hash(run_config)[:8]}"
        return plain if plain == self.label else f"{plain.strip('-')}-{value_hash(self.label)[:8]}"


def read_system(text: str) -> System:
    """From a model's name and its own settings, such as "s2vt hidden=64 epochs=5"."""
    model = text.strip()
    settings: dict[str, str] = {}
    while not Path(model).exists() and (last := _LAST_SETTING.search(model)):
        settings = {last[1]: last[2]} | settings
        model = model[: last.start()]
    return System(model, settings)


@dataclass(frozen=True)
class Runner:
    """What all systems of an experiment share."""

    dataset: Path
    folder: Path
    config: str | None
    split: str
    genre: str
    seeds: int
    preset: Preset
    settings: Mapping[str, object]  # of the trainable models
    summaries: StrPath | Sequence[StrPath]
    word2vec: StrPath | None
    raw: StrPath | None
    shuffles: bool
    allow_leaks: bool
    overwrite: bool

    def check(self, system: System) -> None:
        """Refuse what cannot run now, and not after the hours that the systems before it take."""
        if system.is_trainable:
            from ..training.train import fitting_inputs, training_split

            settings = settings_for(system.model, self.preset, self._training_settings(system, 0), genre=self.genre)
            split = training_split(self.dataset, self.config)
            fitting_inputs(system.model, settings, split, config_is_named=self.config is not None)
        elif not system.is_file:
            predictor = find_predictor(system.model, _predictor_settings(system))
            split = choose_split(predictor, self.dataset, self.config, self.split)
            job = Job(split, None, inputs_for(predictor, split), ())
            checked_leaks(predictor, job, split, allow_leaks=self.allow_leaks)
        elif system.settings:
            raise InputError(f"{system.model} is a file of predictions, and takes no settings. Leave them out.")

    def files(self, system: System) -> Iterator[Path]:
        """The system's predictions and their shuffled controls, for each seed. Those still valid are not made again."""
        if system.is_file:
            yield Path(system.model)
        elif system.is_trainable:
            for seed in range(self.seeds):
                run = self._trained(system, seed)
                yield from self._predictions(run, {}, run)
        else:
            yield from self._predictions(system.model, _predictor_settings(system), self.folder / system.folder_name)

    def _trained(self, system: System, seed: int) -> Path:
        from ..training.train import train

        log.info("Training %s with seed %d.", system.label, seed)
        settings = self._training_settings(system, seed)
        chosen = settings_for(system.model, self.preset, settings, genre=self.genre)
        family = model_class(chosen)
        plans = family.stage_plans(chosen, can_pretrain=False)
        takes_summaries = any(plan.data == "summaries" and plan.name in chosen.stages for plan in plans)
        return train(
            system.model,
            self.dataset,
            self.folder / system.folder_name / f"seed-{seed}",
            config=self.config,
            preset=self.preset,
            settings=settings,
            summaries=self.summaries if takes_summaries else (),
            word2vec=self.word2vec if family.takes_word2vec else None,
            overwrite=self.overwrite,
        )

    def _training_settings(self, system: System, seed: int) -> dict[str, object]:
        settings = {setting_name(name): value for name, value in {**self.settings, **system.settings}.items()}
        if "seed" in settings:
            raise InputError("An experiment sets the seeds itself, from 0. Give their number with --seeds.")
        return settings | {"seed": seed}

    def _predictions(self, model: StrPath, settings: dict[str, Any], folder: Path) -> Iterator[Path]:
        plain = folder / f"{self.split}.jsonl"
        self._predict(model, settings, plain, shuffled=None)
        yield plain
        provenance = read_provenance(plain)
        if not self.shuffles or provenance is None or provenance.is_control:
            return
        split = open_split(self.dataset, provenance.config, self.split)
        sources = {source_of(split, column) for column in provenance.inputs}
        for source in _SOURCES:
            if source in sources and (source != "contexts" or split.task.has_contexts):
                path = folder / f"{self.split}-shuffled-{source}.jsonl"
                self._predict(model, settings, path, shuffled=source)
                yield path

    def _predict(self, model: StrPath, settings: dict[str, Any], out: Path, *, shuffled: Source | None) -> None:
        record = stored_provenance(out)
        is_own = record is not None and out.is_file() and record.predictions_sha256 == file_hash(out)
        predict(
            model,
            self.dataset,
            config=self.config,
            split=self.split,
            out=out,
            shuffle_videos=shuffled == "video",
            shuffle_contexts=shuffled == "contexts",
            raw=self.raw,
            settings=settings,
            allow_leaks=self.allow_leaks,
            overwrite=self.overwrite or is_own,
            reuse=True,
        )


def _predictor_settings(system: System) -> dict[str, object]:
    return {name: typed_value(value) for name, value in system.settings.items()}
