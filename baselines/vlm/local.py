"""An image-text-to-text model of transformers, run on this machine."""

import logging
import re
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import hf_hub_download
from transformers import AutoModelForImageTextToText, AutoProcessor

from ...benchmark.chat import Answer, Chat, Message, NoAnswer
from ...benchmark.errors import InputError
from ...benchmark.files import file_hash, value_hash
from ...benchmark.hardware import choose_device, has_bfloat16, in_parts_that_fit
from ...benchmark.networks.precision import full_precision
from .settings import DEFAULT_MODEL, REVISIONS, Settings

log = logging.getLogger(__name__)

_SHORT_TEXT = 300  # characters of padding, which cost less than another batch
# Special tokens that part the reasoning from the answer, and so must be decoded.
_MARK = re.compile(r"think|thought|reason|channel|message|box|answer", re.IGNORECASE)


class LocalModel:
    @full_precision()
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.batch_size = settings.batch_size
        device = choose_device()
        if device.type == "cpu" and settings.model_name == DEFAULT_MODEL:
            log.warning("%s is meant for a GPU, and torch finds none. --preset small suits a CPU.", DEFAULT_MODEL)
        is_reduced = settings.precision == "auto" and has_bfloat16(device.type)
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
                device_map="auto" if str(device) == "cuda" else device,  # over all GPUs, unless one is named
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

    @full_precision()
    def answer(self, chats: Sequence[Chat], max_tokens: int) -> list[Answer | NoAnswer]:
        answers: dict[int, Answer | NoAnswer] = {}
        for numbers in batches_by_length([len(chat[-1].text) for chat in chats], self.batch_size):
            parts = in_parts_that_fit(partial(self._answer_batch, max_tokens), [chats[number] for number in numbers])
            answers.update(zip(numbers, chain(*parts), strict=True))
        return [answers[number] for number in range(len(chats))]

    def _answer_batch(self, max_tokens: int, chats: Sequence[Chat]) -> Sequence[Answer | NoAnswer]:
        try:
            inputs = self._encode(chats).to(self._model.device, dtype=self._dtype)
            prompt_tokens = inputs["input_ids"].shape[1]
            if self._positions and prompt_tokens + max_tokens > self._positions:
                return self._answer_singly(max_tokens, chats, prompt_tokens + max_tokens)
            tokens = self._model.generate(**inputs, max_new_tokens=max_tokens, do_sample=False, num_beams=1)
        except InputError:
            raise
        except ValueError as error:
            raise InputError(
                f"{self._settings.model_name} refused its input: {str(error)[:300]}\n"
                "Try fewer --frames, --context-words or --examples."
            ) from error
        if self._model.config.is_encoder_decoder:
            texts = self._decode(tokens)
        elif self._processor.chat_template:
            texts = self._decode(tokens[:, prompt_tokens:])
        else:  # some older models drop or add a token as they repeat the prompt, so it is taken off as text
            pairs = zip(self._decode(inputs["input_ids"]), self._decode(tokens), strict=True)
            texts = [text.removeprefix(prompt) for prompt, text in pairs]
        ends = tokens[:, -1].tolist()
        return [Answer(text, is_cut_off=end not in self._end_ids) for text, end in zip(texts, ends, strict=True)]

    def _answer_singly(self, max_tokens: int, chats: Sequence[Chat], needed: int) -> list[Answer | NoAnswer]:
        """For a batch with a row that is too long. Past its last position, a model would write nonsense."""
        if len(chats) > 1:
            return [answer for chat in chats for answer in self._answer_batch(max_tokens, [chat])]
        advice = "try fewer --frames, --context-words or --examples"
        return [NoAnswer(f"it needs {needed:,} tokens, and the model has room for {self._positions:,}; {advice}")]

    def _set_up_processor(self) -> None:
        tokenizer = self._processor.tokenizer
        tokenizer.padding_side = "left"  # so that every row's answer starts at the batch's last column
        if tokenizer.pad_token is None:
            tokenizer.pad_token = tokenizer.eos_token
        special = {number: token.content for number, token in tokenizer.added_tokens_decoder.items() if token.special}
        hidden = {*special, *tokenizer.all_special_ids}
        self._hidden_ids = {number for number in hidden if not _MARK.search(special.get(number, ""))}
        # A whole answer's last token is its end, or the padding after that.
        ends = self._model.generation_config.eos_token_id
        self._end_ids = hidden.union(ends if isinstance(ends, list) else [ends])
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
        shown = ([number for number in row if number not in self._hidden_ids] for row in tokens.tolist())
        return [self._processor.tokenizer.decode(row) for row in shown]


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


def _as_dict(message: Message) -> dict[str, object]:
    images = [{"type": "image", "image": image} for image in message.images]
    return {"role": message.role, "content": [*images, {"type": "text", "text": message.text}]}


def _revision(settings: Settings) -> str:
    """The commit on the Hub, or a hash of a folder's files."""
    folder = Path(settings.model_name)
    if folder.is_dir():
        files = (path for path in sorted(folder.iterdir()) if path.is_file() and not path.name.startswith("."))
        return value_hash({path.name: file_hash(path) for path in files})
    revision = settings.revision or REVISIONS.get(settings.model_name)
    return Path(hf_hub_download(settings.model_name, "config.json", revision=revision)).parent.name
