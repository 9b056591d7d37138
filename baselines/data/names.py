"""The names in a context, found by their capitals alone, so that no model is needed."""

import re
from collections import Counter

from ...benchmark.text.words import TITLES, sentences

_WORD = re.compile(r"[^\W\d_]{2,}")
# These often begin a sentence without also standing in lower case in a short text.
_FUNCTION_WORDS = frozenset(
    """about above across after again all also an and another as at back because before behind below beside both but
    by down each even every everyone everything finally for from he her here his how however if in inside into it its
    just later like meanwhile more most my near next no nobody not nothing now of off on once one only or our out
    outside over she so some someone something still suddenly that the their then there these they this those three
    through to too two under until up we what when where which while who why with without yet you your""".split()  # noqa: SIM905
)


def count_names(text: str) -> Counter[str]:
    """Mentions of each capitalised word that the text never has in lower case, in the order of first mention."""
    words = [word for sentence in sentences(text) if not sentence.isupper() for word in _WORD.findall(sentence)]
    ordinary = {word for word in words if word.islower()} | _FUNCTION_WORDS | TITLES
    names = (word for word in words if word[0].isupper() and word.lower() not in ordinary)
    return Counter(name.capitalize() if name.isupper() else name for name in names)
