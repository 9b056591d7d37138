"""`ctxcap.Scorer`: the values of single captions, as rewards in a training loop."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..errors import InputError, first_few
from ..files import StrPath
from ..formats.cells import as_id
from ..formats.options import Columns, wrapping_choice
from ..formats.references import CAPTION_LIMIT, ReferenceSource, load_references
from ..knowledge.schema import Extractor
from ..metrics.base import Corpus
from ..metrics.registry import MetricChoice
from ..text.wrapping import unwrap
from .results import item_values
from .scorer import SetScorer, statistics_of

Values = dict[str, list[float | None]]


class Scorer:
    """Prepares the references once. `scorer(ids, captions)` gives each caption the value that it has in a full run.

    An id may come any number of times. The arguments are `score`'s, so give `split="train"` for training.
    A training run is never stopped for a model's wrapping: that is scored as it stands, unless `clean` takes it off.
    """

    def __init__(
        self,
        references: ReferenceSource | None = None,
        *,
        dataset: StrPath | None = None,
        config: str | None = None,
        split: str = "test",
        metrics: MetricChoice | None = None,
        normalise: str | None = None,
        extractor: Extractor | str | None = None,
        columns: Columns | None = None,
        clean: bool = False,
    ) -> None:
        options = {"dataset": dataset, "config": config, "split": split, "metrics": metrics, "normalise": normalise}
        self._arguments: dict[str, Any] = options | {
            "references": references,
            "extractor": extractor,
            "columns": columns,
            "clean": clean,
        }
        self._clean = clean
        self._references = load_references(references, dataset, config, split, columns=columns)
        wrapping = wrapping_choice(clean=clean, as_is=False)
        self._scorer = SetScorer(
            self._references, metrics, normalise, extractor, ranks=True, in_batches=True, wrapping=wrapping
        )
        self._places = {item.id: place for place, item in enumerate(self._references.items)}
        self._whole = self._scorer.corpus([""] * len(self._places))
        self.metrics = self._scorer.metrics
        self.signature = self._scorer.signature

    def __reduce__(self) -> tuple[object, ...]:
        """A worker process that is sent a Scorer prepares its own."""
        return partial(type(self), **self._arguments), ()

    def __call__(self, ids: Iterable[str | int], captions: Iterable[str]) -> Values:
        """By metric, a value for each caption, on the scale of `score`. None where there is nothing to count."""
        if isinstance(ids, str) or isinstance(captions, str):
            raise InputError("Give a list of ids and a list of captions. For one clip's samples, repeat its id.")
        # A data loader turns numbers into a tensor.
        places = self._find(ids.tolist() if hasattr(ids, "tolist") else ids)
        texts = list(captions)
        if len(places) != len(texts):
            raise InputError(
                f"There are {len(places):,} ids and {len(texts):,} captions. Give one id for each caption."
            )
        if unusable := [at for at, text in enumerate(texts) if not isinstance(text, str) or len(text) > CAPTION_LIMIT]:
            raise InputError(
                f"The captions at {first_few(unusable)} are not texts of up to {CAPTION_LIMIT:,} characters. "
                'Give a string; "" is none.'
            )
        if not texts:
            return {key: [] for key in self.metrics}
        texts = [unicodedata.normalize("NFC", unwrap(text).caption if self._clean else text) for text in texts]
        batch = self._batch(places, texts)
        values = self._from_full_runs(places, texts)
        for key, metric in self.metrics.items():
            if metric.scores_batches:
                values[key] = item_values(metric, statistics_of(metric, batch))
        return {key: values[key] for key in self.metrics}

    def _find(self, ids: Iterable[object]) -> list[int]:
        keys = [as_id(key, "The batch") for key in ids]
        if unknown := [key for key in dict.fromkeys(keys) if key not in self._places]:
            config, split = self._references.other_splits().get(unknown[0], (None, None))
            advice = f"The ids there are like {self._references.items[0].id}."
            if split:
                advice = f"For {unknown[0]}, make a Scorer with config={config!r} and split={split!r}."
            raise InputError(f"There is no {first_few(unknown)} in {self._references.source}. {advice}")
        return [self._places[key] for key in keys]

    def _batch(self, places: Sequence[int], captions: Sequence[str]) -> Corpus:
        whole = self._whole
        return replace(
            whole,
            captions=captions,
            references=[whole.references[place] for place in places],
            contexts=[whole.contexts[place] for place in places] if whole.contexts else (),
            batch_of=whole,
            reference_cache={},
        )

    def _from_full_runs(self, places: Sequence[int], captions: Sequence[str]) -> Values:
        """For the metrics that take no batch. Each run has one caption of each id, and the other items are empty."""
        metrics = {key: metric for key, metric in self.metrics.items() if not metric.scores_batches}
        values: Values = {key: [None] * len(places) for key in metrics}
        for run in _runs(places) if metrics else ():
            filled = [""] * len(self._places)
            for at in run:
                filled[places[at]] = captions[at]
            corpus = self._scorer.corpus(filled)
            for key, metric in metrics.items():
                found = item_values(metric, statistics_of(metric, corpus))
                for at in run:
                    values[key][at] = found[places[at]]
        return values


def _runs(places: Sequence[int]) -> Iterable[list[int]]:
    """The batch's positions, parted so that no item comes twice in a part."""
    seen: Counter[int] = Counter()
    runs = defaultdict(list)
    for at, place in enumerate(places):
        runs[seen[place]].append(at)
        seen[place] += 1
    return runs.values()
