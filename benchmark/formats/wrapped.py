"""What becomes of predictions that hold a model's wrapping, an error message or a word for a missing value."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..errors import InputError, first_few
from ..output.display import counted
from ..text.wrapping import Unwrapped, unwrap
from .cells import is_missing
from .options import Wrapping
from .references import References

log = logging.getLogger(__name__)

_LEAD_IN = re.compile(r"[^:\s]{1,30}(?: [^:\s]{1,30})? ?:\s|[^:\n]{1,100}:\n")  # a word or two, or a line


def without_wrapping(
    captions: Mapping[str, str], references: References, label: str, wrapping: Wrapping
) -> dict[str, str]:
    """The captions to score."""
    wrapped = {} if wrapping == "as-is" else _find_wrapped(captions, references)
    if not wrapped:
        return dict(captions)
    kinds = ", ".join(dict.fromkeys(kind for found in wrapped.values() for kind in _kinds(found)))
    if wrapping == "clean":
        log.info("%s: cleaned %s of: %s.", label, counted(len(wrapped), "caption"), kinds)
        return {**captions, **{key: found.caption for key, found in wrapped.items()}}

    key = next(iter(wrapped))
    raise InputError(
        f"{label}: {len(wrapped):,} of {counted(len(captions), 'caption')} would be scored with what is no part of a "
        f"caption ({kinds}): {first_few(wrapped)}. The first is {_ends(captions[key])!r}. Pass --clean to take that "
        "off, which leaves a failed answer empty. Only if it is part of the captions themselves, pass --as-is."
    )


def _find_wrapped(captions: Mapping[str, str], references: References) -> dict[str, Unwrapped]:
    wrapped = {}
    answers = {key: _unwrapped(caption) for key, caption in captions.items() if caption.strip()}
    lead_in = _common_lead_in([found.caption for found in answers.values()], references.texts)
    for place, item in enumerate(references.items):
        if (found := answers.get(item.id)) is None:
            continue
        caption = captions[item.id]
        if lead_in and found.caption.startswith(lead_in):
            rest = unwrap(found.caption.removeprefix(lead_in).strip())
            found = replace(rest, wrapping=(*found.wrapping, f"the lead-in {lead_in!r}", *rest.wrapping))
        if found.caption != caption and not _is_quoted(caption, references, place):
            wrapped[item.id] = found
    return wrapped


def _unwrapped(caption: str) -> Unwrapped:
    return Unwrapped("", failure="a word for a missing value") if is_missing(caption) else unwrap(caption)


def _common_lead_in(captions: Sequence[str], references: Sequence[str]) -> str | None:
    """What most captions and no references begin with, up to a colon: a label in any words and any language."""
    counts = Counter(found[0][:-1] for caption in set(captions) if (found := _LEAD_IN.match(caption)))
    for lead_in, count in counts.most_common(1):
        if count > max(2, len(captions) / 2) and not any(text.startswith(lead_in) for text in references):
            return lead_in
    return None


def _is_quoted(caption: str, references: References, place: int) -> bool:
    """Whether it is the dataset's own text, as a baseline copies it, and so was not wrapped by any model."""
    if caption in references.items[place].captions:
        return True
    contexts = references.contexts[place] if references.has_contexts and " " in caption else ()
    return any(" ".join(caption.split()) in " ".join(context.split()) for context in contexts)


def _kinds(found: Unwrapped) -> tuple[str, ...]:
    return (found.failure,) if found.failure else found.wrapping


def _ends(text: str) -> str:
    return text if len(text) <= 200 else f"{text[:100]} … {text[-100:]}"
