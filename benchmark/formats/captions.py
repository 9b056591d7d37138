"""The captions in a cell: within lists, objects or a model's whole reply, and not joined or missing."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from ..errors import InputError
from .cells import is_missing, structure_in_cell
from .columns import is_caption_name
from .tables import column_name

# The way to the text in the replies of OpenAI's, Anthropic's, Google's and Ollama's APIs, and in a chat's turns.
_REPLY_KEYS = ("body", "choices", "candidates", "message", "content", "parts", "value")
_NO_ANSWER = ("system", "user", "human", "reasoning", "thinking", "redacted_thinking")
_TIMES = re.compile(r"time_?stamps?|segments?|times|spans|starts?|start_times?")

_SURELY_JOINED = re.compile(r"\w[.!?]? ?(?:\|{2,}|<sep>|\[SEP\]) ?\w|\w[.!?] ?\| ?\w.*[.!?]$")
_OFTEN_JOINED = re.compile(
    r"\||\S\t+\S| (?:/+|[#&@]{2,}|[~^*]) |###|\\n|<SEP>|\", ?\""
    r"|[.!?] ?(?:;|[/&+^*_]+ ?[A-Za-z]|,(?=[A-Z][a-z ]))|\b[a-z]+[.!?], [A-Z]"  # but not "Calif., Tuesday"
)
_PERHAPS_JOINED = re.compile("[\n;]")


def captions_in(value: object, where: str) -> object:
    """A value without the structure around its texts, as in pycocoevalcap's `[{"caption": ...}]`."""
    if isinstance(value, str) and value[:2].isalpha():
        return value
    is_printed = isinstance(value, str)
    value = structure_in_cell(value, where)
    if isinstance(value, set):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        _refuse_timed_objects(value, where)
        inner = [captions_in(item, where) for item in value if _is_answer(item)]
        return inner[0] if len(inner) == 1 and isinstance(inner[0], list) else inner
    if not isinstance(value, dict):
        return value
    keys = [key for key in value if key == "raw" or is_caption_name(column_name(str(key)))]
    if len(keys) > 1 or not keys:  # a reply has its settings under `text` too
        keys = [key for key in (*_REPLY_KEYS, "output") if key in value][:1]
    if not keys and value.get("error"):
        return f"Error: {value['error']}"
    if not keys or (is_printed and len(value) > 1):
        raise InputError(
            f"{where} has the fields {list(value)!r:.100} in place of a caption. Give only its text, or write "
            "the file as JSON Lines."
        )
    return captions_in(value[keys[0]], where)


def references_in(fields: Mapping[str, object], columns: Sequence[str], where: str) -> object:
    """One text or a list of them, unless the file is at fault. A row may leave some of several places empty."""
    values = [captions_in(fields[name], where) for name in columns if name in fields]
    if len(columns) == 1 and values and not isinstance(values[0], list):
        return values[0]
    texts = [text for value in values for text in (value if isinstance(value, list) else [value])]
    refuse_timed_sentences(fields, len(texts), where)
    return [text for text in texts if not is_missing(text)] if len(columns) > 1 else _without_padding(texts)


def refuse_timed_sentences(fields: Mapping[str, object], sentences: int, where: str) -> None:
    """For a row with a time for each of its sentences, as in ActivityNet Captions."""
    for name in filter(_TIMES.fullmatch, fields):
        times = fields[name]
        with suppress(ValueError, RecursionError):
            times = json.loads(times) if isinstance(times, str) else times
        if not (isinstance(times, list) and len(times) == sentences > 1):
            continue
        if isinstance(times[0], list) or name.startswith("start"):  # two bare numbers are the clip's own span
            refuse_events(where, name)


def refuse_events(where: str, column: str) -> None:
    raise InputError(
        f"{where}: each sentence has its own time in {column!r}, so they tell of successive events and are not "
        "alternative references. Join them into one paragraph, or give each an id of its own."
    )


def refuse_joined_references(cells: Sequence[tuple[str, object]]) -> None:
    """`cells` are the place and value of each row's references. A list is taken at its word."""
    texts = [(where, value.strip()) for where, value in cells if isinstance(value, str)]
    half = len(cells) // 2
    for pattern, innocent in ((_SURELY_JOINED, 0), (_OFTEN_JOINED, half), (_PERHAPS_JOINED, max(2, half))):
        joined = [(where, text) for where, text in texts if pattern.search(text)]
        if len(joined) > innocent:
            where, text = joined[0]
            raise InputError(
                f"{where} seems to hold several references, joined in one text: {text!r:.150}. Give each its own row "
                'or column. If such a text is one reference, write it as a list of one: ["..."].'
            )


def _is_answer(item: object) -> bool:
    if not isinstance(item, dict):
        return True
    return not (item.get("thought") or any(item.get(key) in _NO_ANSWER for key in ("role", "from", "type")))


def _without_padding(texts: list[object]) -> list[object]:
    """In a list, "None" may be what somebody wrote, so only pandas' spelling counts."""
    return [text for text in texts if str(text) not in ("nan", "NaN")]


def _refuse_timed_objects(items: Sequence[object], where: str) -> None:
    first, last = (items[0], items[-1]) if items else (None, None)
    if isinstance(first, dict) and isinstance(last, dict):
        for key in first:
            if _TIMES.fullmatch(column_name(str(key))) and first[key] != last.get(key):
                refuse_events(where, str(key))
