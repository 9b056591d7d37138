"""What a model is shown: a row's frames, its contexts and the prompt, after any examples."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from PIL import Image

from ...benchmark.dataset.manifest import Row
from ...benchmark.tasks.base import Task
from .settings import Settings

PLAIN_PROMPT = "What is happening? Answer in one short, simple sentence, without details."
CONTEXT_PROMPT = "Write a one-sentence caption for the picture or video. Name the people, places and things in it."

_SHORT_TEXT = 300  # characters of padding, which cost less than another batch

# The opening bracket of what could be a model's control token, such as <image>, <|im_end|> or [INST].
_TOKEN_START = re.compile(r"[<\[](?=[^\s<>\[\]]{1,60}[>\]])")


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant"]
    text: str
    images: Sequence[Image.Image] = ()  # they come before the text


Chat = list[Message]


def prompt_for(task: Task) -> str:
    """The same with and without the video or the context, so that an ablation changes the inputs alone."""
    return task.prompt or (CONTEXT_PROMPT if task.has_contexts else PLAIN_PROMPT)


def question(row: Row, prompt: str, settings: Settings) -> Message:
    """From whichever of `video` and `contexts` the row has."""
    images = _images(row, settings) if "video" in row else []
    context = first_words(row.get("contexts") or [], settings.context_words)
    text = f"Context:\n{context}\n\n{prompt}" if context else prompt
    return Message("user", as_plain_text(text), images)


def as_plain_text(text: str) -> str:
    """A tokenizer finds control tokens anywhere, so an article could end the user's turn. A space breaks them."""
    return _TOKEN_START.sub(r"\g<0> ", text)


def first_words(contexts: Sequence[str], limit: int) -> str:
    """Contexts come best first, so the cut falls on the last."""
    text = "\n\n".join(context.strip() for context in contexts if context.strip())
    words = text.split(maxsplit=limit)
    return text.removesuffix(words[-1]).rstrip() if len(words) > limit else text


def batches_by_length(lengths: Sequence[int], batch_size: int) -> list[list[int]]:
    """Positions of texts of like length. A batch is padded to its longest text, so a far longer one starts another."""
    batches: list[list[int]] = []
    for position in sorted(range(len(lengths)), key=lengths.__getitem__):
        has_room = batches and len(batches[-1]) < batch_size
        if has_room and lengths[position] <= 2 * lengths[batches[-1][0]] + _SHORT_TEXT:
            batches[-1].append(position)
        else:
            batches.append([position])
    return batches


def _images(row: Row, settings: Settings) -> list[Image.Image]:
    frames = row["video"].frames(count=settings.frames)
    # A picture comes as copies of itself, and is shown once.
    distinct = [frames[0], *(frame for before, frame in pairwise(frames) if not np.array_equal(before, frame))]
    images = [Image.fromarray(frame) for frame in distinct]
    for image in images:
        image.thumbnail((settings.image_size, settings.image_size))
    return images
