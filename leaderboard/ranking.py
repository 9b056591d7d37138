"""Systems scored alike, in order, with the ties that the paired bootstrap cannot break."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..benchmark.metrics.base import Metric
from ..benchmark.output.display import figure, text_table
from ..benchmark.scoring.bootstrap import RESAMPLES, choose_blocks, interval, p_value, resampled_sums
from ..benchmark.scoring.results import score_of, titles_of
from ..benchmark.scoring.scorer import Scorer
from .entries import Entry, MadeOn, Track
from .rescoring import Rescored

_SIGNIFICANT = 0.05
_TRACKS: dict[Track | None, str] = {"paper": "The papers' inputs", "open": "Open track", None: "Systems"}


@dataclass(frozen=True)
class Standing:
    rank: int  # 1 + the systems of its track that are significantly better
    worst_rank: int  # if it lost every tie
    tied_with: list[str]
    system: str
    scores: dict[str, float | None]
    intervals: dict[str, tuple[float, float] | None]
    signature: str
    coverage: float
    track: Track | None
    made_on: MadeOn | None
    model: str
    authors: str
    link: str | None
    saw: list[str]

    @property
    def ranks(self) -> str:
        return str(self.rank) if self.rank == self.worst_rank else f"{self.rank} to {self.worst_rank}"


@dataclass(frozen=True)
class Leaderboard:
    title: str
    notice: str
    task: str | None
    standings: list[Standing]  # by track, then by score
    ranked_by: str
    n: int
    resampling: str
    signature: str
    declared_metrics: dict[str, Metric]

    @property
    def metrics(self) -> dict[str, str]:
        """Titles by name."""
        return titles_of(self.declared_metrics)

    @property
    def tracks(self) -> dict[str, list[Standing]]:
        """Those with entries, by title."""
        tracks = {title: [row for row in self.standings if row.track == track] for track, title in _TRACKS.items()}
        return {title: rows for title, rows in tracks.items() if rows}

    @property
    def method(self) -> str:
        return (
            f"{self.n:,} items, ranked by {self.metrics[self.ranked_by]}. A range of ranks is a tie, which the paired "
            f"bootstrap does not break at p < {_SIGNIFICANT}. Intervals and ties: {self.resampling}."
        )

    def __str__(self) -> str:
        header = ("Rank", "System", *self.metrics.values(), "Coverage")
        parts = []
        for title, standings in self.tracks.items():
            rows = [(s.ranks, s.system, *map(figure, s.scores.values()), share(s.coverage)) for s in standings]
            parts += [*([title] if standings[0].track else []), text_table(header, rows)]
        return "\n\n".join([*parts, f"{self.method}\nSignature: {self.signature}"])


def share(coverage: float) -> str:
    """Rounded down, so that only a whole submission shows 100%."""
    return f"{math.floor(round(1000 * coverage, 6)) / 10}%"


def rank(entries: Sequence[Entry], results: Mapping[str, Rescored], scorer: Scorer) -> tuple[list[Standing], str]:
    """The standings, and what their intervals rest on."""
    blocks, first = choose_blocks(scorer.references.items), next(iter(scorer.metrics))
    scores, resampled = {}, {}
    for name, result in results.items():
        # The same seed draws the same resamples for every system, which is what pairs them.
        sums = resampled_sums(result.statistics, blocks, RESAMPLES, seed=0)
        resampled[name] = {key: m.score(some) for (key, m), some in zip(scorer.metrics.items(), sums, strict=True)}
        pairs = zip(scorer.metrics.items(), result.statistics, strict=True)
        scores[name] = {key: score_of(m, statistics) for (key, m), statistics in pairs}
    merit = {name: values[first] or 0 for name, values in scores.items()}
    order = sorted(entries, key=lambda entry: (list(_TRACKS).index(entry.track), -merit[entry.name], entry.name))

    def are_tied(one: str, other: str) -> bool:
        p = p_value(resampled[one][first] - resampled[other][first], blocks)
        return merit[one] == merit[other] or p is None or p >= _SIGNIFICANT

    standings = []
    for entry in order:
        name, about = entry.name, entry.description
        rivals = [other.name for other in order if other.track == entry.track and other is not entry]
        tied = [rival for rival in rivals if are_tied(name, rival)]
        best = 1 + sum(merit[rival] > merit[name] for rival in set(rivals) - set(tied))
        intervals = {metric: interval(values, blocks) for metric, values in resampled[name].items()}
        figures = (scores[name], intervals, scorer.signature, entry.coverage, entry.track, entry.made_on)
        told = (about.model, about.authors, about.link, about.saw) if about else (name, "", None, [])
        standings.append(Standing(best, best + len(tied), tied, name, *figures, *told))
    return standings, f"{RESAMPLES:,} resamples of {blocks.description}"
