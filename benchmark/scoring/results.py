"""One system's scores, and all that can be worked out from its statistics."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

from ..formats.references import References
from ..metrics.base import OUTCOMES, Array, Corpus, Details, Finding, Metric, ratio, reported
from ..output.display import counted, figure, paragraph, printable, span, text_table
from ..provenance import read_provenance
from .breakdown import Part, items_by_value, scores_by_value
from .intervals import Interval, IntervalMethod, score_estimate
from .profile import CaptionProfile, profile_captions

LEAK_MARK = "|leaks:allowed"


@dataclass(frozen=True)
class Scores:
    """Scores on the papers' scale, x 100. A metric of names or events is None where there are none to count."""

    scores: dict[str, float | None]
    n: int
    signature: str  # equal signatures mean comparable numbers
    metrics: dict[str, Metric] = field(repr=False, compare=False)  # under the same keys as the scores
    statistics: dict[str, Array] = field(repr=False, compare=False)  # for each metric: items x columns
    references: References = field(repr=False, compare=False)
    corpus: Corpus = field(repr=False, compare=False)
    left_out: dict[str, str] = field(default_factory=dict, repr=False)  # why, for each default metric that did not run
    by_column: str | None = field(default=None, repr=False)  # the column that the printed scores are broken down by
    is_manual: bool = field(default=False, repr=False)  # annotations were scored, and no captions
    leaks: tuple[str, ...] = ()  # a sentence for each kind that --allow-leaks let into the dataset or the predictions
    total: int = field(default=0, repr=False)  # the items of the whole set, of which `n` were scored
    is_control: bool = field(default=False, repr=False)  # by the record that `ctxcap predict` left

    def with_leaks(self, leaks: Sequence[str]) -> "Scores":
        if not leaks:
            return self
        signature = self.signature.removesuffix(LEAK_MARK) + LEAK_MARK
        return replace(self, leaks=tuple(dict.fromkeys([*self.leaks, *leaks])), signature=signature)

    def with_record_of(self, predictions: object) -> "Scores":
        """With what `ctxcap predict` recorded, if the predictions are a file that it wrote."""
        record = read_provenance(predictions) if isinstance(predictions, str | os.PathLike) else None
        return replace(self, is_control=record.is_control).with_leaks(record.leaks) if record else self

    def __getitem__(self, metric: str) -> float | None:
        """By the key in `scores`, or by name@version."""
        keys = {found.versioned_name: key for key, found in self.metrics.items()}
        return self.scores[keys.get(metric, metric)]

    def __str__(self) -> str:
        titles = titles_of(self.metrics)
        rows = [(titles[key], figure(value), span(self.intervals[key])) for key, value in self.scores.items()]
        tables = [text_table(("Metric", "Score", "95% interval"), rows)]
        if self.by_column is not None:
            parts = self.by(self.by_column)
            by_value = [(value, f"{part.n:,}", *map(figure, part.scores.values())) for value, part in parts.items()]
            tables.append(text_table((printable(self.by_column), "Items", *titles.values()), by_value))
        if self.profile:
            tables.append(text_table(("", "Captions", "References"), self.profile.rows()))
        notes = "\n".join([*map(paragraph, self._remarks()), f"Signature: {self.signature}"])
        return "\n\n".join([*tables, notes])

    @property
    def notes(self) -> list[str]:
        """What must be said wherever the scores go: leaks, and such things as a judge's unreadable answers."""
        notes = [f"Leak: {leak}" for leak in self.leaks]
        for key, metric in self.metrics.items():
            notes += metric.notes(self.statistics[key].sum(axis=0)) if metric.notes else []
        return notes

    def _remarks(self) -> list[str]:
        titles = titles_of(self.metrics)
        notes = self.notes
        notes += [f"Flagged: {flag}" for flag in self.profile.flags.values()] if self.profile else []
        for key, shares in self.precision_recall.items():
            precision, recall = figure(shares["precision"]), figure(shares["recall"])
            notes.append(f"{titles[key]} has precision {precision} and recall {recall}.")
        notes += [f"For {titles[key]}, lower is better." for key in titles if not self.metrics[key].higher_is_better]
        if self.left_out:
            notes.append(f"These metrics of the task were left out: {', '.join(self.left_out)}.")
        return [*notes, f"The scores are on {counted(self.n, 'item')}. {self.resampling}"]

    def as_dict(self) -> dict[str, object]:
        """What `score --json` prints."""
        fields: dict[str, object] = {
            "scores": self.scores,
            "n": self.n,
            "signature": self.signature,
            "intervals": self.intervals,
            "resampling": self.resampling,
            "precision_recall": self.precision_recall,
            "profile": asdict(self.profile) if self.profile else None,
            "left_out": self.left_out,
            "leaks": list(self.leaks),
            "notes": self.notes,
        }
        if self.by_column is not None:
            values = {value: asdict(part) for value, part in self.by(self.by_column).items()}
            fields["by"] = {"column": self.by_column, "values": values}
        return fields

    def by(self, column: str) -> dict[str, Part]:
        """The scores for each value of one of the references' columns, such as "film"."""
        return scores_by_value(self.metrics, self.statistics, items_by_value(self.references, column))

    @cached_property
    def intervals(self) -> dict[str, Interval | None]:
        """Each score's 95% interval, worked out on first use."""
        estimates = [score_estimate(metric, self.statistics[key]) for key, metric in self.metrics.items()]
        return dict(zip(self.metrics, self._interval_method.intervals(estimates), strict=True))

    @property
    def resampling(self) -> str:
        """What the intervals rest on."""
        return str(self._interval_method)

    @cached_property
    def _interval_method(self) -> IntervalMethod:
        return IntervalMethod(self.references.items)

    @cached_property
    def profile(self) -> CaptionProfile | None:
        """The captions' length, variety and copying beside the references', with a flag for each extreme."""
        if self.is_manual:
            return None
        return profile_captions(self.references, {"": self.corpus.captions})[""]

    @cached_property
    def per_item(self) -> dict[str, dict[str, float | None]]:
        """Each item's scores, by id, unrounded."""
        values = {key: item_values(metric, self.statistics[key]) for key, metric in self.metrics.items()}
        return {
            item.id: {key: values[key][place] for key in values} for place, item in enumerate(self.references.items)
        }

    def item_lines(self) -> Iterator[dict[str, object]]:
        """What `--per-item` writes. A score that is no mean of the items' values comes with its `statistics`."""
        pooled = [key for key, metric in self.metrics.items() if not _is_mean(metric, self.statistics[key])]
        for place, (key, values) in enumerate(self.per_item.items()):
            line: dict[str, object] = {"id": key, **values, **self.facts[key]}
            if pooled:
                line["statistics"] = {name: self.statistics[name][place].tolist() for name in pooled}
            if self.leaks:
                line["leaks"] = self.leaks
            yield line

    @property
    def precision_recall(self) -> dict[str, dict[str, float | None]]:
        """Of the metrics that combine the two, such as entity F1."""
        shares = {}
        for key, metric in self.metrics.items():
            if metric.precision_and_recall:
                precision, recall = metric.precision_and_recall(self.statistics[key].sum(axis=0))
                shares[key] = {"precision": reported(100 * precision), "recall": reported(100 * recall)}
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
        facts: dict[str, dict[str, dict[str, list[object]]]] = {item.id: {} for item in self.references.items}
        for key, details in details_of(self.metrics).items():
            for item, findings in zip(facts.values(), self.findings[key], strict=True):
                item[key] = {
                    name: [_as_json(finding) for finding in findings if finding.outcome == outcome]
                    for outcome, name in zip(OUTCOMES, details.outcome_names, strict=True)
                }
        return facts


def item_values(metric: Metric, statistics: Array) -> list[float | None]:
    return [None if math.isnan(value) else value for value in metric.scaled_score(statistics).tolist()]


def _is_mean(metric: Metric, statistics: Array) -> bool:
    return metric.score is ratio and bool((statistics[:, 1] == 1).all())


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
