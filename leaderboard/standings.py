"""A leaderboard as data, as JSON and as a table for the terminal."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

from ..benchmark.metrics.base import Details, Metric
from ..benchmark.output.display import counted, figure, paragraph, text_table
from ..benchmark.scoring.intervals import Interval
from ..benchmark.scoring.profile import CaptionProfile
from ..benchmark.scoring.results import details_of, titles_of
from ..benchmark.tasks.base import PublishedResults, Task
from .entries import MadeOn
from .tracks import Track, extra_inputs_of, track_title

PUBLISHED_CAVEAT = (
    "The papers reported these figures on unpublished splits, with their own contexts and extractors. "
    "They were not rescored, and cannot be compared with the scores on this board."
)
CONTROLS_NOTE = (
    "A control shows what a score is worth: it is a trivial answer, or was made from inputs that were shuffled or "
    "that no model may see. Controls take no rank."
)

_WRAPPING = {
    "clean": "It was entered with --clean, which takes a model's wrapping off.",
    "as-is": "It was entered with --as-is, which leaves a model's wrapping on.",
}
_FORMAT = "ctxcap-leaderboard"
_FORMAT_VERSION = 3


@dataclass(frozen=True, kw_only=True)
class Result:
    """What a board shows of any entry."""

    system: str  # the entry's name, which no other entry has
    scores: dict[str, float | None]
    intervals: dict[str, Interval | None]
    by_group: dict[str, dict[str, float | None]]  # the scores for each of `Leaderboard.groups`
    profile: CaptionProfile
    signature: str
    coverage: float
    made_on: MadeOn | None
    model: str
    authors: str
    link: str | None
    saw: list[str]
    leaks: list[str]  # sentences on what --allow-leaks let through for this entry, beyond the board's own
    wrapping: str | None  # "clean" or "as-is", if it was entered with that option
    notes: list[str]  # the metrics' own, such as how many of a judge's answers could not be read

    @property
    def cautions(self) -> list[str]:
        """Sentences that go wherever its scores go."""
        wrapping = [_WRAPPING[self.wrapping]] if self.wrapping else []
        return [*(f"Leak: {leak}" for leak in self.leaks), *wrapping, *self.notes]


@dataclass(frozen=True, kw_only=True)
class Control(Result):
    reasons: list[str]  # sentences that say why it is one


@dataclass(frozen=True, kw_only=True)
class Standing(Result):
    track: Track | None
    rank: int  # 1 + the systems of its track that are significantly better
    worst_rank: int  # if it lost every tie
    tied_with: list[str]
    not_above_controls: list[str]  # those that score at least as well on the ranking metric; this is not a test

    @property
    def ranks(self) -> str:
        return str(self.rank) if self.rank == self.worst_rank else f"{self.rank} to {self.worst_rank}"


@dataclass(frozen=True, kw_only=True)
class Leaderboard:
    title: str
    notice: str
    leaks: list[str]  # sentences on what --allow-leaks let into the dataset
    task: str | None
    split: str | None
    standings: list[Standing]  # by track, and then the best first
    controls: list[Control]  # the best first
    ranked_by: str
    n: int
    groups: dict[str, int]  # each group's number of items; none where groups are too many or too small to show
    group_titles: dict[str, str]  # such as a film's, for those that have one
    resampling: str  # sentences on how the intervals were found
    ties: str  # sentences on how ties were found, or on why every pair is one
    is_tested: bool  # false where there are too few items or groups for any test
    signature: str
    declared_metrics: dict[str, Metric] = field(repr=False)  # under the keys of the scores
    declared_task: Task | None = field(repr=False)

    @property
    def metrics(self) -> dict[str, str]:
        """Titles, under the keys of the scores."""
        return titles_of(self.declared_metrics)

    @property
    def details(self) -> dict[str, Details]:
        """The kinds of findings that the metrics give for each item."""
        return details_of(self.declared_metrics)

    @property
    def results(self) -> list[Result]:
        return [*self.standings, *self.controls]

    @property
    def tracks(self) -> dict[str, list[Standing]]:
        """Those with entries, by title."""
        tracks: dict[str, list[Standing]] = {}
        for standing in self.standings:
            tracks.setdefault(track_title(standing.track, self.declared_task), []).append(standing)
        return tracks

    @property
    def extra_inputs(self) -> dict[str, str]:
        """What each name in a result's `saw` means."""
        return extra_inputs_of(self.declared_task)

    @property
    def published(self) -> tuple[PublishedResults, ...]:
        return self.declared_task.published if self.declared_task else ()

    @property
    def method(self) -> str:
        direction = "" if self.declared_metrics[self.ranked_by].higher_is_better else ", where lower is better,"
        ranking = f"Systems are ranked by {self.metrics[self.ranked_by]}{direction} on {counted(self.n, 'item')}."
        return f"{ranking} {self.ties} {self.resampling}"

    def cautions(self, labels: Mapping[str, str]) -> list[str]:
        """Sentences that go wherever the scores go. `labels` are what the table calls each entry."""
        of_results = [f"{labels[row.system]}: {' '.join(row.cautions)}" for row in self.results if row.cautions]
        return [*self.leak_cautions, *of_results]

    @property
    def leak_cautions(self) -> list[str]:
        return [f"Leak in the dataset: {leak}" for leak in self.leaks]

    def totals(self) -> "Leaderboard":
        """Without the scores by group, from which a small group's references could be learnt."""
        return replace(
            self,
            standings=[replace(row, by_group={}) for row in self.standings],
            controls=[replace(row, by_group={}) for row in self.controls],
            groups={},
            group_titles={},
        )

    def as_dict(self) -> dict[str, object]:
        """What leaderboard.json holds."""
        return {
            "format": _FORMAT,
            "format_version": _FORMAT_VERSION,
            "title": self.title,
            "notice": self.notice,
            "leaks": self.leaks,
            "task": self.task,
            "split": self.split,
            "standings": [asdict(standing) for standing in self.standings],
            "controls": [asdict(control) for control in self.controls],
            "metrics": {key: _described(metric) for key, metric in self.declared_metrics.items()},
            "ranked_by": self.ranked_by,
            "n": self.n,
            "groups": self.groups,
            "group_titles": self.group_titles,
            "resampling": self.resampling,
            "ties": self.ties,
            "is_tested": self.is_tested,
            "signature": self.signature,
            "reported": {"note": PUBLISHED_CAVEAT, "tables": [asdict(table) for table in self.published]},
        }

    def __str__(self) -> str:
        header = ("System", *self.metrics.values(), "Coverage")
        parts = []
        for title, standings in self.tracks.items():
            if standings[0].track:
                parts.append(title)
            parts.append(text_table(("Rank", *header), [(row.ranks, *_cells(row)) for row in standings]))
        if self.controls:
            parts += ["Controls, which take no rank", text_table(header, map(_cells, self.controls))]
        labels = {row.system: row.system for row in self.results}
        parts.append(text_table(*self.profile_table(labels)))
        notes = [
            f"{row.system} scores no better than {', '.join(row.not_above_controls)} among the controls."
            for row in self.standings
            if row.not_above_controls
        ]
        parts.append(
            "\n".join([*map(paragraph, [*self.cautions(labels), *notes, self.method]), f"Signature: {self.signature}"])
        )
        return "\n\n".join(parts)

    def profile_table(self, labels: Mapping[str, str]) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
        """The header and the rows."""
        measures, _, of_references = zip(*self.results[0].profile.rows(), strict=True)
        rows = [
            (labels[row.system], *(cell for _, cell, _ in row.profile.rows()), ", ".join(row.profile.flags))
            for row in self.results
        ]
        return ("Captions of", *measures, "Flags"), [("the references", *of_references, ""), *rows]


def share(coverage: float) -> str:
    """Rounded down, so that only a whole submission shows 100%."""
    return f"{math.floor(round(1000 * coverage, 6)) / 10}%"


def _cells(result: Result) -> tuple[str, ...]:
    return (result.system, *map(figure, result.scores.values()), share(result.coverage))


def _described(metric: Metric) -> dict[str, object]:
    return {
        "title": metric.title,
        "version": metric.version,
        "about": metric.about,
        "scale": metric.scale,
        "higher_is_better": metric.higher_is_better,
    }
