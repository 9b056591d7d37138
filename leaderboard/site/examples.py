"""Every item with each system's caption and the metrics' reasons, as an open site's script reads them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...benchmark.formats.references import Reference, References
from ...benchmark.metrics.base import Finding
from ..clips import clip_links, group_titles
from ..rescoring import ItemScores
from ..standings import Leaderboard
from .marks import MARK_KINDS, mark_caption

LONGEST_CAPTION = 2000  # characters that are shown and searched; a system may paste whole articles

Marks = list[Sequence[int | str]]


@dataclass(frozen=True)
class Examples:
    """An item's captions, scores and marks are in the order of the board's results."""

    items: list[dict[str, Any]]
    titles: list[tuple[str, str]]  # of groups
    reasons: dict[str, Iterator[list[Marks]]]  # for each kind, such as "entities", and then for each item


def examples_of(board: Leaderboard, references: References, scored: Mapping[str, ItemScores]) -> Examples:
    systems = [scored[row.system] for row in board.results]
    metric = board.declared_metrics[board.ranked_by]
    scores = [metric.scaled_score(system.statistics[board.ranked_by]).tolist() for system in systems]
    links = clip_links(references)
    items = [
        {
            "id": item.id,
            "group": item.group,
            "link": links.get(item.id),
            "references": item.captions,
            "captions": [_shortened(system.captions[number]) for system in systems],
            "scores": [round(each[number], 2) if math.isfinite(each[number]) else None for each in scores],
        }
        for number, item in enumerate(references.items)
    ]
    reasons = {kind: _reasons(references.items, systems, kind) for kind in board.details}
    return Examples(items, list(group_titles(references).items()), reasons)


def _reasons(references: Sequence[Reference], systems: Sequence[ItemScores], kind: str) -> Iterator[list[Marks]]:
    for number, item in enumerate(references):
        yield [_marks(system.captions[number], item, system.findings[kind][number]) for system in systems]


def _shortened(caption: str) -> str:
    return caption if len(caption) <= LONGEST_CAPTION else f"{caption[:LONGEST_CAPTION]}…"


def _marks(caption: str, item: Reference, findings: Sequence[Finding]) -> Marks:
    """Each is its kind's number, and then its start and end, or a text to list under the caption."""
    marks: Marks = []
    for mark in mark_caption(caption, item.captions, findings):
        kind = MARK_KINDS.index(mark.kind)
        if mark.span and mark.span[1] <= LONGEST_CAPTION:
            marks.append([kind, *mark.span])
        if mark.label:
            marks.append([kind, f"{mark.text} ({', '.join(mark.label)})"])
        elif mark.span is None:
            marks.append([kind, mark.text])
    return marks
