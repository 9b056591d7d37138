"""The built-in tasks, by name."""

from ..errors import InputError
from . import audio_description, lsmdc, news
from .base import Task

TASKS = {task.name: task for task in (*audio_description.SETS, lsmdc.AD, lsmdc.SCRIPT, lsmdc.STAR, news.NEWS_VIDEO)}


def find_task(name: str, declaration: Task | None, source: object) -> Task:
    """The task that a stored file names. The package's declaration wins, so that a citation can be corrected."""
    task = TASKS.get(name, declaration)
    if task is None:
        raise InputError(f"{source} is for the task {name!r:.70}, which this ctxcap lacks. Upgrade ctxcap.")
    return task
