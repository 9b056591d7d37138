"""A client for servers that speak OpenAI's chat protocol, such as vLLM, llama.cpp and Ollama.

The `openai` package would replace only the retry policy below. It also follows redirects and adds headers from the
environment to requests for any address, which would take as many lines to turn off.
"""

import base64
import io
import logging
import os
import re
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from .errors import InputError

if TYPE_CHECKING:
    from PIL import Image

log = logging.getLogger(__name__)

KEY_VARIABLE = "CTXCAP_API_KEY"
RETRIES = 8  # the pauses add up to two minutes, which outlasts a limit per minute

_OPENAI = "https://api.openai.com/"
_TEMPORARY = (408, 429, 500, 502, 503, 504, 529)  # statuses that are tried again
_BAD_REQUEST = (400, 413, 422)  # as for a prompt that is too long; other chats may still succeed
_REFUSALS_IN_A_ROW = 10
_LONGEST_REASON = 2000  # characters; more than any reason, and less than a web page
_TOO_LONG = re.compile(r"context|too (large|long)|exceed", re.IGNORECASE)
# The opening bracket of what could be a model's control token, such as <image>, <|im_end|> or [INST].
_TOKEN_START = re.compile(r"[<\[](?=[^\s<>\[\]]{1,60}[>\]])")
_RESUME = "Repeat the command, and it will resume."


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str
    images: Sequence["Image.Image"] = ()  # they come before the text


Chat = Sequence[Message]


@dataclass(frozen=True)
class Answer:
    text: str  # as the model wrote it, with any reasoning
    is_cut_off: bool = False  # by the limit on tokens
    prompt_tokens: int | None = None  # if the server reports them


@dataclass(frozen=True)
class NoAnswer:
    reason: str
    is_cut_off: bool = False


def as_plain_text(text: str) -> str:
    """A tokenizer finds control tokens anywhere, so an article could end the user's turn. A space breaks them."""
    return _TOKEN_START.sub(r"\g<0> ", text)


class ChatClient:
    """Asks with temperature 0. What concerns one chat gives a `NoAnswer`, and what concerns all an `InputError`.

    The key is read from the environment variable `api_key_env`. By default that is OPENAI_API_KEY for OpenAI's own
    address, and CTXCAP_API_KEY for any other.
    """

    def __init__(
        self,
        address: str,
        model: str,
        *,
        max_tokens: int,
        api_key_env: str | None = None,
        concurrency: int = 8,
        retries: int = RETRIES,
        timeout: float = 300,
    ) -> None:
        self.url = _endpoint(address)
        self.refused_parameters: set[str] = set()  # those that the model does not take, and that are now left out
        self.served_models: set[str] = set()  # as the answers name them, which may tell versions apart
        self._model = model
        self._max_tokens = max_tokens
        self._key_variable = api_key_env or ("OPENAI_API_KEY" if self.url.startswith(_OPENAI) else KEY_VARIABLE)
        self._key = _api_key(self._key_variable)
        self._concurrency = concurrency
        self._retries = retries
        self._timeout = timeout
        self._accepted: Chat | None = None  # the latest chat that the server took
        self._refusals = 0  # since then
        retry = Retry(
            retries,
            connect=min(retries, 3),
            read=min(retries, 3),
            allowed_methods=["POST"],
            status_forcelist=_TEMPORARY,
            backoff_factor=0.5,
            backoff_max=60,
            backoff_jitter=0.5,
            raise_on_status=False,
        )
        self._session = requests.Session()
        self._session.mount(self.url, HTTPAdapter(pool_maxsize=concurrency, max_retries=retry))

    def announce(self, sent: str) -> None:
        """Tell the user what leaves the machine. `sent` is the subject of a sentence."""
        key = f", with the key in {self._key_variable}" if self._key else ""
        log.warning("%s will be sent to %s%s.", sent, self.url, key)

    def ask_all(self, chats: Sequence[Chat], max_tokens: int | None = None) -> list[Answer | NoAnswer]:
        pool = ThreadPoolExecutor(self._concurrency)
        try:
            return list(pool.map(lambda chat: self.ask(chat, max_tokens), chats))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def ask(self, chat: Chat, max_tokens: int | None = None) -> Answer | NoAnswer:
        answer = self._ask_once(chat, max_tokens or self._max_tokens)
        if isinstance(answer, Answer) and not answer.text.strip() and not answer.is_cut_off:
            answer = self._ask_once(chat, max_tokens or self._max_tokens)  # a busy server can answer with nothing
        if isinstance(answer, Answer) and not answer.text.strip():
            advice = ", as it was still reasoning at its last token; raise max_tokens" if answer.is_cut_off else ""
            return NoAnswer(f"the model's answer is empty{advice}", answer.is_cut_off)
        return answer

    def prompt_tokens(self, chat: Chat) -> int | None:
        """As the server counts them. Some refuse a limit on the answer of under 16 tokens."""
        answer = self._ask_once(chat, 16)
        return answer.prompt_tokens if isinstance(answer, Answer) else None

    def _ask_once(self, chat: Chat, max_tokens: int) -> Answer | NoAnswer:
        response = self._post_what_is_supported(chat, max_tokens)
        status = response.status_code
        if status in _BAD_REQUEST:
            self._count_refusal(response)
            return NoAnswer(f"the server refused it with status {status}: {self._reason(response)}")
        if status != 200:
            raise InputError(f"{self.url} answered {status}: {self._reason(response)}\n{self._advice(status)}")
        self._accepted = chat
        self._refusals = 0
        try:
            completion = response.json()
            if isinstance(completion.get("model"), str):
                self.served_models.add(completion["model"][:200])
            return _answer(completion)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                f"{self.url} did not answer with a chat completion: {self._reason(response)}\nCheck the address."
            ) from error

    def _count_refusal(self, response: requests.Response) -> None:
        """After many in a row, a chat that was accepted before shows whether the fault is theirs or the server's."""
        self._refusals += 1
        if self._refusals < _REFUSALS_IN_A_ROW:
            return
        if self._accepted is None or self._post_what_is_supported(self._accepted, self._max_tokens).status_code != 200:
            raise InputError(
                f"{self.url} refuses every request, with status {response.status_code}: {self._reason(response)}\n"
                "Mend that, and repeat the command."
            )
        self._refusals = 0

    def _post_what_is_supported(self, chat: Chat, max_tokens: int) -> requests.Response:
        wanted = {"max_tokens": max_tokens, "temperature": 0}
        parameters = {name: value for name, value in wanted.items() if name not in self.refused_parameters}
        response = self._post(chat, parameters)
        while blamed := _blamed(response, parameters):
            del parameters[blamed]
            response = self._post(chat, parameters)
        # An error may name a parameter by chance. Only success without it shows that it was the cause.
        if response.status_code == 200:
            for name in sorted(wanted.keys() - parameters.keys() - self.refused_parameters):
                self.refused_parameters.add(name)
                log.warning("%s does not take %s, so the server's own setting is used.", self._model, name)
        return response

    def _post(self, chat: Chat, parameters: dict[str, int]) -> requests.Response:
        body = {"model": self._model, "messages": [_as_dict(message) for message in chat], **parameters}
        while True:
            accepted_before = self._accepted
            try:
                # No redirects: the data goes to the address that the user was told of, and to no other.
                response = self._session.post(
                    self.url, json=body, auth=self._authorise, timeout=self._timeout, allow_redirects=False
                )
            except requests.RequestException as error:
                raise InputError(
                    f"{self.url} gave no answer ({type(error).__name__}). Check that the server is running. {_RESUME}"
                ) from error
            # While other requests get through, this one has only lost the race for a rate limit.
            if response.status_code != 429 or self._accepted is accepted_before:
                return response

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _reason(self, response: requests.Response) -> str:
        """It may be stored beside the predictions, and some servers repeat the key."""
        try:
            text = str(response.json()["error"]["message"])
        except (ValueError, LookupError, TypeError):
            text = response.text
        if self._key:
            text = text.replace(self._key, "[key]")
        return " ".join(text[:_LONGEST_REASON].split())

    def _advice(self, status: int) -> str:
        if status in (401, 403):
            return f"Put the server's key in the environment variable {self._key_variable}."
        if status in _TEMPORARY:
            return f"It was tried {self._retries + 1} times. {_RESUME}"
        return "Check the model's name, and that the address is the final one, which usually ends in /v1."


def _answer(completion: Any) -> Answer | NoAnswer:
    choice = completion["choices"][0]
    message = choice["message"]
    if message.get("refusal") or choice.get("finish_reason") == "content_filter":
        return NoAnswer(f"the model refused: {message.get('refusal') or 'its content filter stopped it'}"[:300])
    content = message.get("content") or ""
    if not isinstance(content, str):  # a list of parts, of which the reasoning has another type
        content = "".join(part["text"] for part in content if part["type"] == "text")
    tokens = (completion.get("usage") or {}).get("prompt_tokens")
    return Answer(content, choice.get("finish_reason") == "length", tokens if isinstance(tokens, int) else None)


def _blamed(response: requests.Response, parameters: Collection[str]) -> str | None:
    """The parameter that a refusal names. One about a prompt that is too long often names max_tokens too."""
    if response.status_code not in _BAD_REQUEST or _TOO_LONG.search(response.text):
        return None
    return next((name for name in sorted(parameters) if name in response.text.lower()), None)


def _endpoint(address: str) -> str:
    example = "Give an address such as http://localhost:8000/v1."
    try:
        parts = urlsplit(address.strip())
    except ValueError as error:
        raise InputError(f"The server's address cannot be read. {example}") from error
    if "@" in parts.netloc or parts.query:
        raise InputError(
            "The server's address is stored with the results, so it cannot hold a password or a query. "
            f"Put the key in the environment variable {KEY_VARIABLE}."
        )
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InputError(f"{address!r:.100} is not a web address. {example}")
    base = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return f"{parts.scheme}://{parts.netloc.lower()}{base}/chat/completions"


def _api_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"The key in {variable} has a line break or another character that no key has. Set it again.")
    return key


def _as_dict(message: Message) -> dict[str, object]:
    if not message.images:  # a server for text alone may not take a list of parts
        return {"role": message.role, "content": message.text}
    images = [{"type": "image_url", "image_url": {"url": _data_url(image)}} for image in message.images]
    return {"role": message.role, "content": [*images, {"type": "text", "text": message.text}]}


def _data_url(image: "Image.Image") -> str:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=95)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
