"""From a label for each word to names and arguments."""

from collections.abc import Sequence
from itertools import groupby

Span = tuple[str, range]  # a label, and words

_JOINERS = (".", "-", "'", "&")


def name_spans(words: Sequence[str], tags: Sequence[str]) -> list[Span]:
    """The encoder learnt "U.S." and "al-Qaeda" as one word each, so its tags after their first piece mean little."""
    spans: list[Span] = []
    for at, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if tag == "O" or not word[0].isalnum() or (word == "s" and at and words[at - 1] == "'"):
            continue
        kind, last = spans[-1] if spans else ("", range(0))
        between = words[last.stop : at]
        if spans and _continues(kind, words[last.stop - 1], between, word, tag):
            spans[-1] = (kind, range(last.start, at + 1))
        else:
            spans.append((tag[2:], range(at, at + 1)))
    return [(kind, _whole(words, span)) for kind, span in spans]


def argument_spans(words: Sequence[str], roles: Sequence[str | None], names: Sequence[Span]) -> list[Span]:
    """Runs of words with one role. A run that ends within a name is that name."""
    name_at = {at: span for _, span in names for at in span}
    found: dict[range, str] = {}
    for role, run in groupby(range(len(words)), roles.__getitem__):
        places = [at for at in run if words[at][0].isalnum() and (words[at] != "s" or at in name_at)]
        if role and places:
            first, last = places[0], places[-1]
            found[name_at.get(last) or range(name_at.get(first, range(first, last)).start, last + 1)] = role
    return [(role, span) for span, role in found.items()]


def _continues(kind: str, previous: str, between: Sequence[str], word: str, tag: str) -> bool:
    if not between:
        return tag == f"I-{kind}"
    if len(between) > 1 or between[0] not in _JOINERS:
        return False
    initials = between[0] == "." and len(previous) == len(word) == 1
    return initials or tag == f"I-{kind}" or (between[0] == "-" and kind == "PER" == tag[2:])


def _whole(words: Sequence[str], span: range) -> range:
    """With all of its initials: the encoder may tag the "u" of "u . s ." alone."""
    end = span.stop
    while len(words[end - 1]) == 1 and list(words[end : end + 1]) == ["."]:
        following = list(words[end + 1 : end + 3])
        if not (following and len(following[0]) == 1 and following[0].isalpha() and following[1:] in ([], ["."])):
            return range(span.start, end + (len(span) > 1 or end > span.stop))
        end += 2
    return range(span.start, end)
