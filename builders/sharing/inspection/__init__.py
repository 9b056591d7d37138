"""`ctxcap inspect`: a dataset's figures, and a page on which to judge whether its build is right."""

from pathlib import Path

from ....benchmark.dataset.manifest import Manifest, read_manifest
from ....benchmark.errors import InputError
from ....benchmark.files import StrPath, write_text
from ....benchmark.output.display import text_table
from ....benchmark.outputs import output_file
from ...writer.card import title_of
from ...writer.summary import group_drops, statistics_table
from .page import inspection_page

_MOST_PRINTED_DROPS = 20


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
            write_text(path, inspection_page(Path(dataset), manifest, raw_folder, rows_with_frames, Path(out)))
    return "\n\n".join(
        [
            f"{title_of(manifest)}, whose rows have the hash {manifest.hash}",
            f"Rows (and groups):\n{text_table(*statistics_table(manifest))}",
            _left_out(manifest),
        ]
    )


def _left_out(manifest: Manifest) -> str:
    if not manifest.dropped:
        return "Nothing was left out."
    if len(manifest.dropped) <= _MOST_PRINTED_DROPS:
        rows = [(each.config, each.item, f"{each.rows:,}", each.reason, each.detail) for each in manifest.dropped]
        return f"Left out:\n{text_table(('Config', 'Item', 'Rows', 'Reason', 'Detail'), rows)}"
    totals = [
        (config, reason, f"{sum(each.rows for each in group):,}")
        for (config, reason), group in sorted(group_drops(manifest.dropped).items())
    ]
    return f"Left out (the page and the manifest list every item):\n{text_table(('Config', 'Reason', 'Rows'), totals)}"
