"""Systems scored alike, in order."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..benchmark.dataset import StrPath
from ..benchmark.display import figure, text_table
from ..benchmark.errors import InputError
from ..benchmark.knowledge.schema import Extractor
from ..benchmark.metrics import METRICS
from ..benchmark.predictions import in_order, load_predictions
from ..benchmark.references import ReferenceSource, load_references
from ..benchmark.scoring import Scorer

_PREDICTION_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".txt")


@dataclass(frozen=True)
class Standing:
    rank: int  # equal scores share one
    system: str
    scores: dict[str, float | None]
    coverage: float  # the share of the items that it has a prediction for; the others score as empty


@dataclass(frozen=True)
class Leaderboard:
    standings: list[Standing]
    ranked_by: str
    n: int
    signature: str

    def __str__(self) -> str:
        header = ("Rank", "System", *(METRICS[name].title for name in self.standings[0].scores), "Coverage")
        rows = [
            # Rounded down, so that only a whole submission shows 100%.
            (row.rank, row.system, *map(figure, row.scores.values()), f"{math.floor(1000 * row.coverage) / 10}%")
            for row in self.standings
        ]
        note = f"{self.n:,} items, ranked by {METRICS[self.ranked_by].title}. Signature: {self.signature}"
        return f"{text_table(header, rows)}\n\n{note}"


def build_leaderboard(
    entries: StrPath | Sequence[StrPath],
    references: ReferenceSource | None = None,
    *,
    dataset: StrPath | None = None,
    config: str | None = None,
    split: str = "test",
    metrics: Sequence[str] | None = None,
    normalise: str | None = None,
    ids_from: StrPath | None = None,
    extractor: Extractor | str | None = None,
) -> Leaderboard:
    """Score prediction files, or all of those in a folder, and rank them by the first metric."""
    files = _prediction_files([entries] if isinstance(entries, str | os.PathLike) else entries)
    scorer = Scorer(load_references(references, dataset, config, split), metrics, normalise, extractor)
    ranked_by, size = scorer.metrics[0].name, len(scorer.references.items)
    scores, coverage = {}, {}
    for system, path in files.items():
        captions = load_predictions(path, scorer.references, ids_from)
        scores[system] = scorer.score(in_order(captions, scorer.references, str(path), allow_missing=True)).scores
        coverage[system] = len(captions) / size
    merit = {system: values[ranked_by] or 0 for system, values in scores.items()}
    standings = [
        Standing(1 + sum(other > merit[system] for other in merit.values()), system, scores[system], coverage[system])
        for system in sorted(merit, key=lambda system: (-merit[system], system))
    ]
    return Leaderboard(standings, ranked_by, size, scorer.signature)


def _prediction_files(entries: Sequence[StrPath]) -> dict[str, Path]:
    """By system name, which is the file's name without its suffix."""
    files: dict[str, Path] = {}
    for entry in map(Path, entries):
        found = [entry]
        if entry.is_dir():
            found = [path for path in sorted(entry.glob("[!.]*")) if path.suffix.lower() in _PREDICTION_SUFFIXES]
        for path in found:
            if files.setdefault(path.stem, path) != path:
                raise InputError(f"{files[path.stem]} and {path} would both be listed as {path.stem}. Rename one.")
    if not files:
        raise InputError(
            f"No prediction files ({', '.join(_PREDICTION_SUFFIXES)}) were found. Give one for each system."
        )
    return files
