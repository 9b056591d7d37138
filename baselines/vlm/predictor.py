"""The predictor: it turns rows into chats, and a model's answers into captions."""

import os
import random
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

from ...benchmark.chat import Answer, Chat, Message, NoAnswer, as_plain_text
from ...benchmark.dataset.folder import open_split
from ...benchmark.dataset.manifest import Row
from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, StrPath, read_text
from ...benchmark.hardware import usable_cores
from ...benchmark.tasks.base import Task
from ...benchmark.tasks.columns import DURATION
from ...benchmark.text import wrapping
from ...benchmark.video.errors import VideoError
from ..data.rows import VIDEO
from ..prediction.predictor import EARLIER_CAPTIONS, Job, NoCaption, Predictor
from .answers import caption_in
from .characters import Characters
from .prompt import check_placeholders, placeholders_in, prompt_for, question
from .settings import make_settings

VERSION = 2  # of the way in which rows become chats, and answers captions

_EARLIER_CAPTIONS = 3  # for a prompt that has their placeholder, unless the settings give a number
_MORE_TOKENS = 4  # times as many, for a second try at an answer that was cut off
_HOPELESS = 32  # answers without one caption among them


class Model(Protocol):
    batch_size: int  # the rows that it works on at a time

    def answer(self, chats: Sequence[Chat], max_tokens: int) -> Sequence[Answer | NoAnswer]: ...

    def describe(self) -> dict[str, object]: ...


class Vlm(Predictor):
    """`changes` are fields of `Settings`, which replace the preset's."""

    name = "vlm"

    def __init__(self, preset: str = "gpu", prompt_file: StrPath | None = None, **changes: object) -> None:
        if prompt_file is not None:
            if "prompt" in changes:
                raise InputError("--prompt and --prompt-file both give the prompt. Leave one out.")
            changes["prompt"] = read_text(Path(prompt_file), MEGABYTE).strip()
        changes = {name: str(value) if isinstance(value, os.PathLike) else value for name, value in changes.items()}
        self._settings = make_settings(preset, changes)
        self.is_control = not (self._settings.video or self._settings.context)  # it sees nothing of the row
        self.inputs = [VIDEO] if self._settings.video else []
        self._answered = 0
        self._has_captioned = False

    def optional_inputs_for(self, task: Task) -> list[str]:
        """All that the task declares. The duration bounds the answer, so it stays when the frames are left out."""
        shown = {"contexts": self._settings.context, "video": self._settings.video}
        declared = [name for name, source in _text_inputs(task).items() if shown[source]]
        has_own_duration = any(column.name == DURATION.name for column in task.columns)
        return declared if self.is_control or has_own_duration else [*declared, DURATION.name]

    def prepare(self, job: Job) -> None:
        if self._settings.context and not set(job.inputs) - {DURATION.name}:
            raise InputError(f"{job.config} has no contexts, so the model would see nothing. Leave --no-video out.")
        split = open_split(job.dataset, job.config, job.split)
        self._prompt = self._settings.prompt or prompt_for(job.task)
        duration = [DURATION.name] if DURATION.name in split.inputs else []
        check_placeholders(self._prompt, dict.fromkeys([*_text_inputs(job.task), *duration, EARLIER_CAPTIONS]))
        if self._settings.earlier_captions is not None:
            self.earlier_captions = self._settings.earlier_captions
        elif EARLIER_CAPTIONS in placeholders_in(self._prompt):
            self.earlier_captions = _EARLIER_CAPTIONS
        self._characters = Characters(Path(self._settings.characters), split) if self._settings.characters else None
        self._examples = self._draw_examples(job)
        self._model = self._connect(job)
        # Several of the model's batches at once give it rows to sort by length, and keep a server busy.
        takes_several = "contexts" in job.inputs or self._settings.server is not None
        self.batch_size = 4 * self._model.batch_size if takes_several else self._model.batch_size

    def settings(self) -> Mapping[str, object]:
        names = ("model_name", "frames", "image_size", "context_words", "max_tokens", "max_sentences")
        return {
            "version": VERSION,
            "cleaner": wrapping.VERSION,
            **{name: getattr(self._settings, name) for name in names},
            **self._model.describe(),
            "prompt": self._prompt,
            "examples": list(self._examples)[: self._settings.examples],
            "earlier_captions": self.earlier_captions,
            "characters": self._characters and self._characters.hash,
        }

    def predict(self, rows: Sequence[Row]) -> list[str | NoCaption]:
        with ThreadPoolExecutor(usable_cores()) as decoding:
            chats = list(decoding.map(self._chat, rows))
        captions = iter(self._captions([chat for chat in chats if not isinstance(chat, NoCaption)]))
        return [chat if isinstance(chat, NoCaption) else next(captions) for chat in chats]

    def _chat(self, row: Row) -> Chat | NoCaption:
        characters = self._characters.of(row["id"]) if self._characters else {}
        try:
            last = question(row, self._prompt, self._settings, characters)
        except VideoError as error:
            return NoCaption(str(error))
        examples = [turns for row_id, turns in self._examples.items() if row_id != row["id"]]
        return [*(message for turns in examples[: self._settings.examples] for message in turns), last]

    def _captions(self, chats: Sequence[Chat]) -> list[str | NoCaption]:
        max_tokens, max_sentences = self._settings.max_tokens, self._settings.max_sentences
        answers = self._model.answer(chats, max_tokens)
        captions = [caption_in(answer, max_sentences) for answer in answers]
        cut_off = [n for n, answer in enumerate(answers) if answer.is_cut_off and isinstance(captions[n], NoCaption)]
        longer = self._model.answer([chats[number] for number in cut_off], _MORE_TOKENS * max_tokens)
        for number, answer in zip(cut_off, longer, strict=True):
            captions[number] = caption_in(answer, max_sentences)

        failures = [caption for caption in captions if isinstance(caption, NoCaption)]
        self._answered += len(captions)
        self._has_captioned |= len(failures) < len(captions)
        if self._answered >= _HOPELESS and not self._has_captioned:
            raise InputError(
                f"None of the first {self._answered} answers of {self._settings.model_name} has a caption: "
                f"{failures[-1].reason}. Settings are changed with --set NAME=VALUE."
            )
        return captions

    def _draw_examples(self, job: Job) -> dict[str, Chat]:
        """The same for every row, by id. One is spare on the training split, where a row must not see itself."""
        if not self._settings.examples:
            return {}
        wanted = self._settings.examples + 1 if job.split == "train" else self._settings.examples
        rows = job.training_rows(*job.inputs)
        examples: dict[str, Chat] = {}
        for position in random.Random(0).sample(range(len(rows)), len(rows)):
            row = rows[position]
            if VIDEO in row and row[VIDEO].path is None:
                continue
            try:
                asked = question({name: row[name] for name in job.inputs}, self._prompt, self._settings, {})
            except VideoError:
                continue
            examples[row["id"]] = [asked, Message("assistant", as_plain_text(row["caption"]))]
            if len(examples) == wanted:
                return examples
        raise InputError(f"Only {len(examples)} training rows can be used, and {wanted} are needed. Lower --examples.")

    def _connect(self, job: Job) -> Model:
        if self._settings.server is None:
            from .local import LocalModel

            return LocalModel(self._settings)
        from .server import ServerModel

        model = ServerModel(self._settings.server, self._settings)
        sent = ["The prompt"]
        if job.inputs:
            sent.append(f"each row's {', '.join('frames' if name == VIDEO else name for name in job.inputs)}")
        if self._characters:
            sent.append("the characters' pictures")
        if self._examples:
            sent.append("the training rows that serve as examples")
        model.client.announce(" and ".join(sent))
        return model


def _text_inputs(task: Task) -> dict[str, str]:
    """Each one's source, by name."""
    inputs = (column for column in task.columns if column.role == "input" and column.type != "features")
    return {column.name: str(column.source) for column in inputs}
