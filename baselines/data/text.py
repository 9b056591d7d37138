"""Text as the papers' models read it: in lower case, in words, and cropped by sentence."""

import re

from ...benchmark.text.normalisation import NORMALISATIONS
from ...benchmark.text.words import sentence_spans

_WORD = re.compile(r"[^\W_]+?(?=n't\b)|n't\b|(?<=\w)'(?:s|m|d|re|ve|ll)\b|[^\W_]+(?:-[^\W_]+)*|[.,!?]")


def words_of(text: str, normalisation: str) -> list[str]:
    """With a task's normalisation, the very words that its scorer sees."""
    if normalisation == "none":
        return _WORD.findall(text.lower().replace("’", "'"))
    return NORMALISATIONS[normalisation].apply(text).split()


def crop(text: str, limit: int, position: int = 0) -> str:
    """The sentence at a character offset, and whole sentences around it, up to `limit` words between spaces."""
    if not (spans := sentence_spans(text)):
        return ""
    sizes = [len(text[start:end].split()) for start, end in spans]
    first = last = next((number for number, (_, end) in enumerate(spans) if end > position), len(spans) - 1)
    if sizes[first] > limit:
        return " ".join(text[slice(*spans[first])].split()[:limit])
    room, before, after = limit - sizes[first], 0, 0
    while True:
        fits_before = first > 0 and sizes[first - 1] <= room - before - after
        fits_after = last + 1 < len(spans) and sizes[last + 1] <= room - before - after
        if fits_after and (after <= before or not fits_before):
            last, after = last + 1, after + sizes[last + 1]
        elif fits_before:
            first, before = first - 1, before + sizes[first - 1]
        else:
            return text[spans[first][0] : spans[last][1]]
