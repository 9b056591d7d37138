"""Signs that what was read as captions is something else, or holds something else too."""

import logging
import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from ..errors import InputError, first_few
from .columns import Table

log = logging.getLogger(__name__)

NO_TEXT = ("", "NA", "N/A", "NaN", "nan", "None", "null", "NULL", "#N/A")  # how tools write a missing value

_SPECIAL_TOKEN = re.compile(
    r"</?[A-Za-z_][\w/]{0,25}>|<[|｜][^<>\n]{1,30}>|\[(?:PAD|UNK|CLS|SEP|MASK|BOS|EOS|SOS|START|END|/?INST)\]"
    r"|▁|Ġ|##(?=[a-z])|@@(?= )|\[(?<=\x1b\[)[\d;]*m"
)
_SPECIAL_WORDS = ("startseq", "endseq", "ASSISTANT:")
# A first word that is set off as prose would not set it, numbers the line, is a code, or is a file's name.
_ID_AT_START = re.compile(
    r'[^\t]+\t|"?[^\s,;|]+"?[,;|]"?[^\W\d]|\d+[.):] |(?:\d{3,}|[^\s\d<]+\d\S*) (?!\S*\d)'
    r"|\S+\.(?:mp4|avi|mkv|webm|jpe?g|png)"
)
_STRUCTURE = re.compile(r"```.*|\[[^\]]*[ ,][^\]]*\]|\[[\w.]*[(\[].*\]|\{.*\}|[\w.]+\(.*\)|<\w+ \w+=.*>", re.DOTALL)
_JOINED = re.compile(r"\||<sep>|\[SEP\]|\S\t+\S| ##+ |[.!?] ?(?:;|/ |,(?=[A-Z][a-z ]))")


def warn_of_special_tokens(texts: Iterable[str], source: str) -> None:
    text = "\n".join(texts)
    tokens = dict.fromkeys([*_SPECIAL_TOKEN.findall(text), *(word for word in _SPECIAL_WORDS if word in text)])
    if tokens:
        log.warning(
            "%s: these look like a model's special tokens: %s. They are scored as words, and change every score. "
            "Decode with skip_special_tokens=True, or remove them.",
            source,
            first_few(tokens, 5),
        )


def warn_of_missing_values(captions: Mapping[str, str], source: str) -> None:
    if missing := [key for key, caption in captions.items() if caption and caption in NO_TEXT]:
        log.warning(
            "%s: the caption of %s is a word for a missing value, such as %r, and is scored as a word.",
            source,
            first_few(missing),
            captions[missing[0]],
        )


def refuse_structure(texts: Collection[str], source: str) -> None:
    """One caption may stand in brackets, but where most do, a script has printed its objects."""
    printed = [text for text in texts if _STRUCTURE.fullmatch(text.strip())]
    if 2 * len(printed) > len(texts):
        raise InputError(
            f"{source}: most captions are code or printed objects, such as {printed[0]!r:.70}. Write only their text."
        )


def check_for_joined_references(values: Sequence[object], source: str) -> None:
    texts = [value.strip() for value in values if isinstance(value, str)]
    if 2 * sum(bool(_JOINED.search(text)) for text in texts) > len(values):
        raise InputError(
            f"{source}: most of its references seem to be several, joined in one text. Give each its own row or "
            "column, or write them as a JSON list."
        )
    if 2 * sum("\n" in text or ";" in text for text in texts) > len(values):
        log.warning(
            "%s: a text with line breaks or semicolons is read as one reference. If they are several, give each a row.",
            source,
        )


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
                "their own, or pass --id-column none to match the rows by their order."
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
