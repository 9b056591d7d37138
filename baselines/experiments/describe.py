"""A table that describes datasets, with the columns of Rimle's Table I."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from ...benchmark.dataset.folder import Split, split_of
from ...benchmark.dataset.manifest import Row, read_manifest
from ...benchmark.files import StrPath
from ...benchmark.output.display import markdown_table

_SPANS = (("start", "end"), ("video_start", "video_end"))
_TIME_COLUMNS = ("duration", *(name for span in _SPANS for name in span))


@dataclass(frozen=True)
class DatasetStatistics:
    """One config of a dataset, over all its splits."""

    config: str
    genre: str
    groups: int  # films, or news stories
    clips: int
    mean_duration: float | None  # in seconds, of the clips whose rows state one
    sentences: int
    vocabulary: int  # of the captions


def describe_dataset(dataset: StrPath) -> list[DatasetStatistics]:
    """The size of each of the dataset's text configs."""
    manifest = read_manifest(dataset)
    described = []
    for config in manifest.text_configs:
        entry = manifest.configs[config]
        rows = [row for name in entry.splits for row in _rows(split_of(Path(dataset), manifest, config, name))]
        durations = [seconds for seconds in map(_duration, rows) if seconds is not None]
        described.append(
            DatasetStatistics(
                config=config,
                genre=manifest.task(config).genre,
                groups=len({row["group"] for row in rows}),
                clips=len(rows),
                mean_duration=fmean(durations) if durations else None,
                sentences=entry.statistics.sentences,
                vocabulary=entry.statistics.vocabulary,
            )
        )
    return described


def statistics_table(described: Sequence[DatasetStatistics]) -> str:
    rows = [
        [
            each.config,
            each.genre or "-",
            f"{each.groups:,}",
            f"{each.clips:,}",
            "-" if each.mean_duration is None else f"{each.mean_duration:.1f} s",
            f"{each.sentences:,}",
            f"{each.vocabulary:,}",
        ]
        for each in described
    ]
    return markdown_table(["Dataset", "Domain", "Groups", "Clips", "Mean duration", "Sentences", "Vocabulary"], rows)


def _rows(split: Split) -> list[Row]:
    """A user's own table may have a column of text under one of these names."""
    times = [name for name in _TIME_COLUMNS if name in split.columns and split.columns[name].type == "float64"]
    return split.rows("group", *times)


def _duration(row: Row) -> float | None:
    for start, end in _SPANS:
        if row.get(end) is not None:
            return float(row[end] - (row.get(start) or 0))
    return row.get("duration")
