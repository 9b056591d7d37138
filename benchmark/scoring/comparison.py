"""Whether systems differ by more than the choice of test items would explain."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..files import StrPath
from ..formats.predictions import PredictionSource, load_predictions
from ..formats.references import References, ReferenceSource, load_references
from ..knowledge.schema import Extractor
from ..metrics.base import Array
from ..metrics.registry import MetricChoice
from ..output.display import figure, span, text_table
from .bootstrap import RESAMPLES, Blocks, choose_blocks, interval, p_value, resampled_sums
from .results import titles_of
from .scorer import Scorer

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Difference:
    """One metric of a system beside the baseline's, x 100. None where the metric has nothing to count."""

    baseline: float | None
    score: float | None
    difference: float | None
    interval: tuple[float, float] | None  # 95%, of the difference
    p_value: float | None


@dataclass(frozen=True)
class Comparison:
    baseline: str
    system: str
    metrics: dict[str, Difference]
    n: int  # the ids that both have
    resampling: str
    signature: str
    titles: dict[str, str]

    def __str__(self) -> str:
        header = ("Metric", "Baseline", "System", "Difference", "95% interval", "p")
        rows = [
            (self.titles[name], figure(d.baseline), figure(d.score), figure(d.difference), span(d.interval), _p(d))
            for name, d in self.metrics.items()
        ]
        return (
            f"{self.system} against {self.baseline}, on the {self.n:,} ids that both have\n\n"
            f"{text_table(header, rows)}\n\nPaired bootstrap, two-sided: {self.resampling}.\n"
            f"Signature: {self.signature}"
        )


def compare(
    predictions: Sequence[PredictionSource],
    references: ReferenceSource | None = None,
    *,
    dataset: StrPath | None = None,
    config: str | None = None,
    split: str = "test",
    metrics: MetricChoice | None = None,
    normalise: str | None = None,
    ids_from: StrPath | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    extractor: Extractor | str | None = None,
) -> list[Comparison]:
    """Test each later system against the first, on the ids that both have. The other arguments are `score`'s."""
    if isinstance(predictions, str | os.PathLike) or len(predictions) < 2:
        raise InputError("Give at least two sets of predictions: the baseline, then the systems to compare with it.")
    whole = load_references(references, dataset, config, split)
    names = [os.fspath(p) if isinstance(p, str | os.PathLike) else f"system {n}" for n, p in enumerate(predictions)]
    captions = [load_predictions(source, whole, ids_from) for source in predictions]
    comparisons = []
    for name, system in zip(names[1:], captions[1:], strict=True):
        shared = _shared(whole, captions[0].keys() & system.keys(), f"{names[0]} and {name}")
        scorer, blocks = Scorer(shared, metrics, normalise, extractor), choose_blocks(shared.items)
        first, second = (scorer.score([side[item.id] for item in shared.items]) for side in (captions[0], system))
        # The same seed draws the same resamples for both, which is what pairs them.
        sums = [resampled_sums(list(side.statistics.values()), blocks, resamples, seed) for side in (first, second)]
        differences = {
            key: _difference(first[key], second[key], (metric.score(b) - metric.score(a)) * metric.factor / 100, blocks)
            for (key, metric), a, b in zip(scorer.metrics.items(), *sums, strict=True)
        }
        resampling = f"{resamples:,} resamples (seed {seed}) of {blocks.description}"
        comparisons.append(
            Comparison(names[0], name, differences, first.n, resampling, scorer.signature, titles_of(scorer.metrics))
        )
    return comparisons


def _shared(references: References, ids: set[str], both: str) -> References:
    if not ids:
        raise InputError(f"{both} have no id in common. Compare predictions for the same items.")
    if len(ids) < len(references.items):
        log.warning(
            "%s both have only %d of the %d ids; the scores are on those.", both, len(ids), len(references.items)
        )
    return replace(references, items=tuple(item for item in references.items if item.id in ids))


def _difference(baseline: float | None, score: float | None, resampled: Array, blocks: Blocks) -> Difference:
    difference = None if baseline is None or score is None else round(score - baseline, 10)
    return Difference(baseline, score, difference, interval(resampled, blocks), p_value(resampled, blocks))


def _p(difference: Difference) -> str:
    return "-" if difference.p_value is None else f"{difference.p_value:.4f}"
