"""A dataset at a glance: statistics and drop reasons, and a page with sample rows and its builder's figures."""

import base64
from pathlib import Path

from ...benchmark.dataset.folder import Split, split_of
from ...benchmark.dataset.manifest import Manifest, Row, captions_of, read_manifest
from ...benchmark.files import StrPath, write_text
from ...benchmark.output.display import text_table
from ...benchmark.output.pages import render
from ..registry import builder_of
from ..writer.card import title_of
from ..writer.summary import Table, drops_table, statistics_table

_SAMPLES = 3  # from each split


def inspect_dataset(dataset: StrPath, out: StrPath | None = None) -> str:
    """A folder's statistics and drop reasons. With `out`, also writes a page there, which holds sample captions."""
    manifest = read_manifest(dataset)
    tables = {"Rows (and groups)": statistics_table(manifest), "Left out": drops_table(manifest.dropped)}
    if out is not None:
        write_text(Path(out), _page(Path(dataset), manifest, tables))
    parts = [f"{title_of(manifest)}, whose rows have the hash {manifest.hash}"]
    for title, (header, rows) in tables.items():
        parts.append(f"{title}:\n{text_table(header, rows) if rows else 'Nothing.'}")
    return "\n\n".join(parts)


def _page(folder: Path, manifest: Manifest, tables: dict[str, Table]) -> str:
    builder = builder_of(manifest)
    configs = [] if manifest.without_text else manifest.text_configs
    splits = [
        split_of(folder, manifest, config, name) for config in configs for name in manifest.configs[config].splits
    ]
    return render(
        __package__,
        "inspection.html",
        title=title_of(manifest),
        manifest=manifest,
        tables=tables,
        gallery=builder.gallery(manifest, splits) if builder.gallery else None,
        samples={f"{split.config}, {split.name}": _samples(split) for split in splits},
        context_titles=builder.context_titles,
        captions_of=captions_of,
        base64=lambda data: base64.b64encode(data).decode(),
    )


def _samples(split: Split) -> list[Row]:
    """The middle row of each of some equal parts."""
    rows = split.rows(*split.columns)
    middles = {(2 * part + 1) * len(rows) // (2 * _SAMPLES) for part in range(_SAMPLES)}
    return [rows[index] for index in sorted(middles)]
