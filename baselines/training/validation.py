"""A stage's validation figure. The processes share the rows, and all get the same figure, so they stop together."""

import random
from collections.abc import Sequence
from functools import cached_property

import torch

from ...benchmark.formats.references import Reference, References
from ...benchmark.hardware import in_parts_that_fit
from ...benchmark.scoring.scorer import SetScorer
from ..data.batches import batches_of
from ..data.examples import Example
from ..models.base import Captioner, Sample
from .batching import with_few_targets
from .processes import Processes


class Validation:
    def __init__(self, model: Captioner, examples: Sequence[Example], processes: Processes) -> None:
        self._model = model
        self._examples = examples
        self._processes = processes

    def measure(self) -> tuple[float, list[str]]:
        """The figure that `stop_on` names, and the captions that it was worked out from. The loss needs none."""
        metric = self._model.settings.stop_on
        if metric == "loss":
            return self._loss(), []
        captions = self.captions()
        figure = self._scorer.score(captions)[metric] if self._processes.is_main else None
        return self._processes.gather(figure)[0] or 0, captions

    def captions(self) -> list[str]:
        own = self._model.captions(self._processes.share(self._examples))
        parts = self._processes.gather({key: caption.text for key, caption in own.items()})
        by_id = {key: text for part in parts for key, text in part.items()}
        return [by_id[example.id] for example in self._examples]

    @torch.no_grad()
    def _loss(self) -> float:
        model = self._model.eval()
        whole = [sample for example in self._processes.share(self._examples) for sample in model.samples(example)]
        samples = with_few_targets(whole, model.settings.references_a_row, random.Random(0))

        def summed_loss(group: Sequence[Sample]) -> tuple[float, int]:
            batch = model.collate(group)
            words = int(batch["target_mask"].sum())
            return words * float(model(model.on_device(batch))), words

        groups = batches_of(sorted(samples, key=lambda sample: sample.size), model.settings.batch_size)
        own = [part for group in groups for part in in_parts_that_fit(summed_loss, group)]
        parts = [part for each in self._processes.gather(own) for part in each]
        return sum(total for total, _ in parts) / sum(words for _, words in parts)

    @cached_property
    def _scorer(self) -> SetScorer:
        items = tuple(Reference(example.id, tuple(example.captions)) for example in self._examples)
        metrics = [self._model.settings.stop_on]
        return SetScorer(References(items, "the validation rows"), metrics, self._model.inputs.normalisation)
