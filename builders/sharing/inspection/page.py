"""Putting the page together, from the parts that every dataset has and those that its builder adds."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ....benchmark.dataset.folder import split_of
from ....benchmark.dataset.manifest import Manifest
from ....benchmark.output.axes import axis_for
from ....benchmark.output.pages import render
from ...inspection_parts import Inspection
from ...registry import builder_of
from ...writer.card import title_of
from ...writer.summary import group_drops, statistics_table
from .rows import JudgedRow, judge_rows, rows_for_script
from .videos import raw_address, videos_for_script

_MOST_LISTED_GROUPS = 1000  # in the filter; the search finds any group

_GROUP = "Rows that belong together, such as the clips of one film. A group should lie within one split."
_OVERLAP = (
    "The share of a caption's words that its contexts also have, leaving out words such as “the”, “he” and “into”. "
    "Case and accents don't count, but “runs” is not “run”. Many neighbouring rows with 0% suggest wrong contexts."
)


def inspection_page(folder: Path, manifest: Manifest, raw: Path | None, rows_with_frames: int, page: Path) -> str:
    configs = [] if manifest.without_text else manifest.text_configs
    splits = [
        split_of(folder, manifest, config, name)
        for config in configs
        for name in manifest.configs[config].splits
        if name not in manifest.hidden_splits
    ]
    own = builder_of(manifest).inspection(manifest, splits)
    rows = judge_rows(splits, own)
    videos = videos_for_script(rows, raw, rows_with_frames)
    groups = Counter(row.group for row in rows)
    return render(
        __package__,
        "inspection.html",
        title=title_of(manifest),
        manifest=manifest,
        tasks={config: manifest.task(config) for config in manifest.text_configs},
        statistics=statistics_table(manifest),
        drops=group_drops(manifest.dropped),
        own=own,
        rows=rows,
        warned=len([row for row in rows if row.warnings]),
        terms=_terms(rows, own),
        splits=list(dict.fromkeys(split.name for split in splits)),
        groups=sorted(groups) if len(groups) <= _MOST_LISTED_GROUPS and len(groups) < len(rows) else [],
        has_raw=raw is not None,
        raw_address=raw and raw_address(raw, page),
        data=rows_for_script(rows, videos),
        axis_for=axis_for,
    )


def _terms(rows: Sequence[JudgedRow], own: Inspection) -> dict[str, str]:
    terms = {"Config": "One variant of the dataset, which load_dataset takes by name.", "Group": _GROUP}
    if shares := [row.overlap for row in rows if row.overlap is not None]:
        low, high = np.quantile(shares, [0.25, 0.75])
        terms["Overlap"] = f"{_OVERLAP} In this build, half of the rows have between {low:.0%} and {high:.0%}."
    return terms | dict(own.terms)
