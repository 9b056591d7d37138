"""The training loop."""

import logging
import math
import random
import time
from collections.abc import Sequence
from contextlib import nullcontext

import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from tqdm import tqdm

from ...benchmark.errors import InputError
from ...benchmark.files import value_hash
from ...benchmark.hardware import has_bfloat16, is_out_of_memory
from ..data.batches import batches_of, prefetched
from ..models.base import Captioner, Sample, Tensors
from ..prediction.collapse import is_collapsed, warn_of_collapse
from .batching import bucketed, with_few_targets
from .checkpoint import Checkpoint, Progress, read_header, set_weights, weights_of
from .curves import draw_curves, write_history
from .processes import Processes
from .stages import Stage
from .validation import Validation

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 300  # within an epoch; there is one after each too
_DRAWING_SECONDS = 30
_ROWS_TO_CHECK = 50  # for a model that writes one caption


class Trainer:
    def __init__(self, model: Captioner, checkpoint: Checkpoint, processes: Processes) -> None:
        self._model = model.to(processes.device)
        self._settings = model.settings
        self._checkpoint = checkpoint
        self._processes = processes
        self._resuming = checkpoint.path.exists()
        self._progress = read_header(checkpoint.path)[1] if self._resuming else Progress()
        self._best: Tensors = {}
        self._saved = self._drawn = time.monotonic()
        self._rows_that_fit = self._settings.batch_size
        self._uses_bfloat16 = self._settings.precision == "auto" and has_bfloat16(processes.device.type)

    def fit(self, stages: Sequence[Stage]) -> None:
        """Leave the model with the last stage's best weights."""
        initial = weights_of(self._model) if any(stage.plan.reinitialise for stage in stages) else {}
        for stage in stages[self._progress.stage :]:
            if stage.plan.reinitialise:
                unfrozen = {name: weight for name, weight in initial.items() if not name.startswith(stage.plan.frozen)}
                set_weights(self._model, unfrozen)
            self._fit_stage(stage)
            self._progress = Progress(self._progress.stage + 1, history=self._progress.history)
        if self._processes.is_main:
            rows = stages[-1].validation
            captions = self._model.captions(rows[:: math.ceil(len(rows) / _ROWS_TO_CHECK)])
            warn_of_collapse(self._checkpoint.run.model, [caption.text for caption in captions.values()])
            write_history(self._checkpoint.path.parent, self._progress.history)
            draw_curves(self._checkpoint.path.parent, self._progress.history, self._settings.stop_on)

    def _fit_stage(self, stage: Stage) -> None:
        model = self._model
        for name, weight in model.named_parameters():
            weight.requires_grad_(not name.startswith(stage.plan.frozen))
        optimiser = self._optimiser()
        self._best = {}
        if self._resuming:
            self._best = self._checkpoint.restore(model, optimiser)
            self._resuming = False
            at = self._progress
            log.info("Resuming stage %s, at step %d of epoch %d.", stage.plan.name, at.step + 1, at.epoch + 1)
        samples = [sample for example in stage.training for sample in model.samples(example)]
        validation = Validation(model, stage.validation, self._processes)
        parallel = self._processes.parallel(model)
        while self._goes_on(sum(len(sample.targets) for sample in samples)):
            loss = self._epoch(stage, samples, parallel, optimiser)
            self._end_epoch(stage, loss, validation)
            self._save(optimiser)
            self._processes.wait()
        set_weights(model, self._best)

    def _goes_on(self, captions_an_epoch: int) -> bool:
        progress = self._progress
        settings = self._settings
        if settings.max_samples and progress.epoch * captions_an_epoch >= settings.max_samples:
            return False
        return progress.epoch < settings.epochs and progress.epochs_without_gain < settings.patience

    def _optimiser(self) -> Optimizer:
        weights = [weight for weight in self._model.parameters() if weight.requires_grad]
        if self._settings.optimiser == "adagrad":
            return torch.optim.Adagrad(weights, self._settings.learning_rate, initial_accumulator_value=0.1)
        return torch.optim.Adam(weights, self._settings.learning_rate, fused=True)

    def _epoch(self, stage: Stage, samples: Sequence[Sample], parallel: nn.Module, optimiser: Optimizer) -> float:
        """Return the mean loss."""
        progress = self._progress
        settings = self._settings
        processes = self._processes
        rng = random.Random(self._seed())
        groups = bucketed(with_few_targets(samples, settings.references_a_row, rng), settings.batch_size, rng)
        # Processes share a batch, so its size does not depend on their number. Each must take some of it.
        shares = [processes.share(group) or group[:1] for group in groups[progress.step :]]
        batches = prefetched(self._model.collate, shares, processes.device)
        hidden = None if processes.is_main else True
        parallel.train()
        coverage = settings.coverage if stage.plan.coverage else 0
        bar = tqdm(shares, f"Epoch {progress.epoch + 1}", disable=hidden, leave=False)
        for share, batch in zip(bar, batches, strict=True):
            torch.manual_seed(self._seed(progress.step, processes.rank))
            if settings.schedule == "linear":
                done = (progress.epoch + progress.step / len(groups)) / settings.epochs
                optimiser.param_groups[0]["lr"] = settings.learning_rate * (1 - done)
            loss = self._set_gradients(parallel, share, batch, coverage)
            nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], settings.max_grad_norm or math.inf)
            optimiser.step()
            progress.step += 1
            progress.loss += loss.item()
            if not math.isfinite(progress.loss):
                raise InputError("The loss is no longer finite. Train in a new folder, with a lower learning_rate.")
            if time.monotonic() - self._saved >= CHECKPOINT_SECONDS:
                self._save(optimiser)
        return progress.loss / len(groups)

    def _set_gradients(self, parallel: nn.Module, samples: Sequence[Sample], batch: Tensors, coverage: float) -> Tensor:
        """Return the loss. A batch that the GPU cannot hold goes through in parts, whose gradients add up."""
        words = batch["target_mask"].sum().item()
        while True:
            parallel.zero_grad()
            parts = list(batches_of(samples, self._rows_that_fit))
            batches = map(self._model.collate, parts) if len(parts) > 1 else [batch]
            try:
                return torch.stack([self._backward(parallel, part, coverage, words) for part in batches]).sum()
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                # Other processes would wait for ever for the gradients of the step that failed.
                if len(parts[0]) == 1 or self._processes.count > 1:
                    raise InputError(
                        "The GPU ran out of memory. Train in a new folder, with a lower batch_size or fewer frames."
                    ) from error
            self._rows_that_fit = math.ceil(len(parts[0]) / 2)
            log.info("The GPU ran out of memory, so a batch now goes through %d rows at a time.", self._rows_that_fit)

    def _backward(self, parallel: nn.Module, part: Tensors, coverage: float, words_in_batch: float) -> Tensor:
        device_type = self._processes.device.type
        with torch.autocast(device_type, torch.bfloat16) if self._uses_bfloat16 else nullcontext():
            loss: Tensor = parallel(self._model.on_device(part), coverage)
        loss = loss * (part["target_mask"].sum().item() / words_in_batch)
        self._processes.backward(loss)
        return loss.detach()

    def _end_epoch(self, stage: Stage, loss: float, validation: Validation) -> None:
        progress = self._progress
        metric = self._settings.stop_on
        name = stage.plan.name
        figure, captions = validation.measure()
        progress.epoch += 1
        progress.step = 0
        progress.loss = 0
        progress.history.append({"stage": name, "epoch": progress.epoch, "loss": loss, "validation": figure})
        if is_collapsed(captions):
            progress.collapsed_epoch = progress.epoch
        score = -figure if metric == "loss" else figure
        if progress.best is None or score > progress.best:
            progress.best = score
            progress.best_epoch = progress.epoch
            self._best = weights_of(self._model)
        if self._processes.is_main:
            log.info("Stage %s, epoch %d: loss %.3f, validation %s %.2f", name, progress.epoch, loss, metric, figure)
            write_history(self._checkpoint.path.parent, progress.history)
            if time.monotonic() - self._drawn >= _DRAWING_SECONDS:
                draw_curves(self._checkpoint.path.parent, progress.history, metric)
                self._drawn = time.monotonic()

    def _save(self, optimiser: Optimizer) -> None:
        if self._processes.is_main:
            self._checkpoint.save(self._progress, self._model, self._best, optimiser)
        self._saved = time.monotonic()

    def _seed(self, *more: int) -> int:
        return int(value_hash([self._settings.seed, self._progress.stage, self._progress.epoch, *more]), 16)
