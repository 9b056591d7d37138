"""The training loop."""

import logging
import math
import random
import time
from collections.abc import Sequence

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list
from torch import nn
from torch.optim import Optimizer
from tqdm import tqdm

from ...benchmark.errors import InputError
from ...benchmark.files import value_hash
from ...benchmark.formats.references import load_references
from ...benchmark.hardware import has_bfloat16
from ...benchmark.scoring.scorer import Scorer
from ..models.base import Captioner, Sample, Tensors, batches_of
from .checkpoint import Checkpoint, Progress, set_weights, weights_of
from .curves import draw_curves, write_history
from .stages import Stage

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 300  # within an epoch; there is one after each too
_DRAWING_SECONDS = 30
_POOL = 20  # batches that are sorted together: more would waste less padding, and shuffle less


class Trainer:
    def __init__(self, model: Captioner, checkpoint: Checkpoint, accelerator: Accelerator) -> None:
        self._model, self._settings = model.to(accelerator.device), model.settings
        self._checkpoint, self._accelerator = checkpoint, accelerator
        self._resuming = checkpoint.path.exists()
        self._progress = checkpoint.read_header()[1] if self._resuming else Progress()
        self._best: Tensors = {}
        self._saved = self._drawn = time.monotonic()
        self._mixed = self._settings.precision == "auto" and has_bfloat16(accelerator.device.type)

    def fit(self, stages: Sequence[Stage]) -> None:
        """Leave the model with the last stage's best weights."""
        initial = weights_of(self._model) if any(stage.apart for stage in stages) else {}
        for stage in stages[self._progress.stage :]:
            if stage.apart:
                set_weights(self._model, {name: w for name, w in initial.items() if not name.startswith(stage.frozen)})
            self._fit_stage(stage)
            self._progress = Progress(self._progress.stage + 1, history=self._progress.history)
        if self._accelerator.is_main_process:
            write_history(self._checkpoint.path.parent, self._progress.history)
            draw_curves(self._checkpoint.path.parent, self._progress.history, self._settings.stop_on)

    def _fit_stage(self, stage: Stage) -> None:
        model, progress, settings = self._model, self._progress, self._settings
        for name, weight in model.named_parameters():
            weight.requires_grad_(not name.startswith(stage.frozen))
        optimiser = self._optimiser()
        self._best = self._checkpoint.restore(model, optimiser) if self._resuming else {}
        if self._resuming:
            log.info("Resuming stage %s, at step %d of epoch %d.", stage.name, progress.step + 1, progress.epoch + 1)
        self._resuming = False
        training, validation = (
            [sample for example in examples for sample in model.samples(example)]
            for examples in (stage.training, stage.validation)
        )
        parallel = self._accelerator.prepare_model(model)
        while progress.epoch < settings.epochs and progress.epoch - progress.best_epoch < settings.patience:
            if 0 < settings.enough_samples <= progress.epoch * len(training):
                break
            loss = self._epoch(stage, training, parallel, optimiser)
            self._end_epoch(stage, loss, self._validate(validation))
            self._save(optimiser)
        set_weights(model, self._best)
        self._accelerator.free_memory()

    def _optimiser(self) -> Optimizer:
        weights = [weight for weight in self._model.parameters() if weight.requires_grad]
        if self._settings.optimiser == "adagrad":
            return torch.optim.Adagrad(weights, self._settings.learning_rate, initial_accumulator_value=0.1)
        return torch.optim.Adam(weights, self._settings.learning_rate, fused=True)

    def _epoch(self, stage: Stage, samples: Sequence[Sample], parallel: nn.Module, optimiser: Optimizer) -> float:
        progress, settings, accelerator = self._progress, self._settings, self._accelerator
        batches = bucketed(samples, settings.batch_size, random.Random(self._seed()))
        parallel.train()
        hidden = None if accelerator.is_main_process else True
        for batch in tqdm(batches[progress.step :], f"Epoch {progress.epoch + 1}", disable=hidden, leave=False):
            torch.manual_seed(self._seed(progress.step, accelerator.process_index))
            if settings.schedule == "linear":
                done = (progress.epoch + progress.step / len(batches)) / settings.epochs
                optimiser.param_groups[0]["lr"] = settings.learning_rate * (1 - done)
            # Processes share a batch, so its size does not depend on their number. Each must take some of it.
            share = batch[accelerator.process_index :: accelerator.num_processes] or batch[:1]
            with torch.autocast(accelerator.device.type, torch.bfloat16, enabled=self._mixed):
                loss = parallel(share, settings.coverage * stage.coverage)
            optimiser.zero_grad()
            accelerator.backward(loss)
            nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], settings.largest_gradient or math.inf)
            optimiser.step()
            progress.step, progress.loss = progress.step + 1, progress.loss + loss.item()
            if not math.isfinite(progress.loss):
                raise InputError("The loss is no longer finite. Train in a new folder, with a lower learning_rate.")
            if time.monotonic() - self._saved >= CHECKPOINT_SECONDS:
                self._save(optimiser)
        return progress.loss / len(batches)

    @torch.no_grad()
    def _validate(self, samples: Sequence[Sample]) -> float:
        """By one process, so that all stop together."""
        model, metric, figure = self._model.eval(), self._settings.stop_on, 0.0
        if self._accelerator.is_main_process and metric == "loss":
            batches = batches_of(sorted(samples, key=lambda sample: sample.size), self._settings.batch_size)
            losses = [(float(model(batch)), sum(sample.size[1] for sample in batch)) for batch in batches]
            figure = sum(loss * words for loss, words in losses) / sum(words for _, words in losses)
        elif self._accelerator.is_main_process:
            captions = {sample.example.id: sample.example.caption for sample in samples}
            scorer = Scorer(
                load_references(list(captions.values()), None, None, "test"), [metric], model.inputs.normalisation
            )
            figure = scorer.score([caption.text for caption in model.captions(samples).values()])[metric] or 0
        return float(broadcast_object_list([figure])[0])

    def _end_epoch(self, stage: Stage, loss: float, figure: float) -> None:
        progress, metric = self._progress, self._settings.stop_on
        progress.epoch, progress.step, progress.loss = progress.epoch + 1, 0, 0
        progress.history.append({"stage": stage.name, "epoch": progress.epoch, "loss": loss, "validation": figure})
        merit = -figure if metric == "loss" else figure
        if progress.best is None or merit > progress.best:
            progress.best, progress.best_epoch, self._best = merit, progress.epoch, weights_of(self._model)
        if self._accelerator.is_main_process:
            log.info(
                "Stage %s, epoch %d: loss %.3f, validation %s %.2f", stage.name, progress.epoch, loss, metric, figure
            )
            write_history(self._checkpoint.path.parent, progress.history)
            if time.monotonic() - self._drawn >= _DRAWING_SECONDS:
                draw_curves(self._checkpoint.path.parent, progress.history, metric)
                self._drawn = time.monotonic()

    def _save(self, optimiser: Optimizer) -> None:
        if self._accelerator.is_main_process:
            self._checkpoint.save(self._progress, self._model, self._best, optimiser)
        self._saved = time.monotonic()

    def _seed(self, *more: int) -> int:
        return int(value_hash([self._settings.seed, self._progress.stage, self._progress.epoch, *more]), 16)


def bucketed(samples: Sequence[Sample], size: int, chance: random.Random) -> list[Sequence[Sample]]:
    """Every sample once, in batches of similar length, in random order. Decoding steps cost most, so targets lead."""
    pools = batches_of(chance.sample(samples, len(samples)), size * _POOL)
    batches = [batch for pool in pools for batch in batches_of(sorted(pool, key=lambda s: s.size[::-1]), size)]
    chance.shuffle(batches)
    return batches
