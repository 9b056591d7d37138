"""A dataset at a glance: statistics and drop reasons, and a page with sample rows and alignment plots."""

import base64
import io
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...benchmark.dataset.folder import Row, open_split, read_manifest
from ...benchmark.errors import first_few
from ...benchmark.files import StrPath, write_text
from ...benchmark.output.display import text_table
from ...benchmark.output.pages import render
from ..writer.card import statistics_table

_SAMPLES = 3  # from each split
_PLOTTED = ("film", "start", "screenplay_position", "alignment_confidence")


def inspect_dataset(dataset: StrPath, out: StrPath | None = None) -> str:
    """A folder's statistics and drop reasons. With `out`, also writes a page there, which holds sample captions."""
    manifest = read_manifest(Path(dataset))
    tables = {"Rows (and groups)": statistics_table(manifest["configs"]), "Left out": _left_out(manifest["dropped"])}
    if out is not None:
        splits = [(c, s) for c, entry in manifest["configs"].items() if c == entry["task"] for s in entry["splits"]]
        bare = manifest.get("without_text")
        samples = {} if bare else {f"{config}, {split}": _samples(dataset, config, split) for config, split in splits}
        films = list(_films(manifest, [] if bare else [open_split(dataset, *each).rows(*_PLOTTED) for each in splits]))
        page = render(__package__, "inspection.html", manifest=manifest, tables=tables, samples=samples, films=films)
        write_text(Path(out), page)
    printed = (f"{name}:\n{text_table(*table) if table[1] else 'Nothing.'}" for name, table in tables.items())
    return "\n\n".join([f"{manifest['dataset']}, whose rows have the hash {manifest['hash']}", *printed])


def _left_out(dropped: Sequence[Mapping[str, Any]]) -> tuple[Sequence[str], list[list[str]]]:
    alike = defaultdict(list)
    for item in dropped:
        alike[item["config"], item["reason"]].append(item)
    return ("Config", "Reason", "Rows", "Items"), [
        [*key, f"{sum(item['rows'] for item in items):,}", first_few([item["item"] for item in items], 2)]
        for key, items in sorted(alike.items())
    ]


def _samples(dataset: StrPath, config: str, split: str) -> list[Row]:
    rows = open_split(dataset, config, split).rows("id", "caption", "contexts", "context_position", "article_urls")
    return [rows[n] for n in sorted({(2 * step + 1) * len(rows) // (2 * _SAMPLES) for step in range(_SAMPLES)})]


def _films(manifest: Mapping[str, Any], splits: Sequence[Sequence[Row]]) -> Iterator[dict[str, Any]]:
    clips = defaultdict(list)
    for row in (row for rows in splits for row in rows if "screenplay_position" in row):
        clips[row["film"]].append(row)
    for film in manifest["details"].get("films", []):
        columns = film.get("alignment") or {name: [row[name] for row in clips[film["film"]]] for name in _PLOTTED}
        if columns["start"]:
            yield film | {"plot": _plot(columns)}


def _plot(columns: Mapping[str, Sequence[float]]) -> str:
    """A PNG in base 64."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 3.4), dpi=130, layout="constrained")
    axes = figure.add_subplot(xlabel="Film time, minutes", ylabel="Screenplay position, sentences")
    minutes, places = [start / 60 for start in columns["start"]], columns["screenplay_position"]
    if confidence := columns.get("alignment_confidence"):
        dots = axes.scatter(minutes, places, 6, confidence, cmap="viridis_r", vmin=0, vmax=1)
        figure.colorbar(dots, label="Confidence")
    else:
        axes.scatter(minutes, places, 6, "grey")
    figure.savefig(file := io.BytesIO(), format="png")
    return base64.b64encode(file.getvalue()).decode()
