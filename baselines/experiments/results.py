"""An experiment's scores, and its tables."""

import statistics
from dataclasses import dataclass, field

from ...benchmark.output.display import counted, markdown_table, markdown_text
from ...benchmark.tasks.base import PublishedResults


@dataclass(frozen=True)
class Result:
    """A row of the table."""

    system: str
    is_control: bool
    files: list[str]  # the predictions, one for each seed
    scores: dict[str, list[float | None]]  # by metric, one for each seed
    leaks: list[str] = field(default_factory=list)  # as the predictions' records give them
    missing: int = 0  # rows that the model could not caption, which score as empty


@dataclass(frozen=True)
class Experiment:
    """Each system's scores for each seed. Its text is the table in Markdown, followed by the task's published ones."""

    results: list[Result]
    titles: dict[str, str]  # of the metrics
    n: int
    signature: str
    published: tuple[PublishedResults, ...] = ()
    leaks: list[str] = field(default_factory=list)  # those that the dataset was built with

    def __str__(self) -> str:
        rows = [
            [
                f"{result.system} (control)" if result.is_control else result.system,
                len(result.files),
                *(_mean_and_deviation(result.scores[metric]) for metric in self.titles),
            ]
            for result in self.results
        ]
        parts = [
            markdown_table(["System", "Runs", *self.titles.values()], rows),
            f"{self.n:,} items. With several runs, a cell is their mean ± their standard deviation.",
            f"Signature: `{self.signature}`",
        ]
        parts += [f"**Leak in the dataset:** {markdown_text(leak)}" for leak in self.leaks]
        for result in self.results:
            system = markdown_text(result.system)
            if result.missing:
                parts.append(f"{system} has no caption for {counted(result.missing, 'item')}, scored as empty.")
            own = (leak for leak in result.leaks if leak not in self.leaks)
            parts += [f"**Leak in {system}:** {markdown_text(leak)}" for leak in own]
        for table in self.published:
            figures = [[model, *("-" if x is None else x for x in row)] for model, row in table.models.items()]
            parts.append(f"{markdown_text(table.source)}, on its authors' own data and so not comparable:")
            parts.append(markdown_table(["System", *table.metrics], figures))
        return "\n\n".join(parts)


def _mean_and_deviation(scores: list[float | None]) -> str:
    values = [score for score in scores if score is not None]
    if len(values) < len(scores):
        return "-"
    if len(values) == 1:
        return f"{values[0]:.1f}"
    return f"{statistics.mean(values):.1f} ± {statistics.stdev(values):.1f}"
