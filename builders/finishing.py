"""The last step of every build: from its text configs to the dataset folder."""

from collections.abc import Sequence
from pathlib import Path

from .additions import Additions
from .features.configs import feature_configs
from .writer.base import Report, TaskBuilder
from .writer.export import write_dataset
from .writer.workspace import Workspace


def finish_build(
    text_configs: Sequence[TaskBuilder], raw: Path, additions: Additions, *, report: Report, work: Workspace
) -> None:
    """Write the text configs, and a twin of each for every feature set."""
    twins = feature_configs(text_configs, raw, additions.features, additions.feature_store, report, work)
    write_dataset([*text_configs, *twins], report, work)
