"""`ctxcap inspect`: a dataset's figures, and a page on which to judge whether its build is right."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ....benchmark.dataset.folder import split_of
from ....benchmark.dataset.manifest import Manifest, read_manifest
from ....benchmark.errors import InputError
from ....benchmark.files import StrPath, write_text
from ....benchmark.output.display import text_table
from ....benchmark.output.pages import render
from ....benchmark.outputs import output_file
from ...inspection_parts import Inspection
from ...registry import builder_of
from ...writer.card import title_of
from ...writer.summary import drops_table, group_drops, statistics_table
from .rows import JudgedRow, judge_rows, rows_for_script
from .videos import raw_address, videos_for_script

_MOST_PRINTED_DROPS = 20

_MOST_LISTED_GROUPS = 1000  # in the filter; the search finds any group

_GROUP = "Rows that belong together, such as the clips of one film. A group should lie within one split."
_OVERLAP = (
    "The share of a caption's words that its contexts also have, leaving out words such as “the”, “he” and “into”. "
    "Case and accents don't count, but “runs” is not “run”. Many neighbouring rows with 0% suggest wrong contexts."
)


def inspect_dataset(
    dataset: StrPath,
    out: StrPath | None = None,
    *,
    raw: StrPath | None = None,
    rows_with_frames: int = 1000,
    overwrite: bool = False,
) -> str:
    """A folder's statistics and what its build left out. With `out`, also writes a page there that holds every row.

    With `raw`, the folder that has the videos, the page shows frames of the worst `rows_with_frames` rows, and links
    the other rows to their files.
    """
    manifest = read_manifest(dataset)
    if raw is not None and not Path(raw).is_dir():
        raise InputError(f"{raw} is not a folder. Give the raw folder that {dataset} was built from.")
    if rows_with_frames < 0:
        raise InputError(f"The number of rows with frames cannot be {rows_with_frames}. Give 0 or more.")
    if out is not None:
        raw_folder = None if raw is None else Path(raw)
        with output_file(out, "inspect", inputs=[dataset, raw], overwrite=overwrite).writing() as path:
            write_text(path, _page(Path(dataset), manifest, raw_folder, rows_with_frames, Path(out)))
    title = f"{title_of(manifest)}, whose rows have the hash {manifest.hash}"
    return f"{title}\n\nRows (and groups):\n{text_table(*statistics_table(manifest))}\n\n{_left_out(manifest)}"


def _left_out(manifest: Manifest) -> str:
    if not manifest.dropped:
        return "Nothing was left out."
    if len(manifest.dropped) <= _MOST_PRINTED_DROPS:
        rows = [(each.config, each.item, f"{each.rows:,}", each.reason, each.detail) for each in manifest.dropped]
        return f"Left out:\n{text_table(('Config', 'Item', 'Rows', 'Reason', 'Detail'), rows)}"
    return f"Left out (the page and the manifest list every item):\n{text_table(*drops_table(manifest.dropped))}"


def _page(folder: Path, manifest: Manifest, raw: Path | None, rows_with_frames: int, page: Path) -> str:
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
    )


def _terms(rows: Sequence[JudgedRow], own: Inspection) -> dict[str, str]:
    terms = {"Config": "One variant of the dataset, which load_dataset takes by name.", "Group": _GROUP}
    if shares := [row.overlap for row in rows if row.overlap is not None]:
        low, high = np.quantile(shares, [0.25, 0.75])
        terms["Overlap"] = f"{_OVERLAP} In this build, half of the rows have between {low:.0%} and {high:.0%}."
    return terms | dict(own.terms)
