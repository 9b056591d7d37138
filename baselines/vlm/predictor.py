"""The predictor: it turns rows into chats, and a model's answers into captions."""

import os
import random
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

from ...benchmark.dataset.manifest import Row
from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, StrPath, read_text
from ...benchmark.hardware import usable_cores
from ...benchmark.text.words import sentences
from ...benchmark.video.errors import VideoError
from ..prediction.predictor import Job, NoCaption, Predictor
from .chat import Chat, Message, as_plain_text, prompt_for, question
from .settings import make_settings

VERSION = 1  # of the way in which rows become chats, and answers captions


class Model(Protocol):
    batch_size: int  # the rows that it works on at a time

    def answer(self, chats: Sequence[Chat]) -> Sequence[str | NoCaption]: ...

    def describe(self) -> dict[str, object]: ...


class Vlm(Predictor):
    """`changes` are fields of `Settings`, which replace the preset's."""

    name = "vlm"

    def __init__(self, preset: str = "gpu", prompt_file: StrPath | None = None, **changes: object) -> None:
        if prompt_file is not None:
            if "prompt" in changes:
                raise InputError("--prompt and --prompt-file both give the prompt. Leave one out.")
            changes["prompt"] = read_text(Path(prompt_file), MEGABYTE).strip()
        if isinstance(changes.get("model_name"), os.PathLike):
            changes["model_name"] = str(changes["model_name"])
        self._settings = make_settings(preset, changes)
        if not (self._settings.video or self._settings.context):
            self.is_control = True  # it sees nothing of the row
        self.inputs = ["video"] if self._settings.video else []
        self.optional_inputs = ["contexts"] if self._settings.context else []

    def prepare(self, job: Job) -> None:
        if self._settings.context and not job.inputs:
            raise InputError(f"{job.config} has no contexts, so the model would see nothing. Leave --no-video out.")
        self._prompt = self._settings.prompt or prompt_for(job.task)
        self._examples = self._draw_examples(job)
        self._model = self._connect(job)
        # Several of the model's batches at once give it rows to sort by length, and keep a server busy.
        takes_several = "contexts" in job.inputs or self._settings.server is not None
        self.batch_size = 4 * self._model.batch_size if takes_several else self._model.batch_size

    def settings(self) -> Mapping[str, object]:
        names = ("model_name", "frames", "image_size", "context_words", "max_tokens", "max_sentences")
        return {
            "version": VERSION,
            **{name: getattr(self._settings, name) for name in names},
            **self._model.describe(),
            "prompt": self._prompt,
            "examples": list(self._examples)[: self._settings.examples],
        }

    def predict(self, rows: Sequence[Row]) -> list[str | NoCaption]:
        with ThreadPoolExecutor(usable_cores()) as decoding:
            chats = list(decoding.map(self._chat, rows))
        usable = [chat for chat in chats if not isinstance(chat, NoCaption)]
        answers = iter(self._model.answer(usable) if usable else [])
        return [chat if isinstance(chat, NoCaption) else self._caption(next(answers)) for chat in chats]

    def _chat(self, row: Row) -> Chat | NoCaption:
        try:
            last = question(row, self._prompt, self._settings)
        except VideoError as error:
            return NoCaption(str(error))
        examples = [turns for row_id, turns in self._examples.items() if row_id != row["id"]]
        return [*(message for turns in examples[: self._settings.examples] for message in turns), last]

    def _caption(self, answer: str | NoCaption) -> str | NoCaption:
        if isinstance(answer, NoCaption):
            return answer
        _, _, answer = answer.rpartition("</think>")  # a reasoning model's notes come first
        if "<think>" in answer:
            return NoCaption("the model was still reasoning at its last token; raise max_tokens")
        if self._settings.max_sentences:
            answer = " ".join(sentences(answer)[: self._settings.max_sentences])
        return " ".join(answer.split())

    def _draw_examples(self, job: Job) -> dict[str, Chat]:
        """The same for every row, by id. One is spare on the training split, where a row must not see itself."""
        if not self._settings.examples:
            return {}
        wanted = self._settings.examples + 1 if job.split == "train" else self._settings.examples
        rows = job.training_rows(*job.inputs)
        examples = {}
        for position in random.Random(0).sample(range(len(rows)), len(rows)):
            row = rows[position]
            if "video" in row and row["video"].path is None:
                continue
            try:
                asked = question(row, self._prompt, self._settings)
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
        if "video" in job.inputs:
            sent.append("each row's frames")
        if "contexts" in job.inputs:
            sent.append("each row's contexts")
        if self._examples:
            sent.append("the training rows that serve as examples")
        model.announce(" and ".join(sent))
        return model
