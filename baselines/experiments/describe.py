"""A table that describes datasets, with the columns of Rimle's Table I."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from ...benchmark.dataset.folder import Split, split_of
from ...benchmark.dataset.manifest import Row, read_manifest
from ...benchmark.files import StrPath
from ...benchmark.output.display import markdown_table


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
        durations = [row["duration"] for row in rows if row.get("duration") is not None]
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
    """A user's own table may have a column of text called duration."""
    duration = split.readable_columns.get("duration")
    return split.rows("group", "duration") if duration and duration.type == "float64" else split.rows("group")
