"""The papers' own figures, as printed."""

from ..benchmark.tasks.registry import TASKS

CAVEAT = (
    "Reported on unpublished splits, with the authors' own contexts and extractors. "
    "These figures were not rescored, and are not comparable with those above."
)

REPORTED = {name: list(task.published) for name, task in TASKS.items()}
