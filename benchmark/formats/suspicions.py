"""Signs that what was read as captions is something else, or holds ids too."""

import re
from collections.abc import Collection, Sequence

from ..errors import InputError
from ..text.wrapping import unwrap
from .columns import Table

_SAMPLE = 100  # references

# A first word that is set off as prose would not set it, numbers the line, is a code, or is a file's name.
_ID_AT_START = re.compile(
    r'[^\t]+\t|"?[^\s,;|]+"?[,;|]"?[^\W\d]|\d+[.):] |(?:\d{3,}|[^\s\d<]+\d\S*) (?!\S*\d)'
    r"|\S+\.(?:mp4|avi|mkv|webm|jpe?g|png)"
)
_STRUCTURE = re.compile(r"```.*|\[[^\]]*[ ,][^\]]*\]|\[[\w.]*[(\[].*\]|\{.*\}|[\w.]+\(.*\)|<\w+ \w+=.*>", re.DOTALL)


def refuse_structure(texts: Collection[str], source: str) -> None:
    """One caption may stand in brackets, but where most do, a script has printed its objects."""
    printed = [text for text in texts if _STRUCTURE.fullmatch(text.strip())]
    if 2 * len(printed) > len(texts):
        raise InputError(
            f"{source}: most captions are code or printed objects, such as {printed[0]!r:.70}. Write only their text."
        )


def refuse_wrapped_references(texts: Sequence[str], source: str) -> None:
    """People write all sorts of things, but where most references are wrapped, a model or a tokenizer did it."""
    sample = texts[:: len(texts) // _SAMPLE + 1]
    wrapped = [(text, kinds[0]) for text in sample if (kinds := unwrap(text).wrapping)]
    if 2 * len(wrapped) > len(sample):
        text, kind = wrapped[0]
        raise InputError(f"{source}: most references hold {kind}, such as {text!r:.100}. Write only their text.")


def refuse_hidden_ids(table: Table, values: Sequence[object], known: Sequence[str]) -> None:
    """For a table in which no column of ids was found, whose rows would be matched by order.

    `values` are its captions, and `known` the references' ids in order.
    """
    if not table.has_names:
        filled = [value for value in values if str(value).strip()]
        known_ids = set(known)
        is_marked = 2 * sum(_has_id(value, known_ids) for value in filled) > len(filled)
        if is_marked or _mentions_ids(values, known, is_caption=True):
            raise InputError(
                "its lines seem to hold ids but it has no header. Save it as a table with the header 'id,caption', or "
                'as JSON Lines of {"id": ..., "caption": ...}.'
            )
        return
    for name in table.names:
        if _mentions_ids([fields.get(name) for _, fields in table.rows], known, is_caption=False):
            raise InputError(
                f"it has no column of ids, but the references' ids stand within {name!r}. Give the ids a column of "
                "their own."
            )


def _has_id(value: object, known: set[str]) -> bool:
    if isinstance(value, list):  # a pair: ["a1", "A man waves."]
        return len(value) > 1 and " " not in str(value[0]) and " " in str(value[1])
    text = str(value).strip()
    words = re.split(r'[\s,;|:"=]+', text.strip('"'))
    if len(words) > 1 and (words[0].rstrip(".)") in known or (words[-1] in known and not words[-1].isdigit())):
        return True
    return bool(_ID_AT_START.match(text))


def _mentions_ids(values: Sequence[object], known: Sequence[str], *, is_caption: bool) -> bool:
    """Whether most values name an id of their own, where that would be scored or says that their order is another."""
    codes = {key for key in known if not key.isalpha()}  # an id such as "dog" may be a word of its caption
    named = set()
    is_harmful = False
    for value, expected in zip(values, known, strict=False):
        words = re.findall(r"[\w.-]+", value if isinstance(value, str) else "")
        found = codes.intersection([*words, *(word.rpartition(".")[0] for word in words)])
        if len(found) == 1:
            named |= found
            is_harmful |= expected not in found or (is_caption and not expected.isdigit())
    return is_harmful and 2 * len(named) > len(values)
