"""The settings of `predict vlm`, their presets, and their flags."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Literal

import click
import msgspec

from ...benchmark.errors import InputError
from ...benchmark.options import PATH, option_group

DEFAULT_MODEL = "Qwen/Qwen3-VL-8B-Instruct"
SMALL_MODEL = "HuggingFaceTB/SmolVLM2-256M-Video-Instruct"
# The commit that each is loaded at, unless `revision` names another.
REVISIONS = {
    DEFAULT_MODEL: "0c351dd01ed87e9c1b53cbc748cba10e6187ff3b",
    SMALL_MODEL: "9cda5c165b28c68a52e9bb542d2b89f0f6963709",
}

Count = Annotated[int, msgspec.Meta(ge=0)]
Positive = Annotated[int, msgspec.Meta(ge=1)]


@dataclass(frozen=True)
class Settings:
    model_name: str = DEFAULT_MODEL  # on the Hub or the server, or a folder
    prompt: str | None = None  # the task's, if None
    video: bool = True
    context: bool = True
    frames: Annotated[int, msgspec.Meta(ge=1, le=512)] = 8
    image_size: Annotated[int, msgspec.Meta(ge=32)] = 512  # a frame's longer side, at most
    context_words: Positive = 1500
    examples: Annotated[int, msgspec.Meta(ge=0, le=100)] = 0
    earlier_captions: Annotated[int, msgspec.Meta(ge=0, le=100)] | None = None  # 3 if the prompt asks for them
    characters: str | None = None  # the folder of their pictures
    max_tokens: Positive = 96
    max_sentences: Count = 0  # 0 keeps the whole answer

    # For a model that runs here
    revision: str | None = None
    precision: Literal["auto", "float32"] = "auto"
    batch_size: Positive = 8

    # For a server
    server: str | None = None
    api_key_env: str | None = None  # CTXCAP_API_KEY, or OPENAI_API_KEY for OpenAI's own address
    concurrency: Annotated[int, msgspec.Meta(ge=1, le=256)] = 8
    retries: Count = 8
    timeout: Positive = 300  # seconds


PRESETS: dict[str, dict[str, object]] = {
    "gpu": {},
    "small": {"model_name": SMALL_MODEL, "frames": 2, "context_words": 200, "max_tokens": 40, "max_sentences": 1},
}


def make_settings(preset: str, changes: Mapping[str, object]) -> Settings:
    if preset not in PRESETS:
        raise InputError(f"vlm has no preset {preset!r}. Choose from: {', '.join(PRESETS)}.")
    names = [field.name for field in fields(Settings)]
    for name in changes:
        if name not in names:
            raise InputError(f"vlm has no setting {name!r}. Its settings are: {', '.join(names)}.")
    try:
        settings = msgspec.convert({**PRESETS[preset], **changes}, Settings)
    except msgspec.ValidationError as error:
        raise InputError(f"A setting of vlm is wrong: {str(error).replace('$.', '')}. Correct it.") from error
    if settings.server and "model_name" not in changes:
        raise InputError("--server needs --model, the name under which the server offers the model.")
    if settings.prompt is not None and not settings.prompt.strip():
        raise InputError("The prompt is empty. Write one, or leave the option out to use the task's.")
    return settings


flags = option_group(
    click.option("--preset", type=click.Choice(list(PRESETS)), help="vlm: small is for a CPU.  [default: gpu]"),
    click.option(
        "--model", "model_name", metavar="NAME", help=f"vlm: the model or its folder.  [default: {DEFAULT_MODEL}]"
    ),
    click.option("--server", metavar="URL", help="vlm: send frames and contexts to this OpenAI-compatible server."),
    click.option("--concurrency", type=int, metavar="N", help="vlm: requests to the server at a time."),
    click.option("--batch-size", type=int, metavar="N", help="vlm: rows at a time, for a model that runs here."),
    click.option("--prompt", metavar="TEXT", help="vlm: the instruction, with placeholders such as {duration}."),
    click.option("--prompt-file", type=PATH, help="vlm: a file that holds the instruction."),
    click.option("--frames", type=int, metavar="N", help="vlm: evenly spaced frames of each video."),
    click.option("--context-words", type=int, metavar="N", help="vlm: the most words of context."),
    click.option("--no-context", "context", flag_value=False, default=True, help="vlm: show no context."),
    click.option("--no-video", "video", flag_value=False, default=True, help="vlm: show no frames."),
    click.option("--examples", type=int, metavar="N", help="vlm: first show N training rows with their captions."),
    click.option("--earlier-captions", type=int, metavar="N", help="vlm: show its own last N captions of the film."),
    click.option("--characters", type=PATH, help="vlm: a folder of the characters' pictures, as FILM/NAME.jpg."),
)
