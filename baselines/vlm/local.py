"""An image-text-to-text model of transformers, run on this machine."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import hf_hub_download
from transformers import AutoModelForImageTextToText, AutoProcessor

from ...benchmark.errors import InputError
from ...benchmark.files import file_hash, value_hash
from ...benchmark.hardware import has_bfloat16
from ..prediction.predictor import NoCaption
from .chat import Chat, Message, batches_by_length
from .settings import DEFAULT_MODEL, Settings

log = logging.getLogger(__name__)


class LocalModel:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.batch_size = settings.batch_size
        device = "cuda" if torch.cuda.is_available() else "cpu"
        if device == "cpu" and settings.model_name == DEFAULT_MODEL:
            log.warning("%s is meant for a GPU, and torch finds none. --preset small suits a CPU.", DEFAULT_MODEL)
        is_reduced = settings.precision == "auto" and has_bfloat16(device)
        self._dtype = torch.bfloat16 if is_reduced else torch.float32
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            self._revision = _revision(settings)
            pinned = None if Path(settings.model_name).is_dir() else self._revision
            self._processor: Any = AutoProcessor.from_pretrained(  # type: ignore[no-untyped-call]
                settings.model_name, revision=pinned, trust_remote_code=False
            )
            loaded: Any = AutoModelForImageTextToText.from_pretrained(
                settings.model_name,
                revision=pinned,
                dtype=self._dtype,
                device_map="auto" if device == "cuda" else None,
                trust_remote_code=False,
                output_loading_info=True,
            )
        except Exception as error:  # from transformers, the Hub's client, its HTTP library or safetensors
            raise InputError(
                f"{settings.model_name} could not be loaded: {str(error).strip()[:300]}\n"
                "Give --model the name or folder of an image-text-to-text model of transformers, or use --server."
            ) from error
        self._model, report = loaded
        if report["missing_keys"]:  # transformers would leave them random
            raise InputError(f"{settings.model_name} has no weights for {min(report['missing_keys'])}. Get it again.")
        self._positions = getattr(self._model.config.get_text_config(), "max_position_embeddings", 0)
        self._set_up_processor()

    def describe(self) -> dict[str, object]:
        return {"revision": self._revision, "precision": str(self._dtype).removeprefix("torch.")}

    def answer(self, chats: Sequence[Chat]) -> list[str | NoCaption]:
        answers: dict[int, str | NoCaption] = {}
        for numbers in batches_by_length([len(chat[-1].text) for chat in chats], self.batch_size):
            answers.update(zip(numbers, self._answer_batch([chats[number] for number in numbers]), strict=True))
        return [answers[number] for number in range(len(chats))]

    def _answer_batch(self, chats: Sequence[Chat]) -> Sequence[str | NoCaption]:
        try:
            inputs = self._encode(chats).to(self._model.device, dtype=self._dtype)
            needed = inputs["input_ids"].shape[1] + self._settings.max_tokens
            if self._positions and needed > self._positions:
                return self._answer_singly(chats, needed)
            tokens = self._model.generate(
                **inputs,
                max_new_tokens=self._settings.max_tokens,
                do_sample=False,
                num_beams=1,
            )
        except torch.OutOfMemoryError as error:
            raise InputError(
                "The GPU ran out of memory. Repeat the command with a lower --batch-size, and it will resume."
            ) from error
        except InputError:
            raise
        except ValueError as error:
            raise InputError(
                f"{self._settings.model_name} refused its input: {str(error)[:300]}\n"
                "Try fewer --frames, --context-words or --examples."
            ) from error
        if self._model.config.is_encoder_decoder:
            return self._decode(tokens)
        if self._processor.chat_template:
            return self._decode(tokens[:, inputs["input_ids"].shape[1] :])
        # Some older models drop or add a token as they repeat the prompt, so it is taken off as text.
        pairs = zip(self._decode(inputs["input_ids"]), self._decode(tokens), strict=True)
        return [text.removeprefix(prompt) for prompt, text in pairs]

    def _answer_singly(self, chats: Sequence[Chat], needed: int) -> list[str | NoCaption]:
        """For a batch with a row that is too long. Past its last position, a model would write nonsense."""
        if len(chats) > 1:
            return [answer for chat in chats for answer in self._answer_batch([chat])]
        advice = "try fewer --frames, --context-words or --examples"
        return [NoCaption(f"it needs {needed:,} tokens, and the model has room for {self._positions:,}; {advice}")]

    def _set_up_processor(self) -> None:
        tokenizer = self._processor.tokenizer
        tokenizer.padding_side = "left"  # so that every row's answer starts at the batch's last column
        if tokenizer.pad_token is None:
            tokenizer.pad_token = tokenizer.eos_token
        images = self._processor.image_processor
        if getattr(images, "do_image_splitting", False):
            # Such a processor enlarges each frame and cuts it into 17 tiles, which hold no more than the frame did.
            images.do_image_splitting = False
            if hasattr(images, "max_image_size"):
                images.size = images.max_image_size
        if not self._processor.chat_template:
            self.batch_size = 1  # these models do not expect padding on the left
        elif self._model.generation_config.pad_token_id is None:
            self._model.generation_config.pad_token_id = tokenizer.pad_token_id

    def _encode(self, chats: Sequence[Chat]) -> Any:
        if self._processor.chat_template:
            return self._processor.apply_chat_template(
                [[_as_dict(message) for message in chat] for chat in chats],
                add_generation_prompt=True,
                tokenize=True,
                return_dict=True,
                return_tensors="pt",
                processor_kwargs={"padding": True},
            )
        (chat,) = chats
        if len(chat) > 1 or len(chat[0].images) != 1:
            raise InputError(
                f"{self._settings.model_name} has no chat template, so it takes one picture and one text. "
                "Give --frames 1, and leave out --examples and --no-video."
            )
        return self._processor(images=list(chat[0].images), text=[chat[0].text], return_tensors="pt")

    def _decode(self, tokens: torch.Tensor) -> list[str]:
        return list(self._processor.tokenizer.batch_decode(tokens, skip_special_tokens=True))


def _as_dict(message: Message) -> dict[str, object]:
    images = [{"type": "image", "image": image} for image in message.images]
    return {"role": message.role, "content": [*images, {"type": "text", "text": message.text}]}


def _revision(settings: Settings) -> str:
    """The commit on the Hub, or a hash of a folder's files."""
    folder = Path(settings.model_name)
    if folder.is_dir():
        files = (path for path in sorted(folder.iterdir()) if path.is_file() and not path.name.startswith("."))
        return value_hash({path.name: file_hash(path) for path in files})
    return Path(hf_hub_download(settings.model_name, "config.json", revision=settings.revision)).parent.name
