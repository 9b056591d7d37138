"""Tracks: an entry is ranked only against those that had the same kind of inputs."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from ..benchmark.tasks.base import Task

Track = Literal["paper", "open"]

TRACKS: dict[Track, str] = {
    "paper": "These models used the task's inputs alone, with no pretraining beyond image networks, word vectors, "
    "CNN/Daily Mail summaries and the dataset's own training splits.",
    "open": "These models also used something else, such as sound or a pretrained language model. Their tags say what.",
}

# What `--saw` takes, and what each means to a reader. Stored entries hold these names.
EXTRA_INPUTS = {
    "titles": "The model used the videos' titles, or contexts that were found by them.",
    "audio": "The model used sound, speech or subtitles.",
    "on-screen-text": "The model used text that was read from the frames.",
    "web": "The model looked things up beyond the contexts.",
    "outside-pretraining": "The model was pretrained on other data, as a language model is.",
    "lsmdc-pretraining": "The model was trained on more of LSMDC than ctxcap's training splits, perhaps on test films.",
}


def track_title(track: Track | None, task: "Task | None") -> str:
    """Loose prediction files have no track."""
    if track is None:
        return "Systems"
    if track == "open":
        return "Open track"
    return "The papers' inputs" if task and task.published else "The task's inputs"


def extra_inputs_of(task: "Task | None") -> dict[str, str]:
    """The usual extra inputs, and any that the task adds."""
    declared = {
        extra.name: f"The model's dataset was built with {extra.option} set to {extra.value}."
        for extra in (task.extra_inputs if task else ())
        if extra.name not in EXTRA_INPUTS
    }
    return EXTRA_INPUTS | declared


def read_extra_inputs(saw: str | Sequence[str]) -> list[str]:
    """From what a user typed, such as "Titles, on screen text"."""
    parts = re.split("[,;]", saw if isinstance(saw, str) else ",".join(saw))
    names = ["-".join(re.findall(r"[^\W_]+", part.lower())) for part in parts]
    return [name for name in dict.fromkeys(names) if name not in ("", "none")]
