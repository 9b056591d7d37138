"""What a model is shown of a row: pictures of the characters, the frames, the other inputs and the prompt."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import numpy as np
from PIL import Image

from ...benchmark.chat import Message, as_plain_text
from ...benchmark.dataset.manifest import Row
from ...benchmark.errors import InputError
from ...benchmark.tasks.base import Task
from ...benchmark.text.words import sentence_spans
from ..data.rows import VIDEO
from ..prediction.predictor import EARLIER_CAPTIONS
from .settings import Settings

PLAIN_PROMPT = "What is happening? Answer in one short, simple sentence, without details."
CONTEXT_PROMPT = "Write a one-sentence caption for the picture or video. Name the people, places and things in it."

# Any other input is shown under its own name.
_LABELS = {
    "contexts": "Context:\n{}",
    "context_position": "The context's sentence at the clip's place: {}",
    "duration": "The clip lasts {} seconds.",
    EARLIER_CAPTIONS: "Your captions of the clips before this one:\n{}",
}
# Other braces, as in an example of JSON, are text. {{name}} is the text {name}.
_PLACEHOLDER = re.compile(r"\{(\{[^\W\d]\w*\}|[^\W\d]\w*)\}")


def prompt_for(task: Task) -> str:
    """The same with and without the video or the context, so that an ablation changes the inputs alone."""
    return task.prompt or (CONTEXT_PROMPT if task.has_contexts else PLAIN_PROMPT)


def placeholders_in(prompt: str) -> list[str]:
    return [name for name in _PLACEHOLDER.findall(prompt) if not name.startswith("{")]


def check_placeholders(prompt: str, known: Collection[str]) -> None:
    for name in placeholders_in(prompt):
        if name not in known:
            raise InputError(
                f"The prompt has the placeholder {{{name}}}, which is not an input of this task. Choose from: "
                f"{', '.join(f'{{{each}}}' for each in known)}. For the text itself, write {{{{{name}}}}}."
            )


def question(row: Row, prompt: str, settings: Settings, characters: Mapping[str, Image.Image]) -> Message:
    """Each input of the row stands at its placeholder, or else before the prompt."""
    frames = _frames(row, settings) if VIDEO in row else []
    texts = {name: _as_text(name, row, settings) for name in row if name not in ("id", VIDEO)}
    placed = placeholders_in(prompt)
    parts = [_about_pictures(list(characters), has_frames=bool(frames))] if characters else []
    for name, text in texts.items():
        if text and name not in placed:
            parts.append(_LABELS[name].format(text) if name in _LABELS else f"{_label(name)}: {text}")
    # In one pass, so that braces in an input stay as they are.
    parts.append(_PLACEHOLDER.sub(lambda found: found[1] if "{" in found[1] else texts.get(found[1], ""), prompt))
    return Message("user", as_plain_text("\n\n".join(parts)), [*characters.values(), *frames])


def first_words(contexts: Sequence[str], limit: int) -> str:
    """Contexts come best first, so the cut falls on the last."""
    text = "\n\n".join(context.strip() for context in contexts if context.strip())
    words = text.split(maxsplit=limit)
    return text.removesuffix(words[-1]).rstrip() if len(words) > limit else text


def _as_text(name: str, row: Row, settings: Settings) -> str:
    value = row[name]
    if value is None:
        return ""
    if name == "contexts":
        return first_words(value, settings.context_words)
    if name == "context_position" and row.get("contexts"):  # an offset would tell a model nothing
        context = row["contexts"][0]
        return next((context[start:end] for start, end in sentence_spans(context) if end > value), "")
    if name == "duration" and isinstance(value, float):
        return f"{value:.1f}"
    return "\n".join(map(str, value)) if isinstance(value, list) else str(value)


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _about_pictures(names: Sequence[str], *, has_frames: bool) -> str:
    lines = [f"Picture {number} shows the character {name}." for number, name in enumerate(names, start=1)]
    return "\n".join([*lines, "The other pictures are the clip."] if has_frames else lines)


def _frames(row: Row, settings: Settings) -> list[Image.Image]:
    frames = row[VIDEO].frames(count=settings.frames)
    # A picture comes as copies of itself, and is shown once.
    distinct = [frames[0], *(frame for before, frame in pairwise(frames) if not np.array_equal(before, frame))]
    images = [Image.fromarray(frame) for frame in distinct]
    for image in images:
        image.thumbnail((settings.image_size, settings.image_size))
    return images
