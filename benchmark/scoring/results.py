"""One system's scores, and all that can be worked out from its statistics."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..metrics.base import OUTCOMES, Array, Corpus, Details, Finding, Metric
from ..output.display import figure, span, text_table
from .bootstrap import RESAMPLES, Blocks, choose_blocks, interval, resampled_sums


@dataclass(frozen=True)
class Scores:
    """Scores on the papers' scale, x 100. A metric of names or events is None where there are none to count."""

    scores: dict[str, float | None]
    n: int
    signature: str  # equal signatures mean comparable numbers
    metrics: dict[str, Metric] = field(repr=False, compare=False)  # under the same keys as the scores
    statistics: dict[str, Array] = field(repr=False, compare=False)  # for each metric: items x columns
    corpus: Corpus = field(repr=False, compare=False)
    left_out: dict[str, str] = field(default_factory=dict, repr=False)  # why, for each default metric that did not run

    def __getitem__(self, metric: str) -> float | None:
        """By the key in `scores`, or by name@version."""
        keys = {found.versioned_name: key for key, found in self.metrics.items()}
        return self.scores[keys.get(metric, metric)]

    def __str__(self) -> str:
        titles = titles_of(self.metrics)
        rows = [(titles[key], figure(value), span(self.intervals[key])) for key, value in self.scores.items()]
        table = text_table(("Metric", "Score", "95% interval"), rows)
        shares = "".join(
            f"{titles[key]}: precision {figure(share['precision'])}, recall {figure(share['recall'])}.\n"
            for key, share in self.precision_recall.items()
        )
        return f"{table}\n\n{shares}{self.n:,} items. Intervals: {self.resampling}.\nSignature: {self.signature}"

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float] | None]:
        """Each score's 95% bootstrap interval, worked out on first use."""
        sums = resampled_sums(list(self.statistics.values()), self._blocks, RESAMPLES, seed=0)
        return {
            key: interval(metric.score(some) * metric.factor / 100, self._blocks)
            for (key, metric), some in zip(self.metrics.items(), sums, strict=True)
        }

    @property
    def resampling(self) -> str:
        """What the intervals rest on."""
        return f"{RESAMPLES:,} resamples of {self._blocks.description}"

    @cached_property
    def _blocks(self) -> Blocks:
        return choose_blocks(self.corpus.references)

    @cached_property
    def per_item(self) -> dict[str, dict[str, float | None]]:
        """Each item's scores, by id."""
        values = {
            key: (metric.factor * metric.score(self.statistics[key])).tolist() for key, metric in self.metrics.items()
        }
        return {
            item.id: {key: rounded(values[key][number]) for key in values}
            for number, item in enumerate(self.corpus.references)
        }

    @property
    def precision_recall(self) -> dict[str, dict[str, float | None]]:
        """Of the metrics that combine the two, such as entity F1."""
        shares = {}
        for key, metric in self.metrics.items():
            if metric.precision_and_recall:
                precision, recall = metric.precision_and_recall(self.statistics[key].sum(axis=0))
                shares[key] = {"precision": rounded(100 * precision), "recall": rounded(100 * recall)}
        return shares

    @cached_property
    def findings(self) -> dict[str, list[list[Finding]]]:
        """The metrics' reasons for each item, in the references' order, under the keys of `details_of`."""
        return {
            key: [list(found) for found in self.corpus.once(details.find)]
            for key, details in details_of(self.metrics).items()
        }

    @cached_property
    def facts(self) -> dict[str, dict[str, dict[str, list[object]]]]:
        """By id, each metric's reasons, such as the `entities` that were matched, missed and invented."""
        facts: dict[str, dict[str, dict[str, list[object]]]] = {item.id: {} for item in self.corpus.references}
        for key, details in details_of(self.metrics).items():
            for item, findings in zip(facts.values(), self.findings[key], strict=True):
                item[key] = {
                    name: [_as_json(finding) for finding in findings if finding.outcome == outcome]
                    for outcome, name in zip(OUTCOMES, details.outcome_names, strict=True)
                }
        return facts


def score_of(metric: Metric, statistics: Array) -> float | None:
    """The score of the items whose statistics are given, on the metric's scale."""
    return rounded(metric.factor * float(metric.score(statistics.sum(axis=0))))


def rounded(score: float) -> float | None:
    # So that the order of a sum cannot show in the last digits.
    return None if math.isnan(score) else round(score, 10)


def titles_of(metrics: Mapping[str, Metric]) -> dict[str, str]:
    """For tables. Two metrics of one title show their versions."""
    titles = [metric.title for metric in metrics.values()]
    return {
        key: metric.title if titles.count(metric.title) == 1 else f"{metric.title} (version {metric.version})"
        for key, metric in metrics.items()
    }


def details_of(metrics: Mapping[str, Metric]) -> dict[str, Details]:
    """Each kind of reasons once, under its name. A second kind of that name is told apart by its metric's key."""
    found: dict[str, Details] = {}
    # Keys without a version come first, so that the plain name goes with the plain key.
    for key in sorted(metrics, key=lambda key: "@" in key):
        details = metrics[key].details
        if details is not None and details not in found.values():
            is_taken = details.name in (*found, *metrics, "id")
            found[f"{details.name} of {key}" if is_taken else details.name] = details
    return found


def _as_json(finding: Finding) -> object:
    return [*finding.label, finding.text] if finding.label else finding.text
