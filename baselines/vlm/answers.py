"""The caption in a model's answer, if there is one."""

import re

from ...benchmark.chat import Answer, NoAnswer
from ...benchmark.text.words import sentences
from ...benchmark.text.wrapping import unwrap
from ..prediction.predictor import NoCaption

# Where the chat template holds the opening mark, reasoning that was cut off has no mark at all.
_STARTS_AS_REASONING = re.compile(
    r"\s*(?:(?:okay|ok|alright|hmm|got it|so|first|wait)[,.!]|the user\b|let me\b|let's\b|(?:i|we) (?:need|should)\b"
    r"|thinking process)",
    re.IGNORECASE,
)


def caption_in(answer: Answer | NoAnswer, max_sentences: int) -> str | NoCaption:
    """Of an answer that was cut off, only the whole sentences. `max_sentences` is 0 for all."""
    if isinstance(answer, NoAnswer):
        return NoCaption(answer.reason)
    found = unwrap(answer.text)
    kept = sentences(found.caption)
    if answer.is_cut_off:
        # The last piece is a sentence if another could start after it.
        kept = sentences(f"{found.caption.strip()} The")[:-1]
        if not kept or (_STARTS_AS_REASONING.match(answer.text) and "reasoning" not in found.wrapping):
            return NoCaption("the answer was cut off before one whole sentence of a caption; raise max_tokens")
    if found.failure or not kept:
        return NoCaption(f"the answer is {found.failure or 'empty'}")
    return " ".join(" ".join(kept[: max_sentences or None]).split())
