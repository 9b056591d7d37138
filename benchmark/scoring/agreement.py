"""Whether people's annotations and the extractor rank systems alike, as Whitehead et al. ask in their section 5."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import StrPath
from ..formats.options import Columns, wrapping_choice
from ..formats.predictions import in_order, load_predictions
from ..formats.references import ReferenceSource, load_references
from ..knowledge.schema import Extractor
from ..output.display import figure, text_table
from .manual import PAPER_METRICS, score_manual
from .scorer import SetScorer

_TITLES = {"entity_f1": "Entity F1", "event_f1": "Event F1"}


@dataclass(frozen=True)
class Agreement:
    """Each dictionary is by metric, and each list by system. Its text is a table."""

    systems: list[str]
    manual: dict[str, list[float | None]]  # on the annotated sample
    automatic: dict[str, list[float | None]]  # on the whole split
    kendall_tau: dict[str, float | None]  # 1 for the same ranking and -1 for the reverse; None if either has only ties

    def __str__(self) -> str:
        header = ["System"]
        columns = []
        for metric, title in _TITLES.items():
            header += [f"{title}, manual", f"{title}, automatic"]
            columns += [map(figure, self.manual[metric]), map(figure, self.automatic[metric])]
        taus = ", ".join(f"{title} {figure(self.kendall_tau[metric])}" for metric, title in _TITLES.items())
        table = text_table(header, zip(self.systems, *columns, strict=True))
        return f"{table}\n\nKendall's tau between the manual and the automatic ranking: {taus}."


def manual_agreement(
    annotations: StrPath,
    predictions: Sequence[StrPath],
    references: ReferenceSource | None = None,
    *,
    dataset: StrPath | None = None,
    config: str | None = None,
    split: str = "test",
    extractor: Extractor | str | None = None,
    columns: Columns | None = None,
    clean: bool = False,
    as_is: bool = False,
) -> Agreement:
    """Compare the systems' ranking by people's annotations with their ranking by the extractor.

    `annotations` is the folder that `export_manual_sample` wrote for these `predictions`, with its files filled in.
    """
    systems = [Path(path).stem for path in predictions]
    if len(systems) < 2 or len(set(systems)) < len(systems):
        raise InputError("A ranking needs two or more files of predictions, with different names. Give them.")
    folder = Path(annotations)
    manual = [score_manual(folder / f"{system}.jsonl", folder / "references.jsonl") for system in systems]
    wrapping = wrapping_choice(clean=clean, as_is=as_is)
    whole = load_references(references, dataset, config, split, columns=columns)
    scorer = SetScorer(whole, list(_TITLES), None, extractor)
    automatic = []
    for path in predictions:
        captions = load_predictions(path, whole, None, columns=columns, wrapping=wrapping)
        automatic.append(scorer.score(in_order(captions, whole, str(path))))
    by_people = {
        metric: [scores[versioned] for scores in manual]
        for metric, versioned in zip(_TITLES, PAPER_METRICS, strict=True)
    }
    by_extractor = {metric: [scores[metric] for scores in automatic] for metric in _TITLES}
    taus = {metric: kendall_tau(by_people[metric], by_extractor[metric]) for metric in _TITLES}
    return Agreement(systems, by_people, by_extractor, taus)


def kendall_tau(first: Sequence[float | None], second: Sequence[float | None]) -> float | None:
    """Tau-b, which allows for ties, over the systems that have both scores."""
    scored = [(a, b) for a, b in zip(first, second, strict=True) if a is not None and b is not None]
    signs = np.sign([np.subtract(one, other) for one, other in combinations(scored, 2)]).reshape(-1, 2)
    untied = np.count_nonzero(signs, axis=0)
    if not untied.all():
        return None
    return float(signs[:, 0] @ signs[:, 1]) / math.sqrt(untied.prod())
