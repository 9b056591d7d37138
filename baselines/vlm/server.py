"""A model behind a server that speaks OpenAI's chat protocol, such as vLLM, llama.cpp or Ollama."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from ...benchmark.chat import Answer, Chat, ChatClient, Message, NoAnswer
from ...benchmark.errors import InputError
from .settings import Settings

log = logging.getLogger(__name__)

_SHORT_TEXT = 3000  # characters, which fit any server's context
_START = 100  # characters: the start of a text, as a piece to leave out


class ServerModel:
    def __init__(self, address: str, settings: Settings) -> None:
        self.batch_size = settings.concurrency
        self.client = ChatClient(
            address,
            settings.model_name,
            max_tokens=settings.max_tokens,
            api_key_env=settings.api_key_env,
            concurrency=settings.concurrency,
            retries=settings.retries,
            timeout=settings.timeout,
        )
        self._whole_sizes: list[tuple[int, int]] = []  # of chats that the server is known to have read whole
        self._usage_tells = True

    def describe(self) -> dict[str, object]:
        return {
            "server": self.client.url,
            "served_models": sorted(self.client.served_models),
            "refused_parameters": sorted(self.client.refused_parameters),
        }

    def answer(self, chats: Sequence[Chat], max_tokens: int) -> list[Answer | NoAnswer]:
        answers = self.client.ask_all(chats, max_tokens)
        for chat, answer in sorted(zip(chats, answers, strict=True), key=lambda pair: _size(pair[0]), reverse=True):
            if isinstance(answer, Answer) and answer.prompt_tokens and self._usage_tells:
                self._check_read_whole(chat, answer.prompt_tokens)
        return answers

    def _check_read_whole(self, chat: Chat, tokens: int) -> None:
        """Ollama drops the start of a chat that overflows its context, and says nothing.

        So a chat that is larger than any before is sent again without its first picture, or its first words. If the
        server counts as many tokens as before, it had dropped them.
        """
        pixels, characters = size = _size(chat)
        is_covered = any(pixels <= most[0] and characters <= most[1] for most in self._whole_sizes)
        if is_covered or (not pixels and characters <= _SHORT_TEXT):
            return
        first = chat[0]
        shorter = replace(first, images=first.images[1:]) if first.images else replace(first, text=first.text[_START:])
        if self.client.prompt_tokens([shorter, *chat[1:]]) != tokens:
            self._whole_sizes.append(size)
            return
        greeting = Message("user", "Hello.")
        larger = replace(greeting, images=first.images[:1]) if first.images else Message("user", first.text[:_START])
        if self.client.prompt_tokens([greeting]) == self.client.prompt_tokens([larger]):
            self._usage_tells = False
            log.warning("%s does not count all that it is sent, so check that its model sees frames.", self.client.url)
            return
        raise InputError(
            f"{self.client.url} read only {tokens:,} tokens of a row, and dropped the frames or the text before them. "
            "Give the server a longer context (for Ollama, set OLLAMA_CONTEXT_LENGTH and restart it), or lower "
            "--frames, --context-words or --examples."
        )


def _size(chat: Chat) -> tuple[int, int]:
    """Its pixels, and its characters."""
    pixels = sum(image.width * image.height for message in chat for image in message.images)
    return pixels, sum(len(message.text) for message in chat)
