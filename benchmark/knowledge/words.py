"""Text as the extractor reads it: the same words and sentences, whatever its case and token spacing."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..text.words import fold

# Letters with their combining marks, and with the invisible characters that web pages put within words.
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff])"
_WORD = re.compile(rf"-[lr][rsc]b-|&(?:amp|quot|apos|#39);|``|''|{_LETTER}+|\S", re.IGNORECASE)
_SPELLINGS = {
    **dict.fromkeys(("-lrb-", "-lsb-", "-lcb-", "[", "{"), "("),
    **dict.fromkeys(("-rrb-", "-rsb-", "-rcb-", "]", "}"), ")"),
    **dict.fromkeys(("``", "''", "&quot;", "“", "”", "„", "«", "»"), '"'),
    **dict.fromkeys(("`", "‘", "’", "&apos;", "&#39;"), "'"),
    **dict.fromkeys("‐‑–—", "-"),
    "…": ".",
    "&amp;": "&",
}
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200d\u2060\ufeff\\\s]")
_ABBREVIATIONS = frozenset(
    """adm apr aug bros capt cmdr co col corp cpl dec dept det dr feb ft gen gov inc jan jr lt ltd maj mme mr mrs ms mt
    nov oct pfc pres prof pvt rep rev sen sep sept sgt sr st vs""".split()  # noqa: SIM905
)
_LONGEST_SENTENCE = 100  # words; a longer one is read in pieces


class Word(NamedTuple):
    text: str  # folded
    start: int
    end: int


def words_of(text: str) -> list[Word]:
    """Runs of letters and digits, and single signs. A treebank tokenizer's changes make no difference."""
    words: list[Word] = []
    for match in _WORD.finditer(text):
        word = _spelling(match[0])
        if not word:
            continue
        if words and word == words[-1].text and word in (".", "-"):
            words[-1] = words[-1]._replace(end=match.end())
        elif words and (word, words[-1].text) == ("'", "'"):
            words[-1] = Word('"', words[-1].start, match.end())
        else:
            words.append(Word(word, *match.span()))
    # "didn't", "did n't" and "didn ' t" all end as the last of these, which is what the encoder knows.
    joined: list[Word] = []
    for at, part in enumerate(words):
        if joined and _is_second_half(joined[-1].text, part.text, [other.text for other in words[at + 1 : at + 3]]):
            joined[-1] = Word(joined[-1].text + part.text, joined[-1].start, part.end)
        else:
            joined.append(part)
    return joined


def sentences_of(text: str) -> Iterator[list[Word]]:
    """Every word of the text, in sentences. Capitals and line breaks are no evidence, since a copy may lack them."""
    words, start = words_of(text), 0
    for at in range(len(words)):
        if at + 1 - start == _LONGEST_SENTENCE:
            middle = start + _LONGEST_SENTENCE // 2
            end = 1 + next((place for place in range(at, middle, -1) if words[place].text in ",;:."), at)
        elif at + 1 == len(words) or _ends_sentence(words, at, start):
            end = at + 1
        else:
            continue
        yield words[start:end]
        start = end
    if start < len(words):
        yield words[start:]


def _spelling(raw: str) -> str:
    word = raw.lower()
    return _SPELLINGS.get(word) or _INVISIBLE.sub("", fold(word))


def _is_second_half(first: str, second: str, following: list[str]) -> bool:
    contractions = ("cannot", "gonna", "wanna", "gotta", "gimme", "lemme")
    return first + second in contractions or (second == "n" and first.isalpha() and following == ["'", "t"])


def _ends_sentence(words: Sequence[Word], at: int, start: int) -> bool:
    following = words[at + 1].text
    if following == '"' and sum(word.text == '"' for word in words[start:at]) % 2:
        return False  # the closing mark belongs to this sentence
    if words[at].text == '"' and at > start:
        at -= 1
    if words[at].text not in (".", "!", "?") or at == start or following in ",;:)!?.":
        return False
    before = words[at - 1].text
    abbreviated = (len(before) == 1 and before.isalpha() and words[at - 2].text != "'") or before in _ABBREVIATIONS
    within_number = following[0].isdigit() and (before[-1].isdigit() or before == "no")
    return words[at].text != "." or not (abbreviated or within_number or following in ("com", "org", "net"))
