"""What `compare` gives: each system's differences from the baseline, as text, JSON and LaTeX."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from ..errors import InputError
from ..output.display import counted, figure, paragraph, printable, span, text_table
from ..output.latex import PACKAGES, LatexRow, latex_score, latex_tables, latex_text
from .intervals import Interval
from .results import Scores
from .significance import SIGNIFICANCE_LEVEL


@dataclass(frozen=True)
class Difference:
    """One metric of a system beside the baseline's. None where there is nothing to count, or no test is possible."""

    baseline: float | None
    score: float | None
    difference: float | None
    interval: Interval | None  # 95%, of the difference
    p_value: float | None
    is_at_floor: bool = False  # the test cannot give a lower p-value, so the true one may be far lower

    @property
    def p_text(self) -> str:
        if self.p_value is None:
            return "-"
        if self.is_at_floor:
            rounded_up = math.ceil(round(self.p_value * 10_000, 6)) / 10_000
            return f"< {rounded_up:.4f}".rstrip("0")
        return f"{max(self.p_value, 0.0001):.4f}"

    @property
    def is_significant(self) -> bool:
        return self.p_value is not None and self.p_value < SIGNIFICANCE_LEVEL


@dataclass(frozen=True)
class Comparison:
    baseline: str
    system: str
    metrics: dict[str, Difference]
    n: int  # the ids that both were scored on
    resampling: str  # how the p-values and intervals were found, or why there are none
    signature: str
    titles: dict[str, str]  # of the metrics
    scores: tuple[Scores, Scores] = field(repr=False, compare=False)  # the baseline's and the system's

    def __str__(self) -> str:
        header = ("Metric", "Baseline", "System", "Difference", "95% interval", "p")
        rows = [
            (self.titles[key], *map(figure, (row.baseline, row.score, row.difference)), span(row.interval), row.p_text)
            for key, row in self.metrics.items()
        ]
        ids = counted(self.n, "id") + (" that both have" if self.n < self.scores[0].total else "")
        parts = [printable(f"{self.system} against {self.baseline}, on the {ids}"), text_table(header, rows)]
        if (column := self.scores[0].by_column) is not None:
            by_value = [
                (value, f"{n:,}", self.titles[key], *map(figure, (row.baseline, row.score, row.difference)))
                for value, (n, differences) in self.by(column).items()
                for key, row in differences.items()
            ]
            parts.append(text_table((printable(column), "Items", *header[:4]), by_value))
        notes = map(paragraph, [*self.notes, self.resampling])
        return "\n\n".join([*parts, "\n".join([*notes, f"Signature: {self.signature}"])])

    @property
    def notes(self) -> list[str]:
        """Those of both systems' scores, each after its system's name."""
        named = zip((self.baseline, self.system), self.scores, strict=True)
        return [f"{name}: {note}" for name, scores in named for note in scores.notes] + _left_out(self.scores[0])

    def by(self, column: str) -> dict[str, tuple[int, dict[str, Difference]]]:
        """For each value of the column, its number of items and the differences, which are not tested."""
        before, after = (scores.by(column) for scores in self.scores)
        return {
            value: (part.n, {key: _untested(score, after[value].scores[key]) for key, score in part.scores.items()})
            for value, part in before.items()
        }

    def as_dict(self) -> dict[str, object]:
        baseline, system = self.scores
        found = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "scores"}
        found["metrics"] = {key: asdict(row) for key, row in self.metrics.items()}
        found["intervals"] = {"baseline": baseline.intervals, "system": system.intervals}
        found["leaks"] = list(system.with_leaks(baseline.leaks).leaks)
        found["notes"] = self.notes
        if baseline.by_column is not None:
            values = {
                value: {"n": n, "metrics": {key: asdict(row) for key, row in differences.items()}}
                for value, (n, differences) in self.by(baseline.by_column).items()
            }
            found["by"] = {"column": baseline.by_column, "values": values}
        return found


class Comparisons(list[Comparison]):
    """One for each system after the first."""

    def __str__(self) -> str:
        return "\n\n".join(map(str, self))

    def as_dict(self) -> dict[str, object]:
        """What `compare --json` prints."""
        return {"comparisons": [comparison.as_dict() for comparison in self]}

    def item_lines(self) -> Iterator[dict[str, object]]:
        """What `--per-item` writes: a line for each system and item."""
        for name, scores in self._systems():
            yield from ({"system": name, **line} for line in scores.item_lines())

    def latex(self) -> str:
        """A row for each system, with intervals, and a star where it differs from the first."""
        names, systems = zip(*self._systems(), strict=True)
        first = systems[0]
        labels = _labels(names, systems)
        differences = [{}, *(comparison.metrics for comparison in self)]
        rows = [
            LatexRow(latex_text(label), [_cell(scores, key, tested.get(key)) for key in scores.metrics])
            for label, scores, tested in zip(labels, systems, differences, strict=True)
        ]
        if first.by_column is not None:
            parts = [scores.by(first.by_column) for scores in systems]
            for value, part in parts[0].items():
                section = f"{first.by_column}: {value} ({counted(part.n, 'item')})"
                for label, by_value in zip(labels, parts, strict=True):
                    cells = [latex_score(score, None) for score in by_value[value].scores.values()]
                    rows.append(LatexRow(latex_text(label), cells, section))
        signature = max((comparison.signature for comparison in self), key=len)  # one with leaks says so
        table = latex_tables(self._caption(labels, systems), "System", list(self[0].titles.values()), rows)
        return f"{PACKAGES}\n% Signature: {printable(signature)}\n% {printable(self[0].resampling)}\n{table}".rstrip()

    def _caption(self, labels: list[str], systems: tuple[Scores, ...]) -> str:
        first = systems[0]
        items = counted(first.n, "item") if first.n == first.total else f"{first.n:,} of the {first.total:,} items"
        intervals = ", with 95% intervals" if any(first.intervals.values()) else ""
        sentences = [f"Scores on {items} of {first.references.source}{intervals}."]
        if any(row.p_value is not None for row in self[0].metrics.values()):
            sentences.append(
                f"A star marks a difference from {labels[0]} (paired test, p < {SIGNIFICANCE_LEVEL}, uncorrected)."
            )
        else:
            sentences.append("No test of the differences is possible.")
        titles = self[0].titles
        sentences += [
            f"For {titles[key]}, lower is better." for key in titles if not first.metrics[key].higher_is_better
        ]
        sentences += [
            f"{label}: {note}" for label, scores in zip(labels, systems, strict=True) for note in scores.notes
        ]
        return " ".join(sentences)

    def _systems(self) -> list[tuple[str, Scores]]:
        """The baseline first."""
        if any(comparison.scores[0] is not self[0].scores[0] for comparison in self):
            raise InputError(
                "The files lack different ids, so their scores cannot stand in one table. "
                "Pass --subset to score the ids that all have, or --allow-missing to score the others as empty."
            )
        return [(self[0].baseline, self[0].scores[0]), *((each.system, each.scores[1]) for each in self)]


def gain(before: float | None, after: float | None) -> float | None:
    return None if before is None or after is None else round(after - before, 10)


def _untested(before: float | None, after: float | None) -> Difference:
    return Difference(before, after, gain(before, after), interval=None, p_value=None)


def _left_out(scores: Scores) -> list[str]:
    return [f"These metrics were left out: {', '.join(scores.left_out)}."] if scores.left_out else []


def _labels(names: tuple[str, ...], systems: tuple[Scores, ...]) -> list[str]:
    """The files' bare names, if those tell them apart."""
    stems = tuple(Path(name).stem for name in names)
    labels = stems if len(set(stems)) == len(stems) else names
    return [f"{label} (control)" if scores.is_control else label for label, scores in zip(labels, systems, strict=True)]


def _cell(scores: Scores, key: str, difference: Difference | None) -> str:
    return latex_score(scores[key], scores.intervals[key], "^{*}" if difference and difference.is_significant else "")
