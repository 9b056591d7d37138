"""A public dataset's name, such as cmd-ad, stands for a folder in the cache."""

from collections.abc import Callable
from pathlib import Path

from ..files import StrPath
from ..tasks.registry import TASKS

# Fetches and builds one on its first use. The front door sets this, since `benchmark` never imports `builders`.
build_named: Callable[[str], Path]


def dataset_folder(given: StrPath) -> Path:
    """The path that was given or, if nothing is there and it is a public dataset's name, that dataset's folder."""
    path = Path(given)
    task = TASKS.get(str(path))
    if task and task.is_public and not path.exists():
        return build_named(task.name)  # noqa: F821
    return path
