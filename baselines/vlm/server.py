"""A model behind a server that speaks OpenAI's chat protocol, such as vLLM or llama.cpp."""

import base64
import io
import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import requests
from PIL import Image
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from ...benchmark.errors import InputError
from ..prediction.predictor import NoCaption
from .chat import Chat, Message
from .settings import Settings

log = logging.getLogger(__name__)

_PASSING = (408, 429, 500, 502, 503, 504)  # statuses that are tried again
_ROWS_FAULT = (400, 413, 422)  # as for a prompt that is too long; the other rows may still succeed
_RESUME = "Repeat the command, and it will resume."


class ServerModel:
    def __init__(self, address: str, settings: Settings) -> None:
        self._settings = settings
        self._url = _endpoint(address)
        self._key = _api_key(settings.api_key_env)
        self.batch_size = settings.concurrency
        retry = Retry(
            settings.retries,
            allowed_methods=["POST"],
            status_forcelist=_PASSING,
            backoff_factor=0.5,
            backoff_jitter=0.5,
            raise_on_status=False,
        )
        self._session = requests.Session()
        self._session.mount(self._url, HTTPAdapter(pool_maxsize=settings.concurrency, max_retries=retry))

    def announce(self, sent: str) -> None:
        key = f", with the key in {self._settings.api_key_env}" if self._key else ""
        log.warning("%s will be sent to %s%s.", sent, self._url, key)

    def describe(self) -> dict[str, object]:
        return {"server": self._url}

    def answer(self, chats: Sequence[Chat]) -> list[str | NoCaption]:
        pool = ThreadPoolExecutor(self._settings.concurrency)
        try:
            return list(pool.map(self._ask, chats))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _ask(self, chat: Chat) -> str | NoCaption:
        response = self._post(chat)
        status = response.status_code
        if status in _ROWS_FAULT:
            return NoCaption(f"the server refused it with status {status}: {self._excerpt(response)}")
        if status != 200:
            raise InputError(f"{self._url} answered {status}: {self._excerpt(response)}\n{self._advice(status)}")
        try:
            content = response.json()["choices"][0]["message"].get("content")
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                f"{self._url} did not answer with a chat completion: {self._excerpt(response)}\nCheck --server."
            ) from error
        return content if isinstance(content, str) else NoCaption("the server's answer has no text")

    def _post(self, chat: Chat) -> requests.Response:
        body = {
            "model": self._settings.model_name,
            "messages": [_as_dict(message) for message in chat],
            "max_tokens": self._settings.max_tokens,
            "temperature": 0,
        }
        try:
            # No redirects: the data goes to the address that the user was told of, and to no other.
            return self._session.post(
                self._url, json=body, auth=self._authorise, timeout=self._settings.timeout, allow_redirects=False
            )
        except requests.RequestException as error:
            raise InputError(
                f"{self._url} gave no answer ({type(error).__name__}). Check that the server is running. {_RESUME}"
            ) from error

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _excerpt(self, response: requests.Response) -> str:
        """It may be stored beside the predictions, and some servers repeat the key."""
        text = response.text.replace(self._key, "[key]") if self._key else response.text
        return " ".join(text[:300].split())

    def _advice(self, status: int) -> str:
        if status in (401, 403):
            return f"Put the server's key in the environment variable {self._settings.api_key_env}."
        if status in _PASSING:
            return f"It was tried {self._settings.retries + 1} times. {_RESUME}"
        return "Check --model, and that --server is the final address, which usually ends in /v1."


def _endpoint(address: str) -> str:
    example = "Give --server an address such as http://localhost:8000/v1."
    try:
        parts = urlsplit(address.strip())
    except ValueError as error:
        raise InputError(f"The server's address cannot be read. {example}") from error
    if "@" in parts.netloc or parts.query:
        raise InputError(
            "The server's address is stored with the predictions, so it cannot hold a password or a query. "
            "Put the key in the environment variable OPENAI_API_KEY."
        )
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InputError(f"{address!r:.100} is not a web address. {example}")
    base = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return f"{parts.scheme}://{parts.netloc}{base}/chat/completions"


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


def _data_url(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=95)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
