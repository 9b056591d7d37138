"""Version 1: names match by their words or a person's surname, and other arguments by their head word."""

from itertools import dropwhile, groupby

from ...text.words import TITLES
from ..words import words_of
from .base import Fact, Matching, Words

BEFORE_NAMES = TITLES | frozenset(
    """a an the adm admiral ambassador archbishop ayatollah bishop cardinal chairman chancellor emperor gov governor
    maj mayor minister pope premier pres president prime rep secretary sen senator sheikh vice""".split()  # noqa: SIM905
)
# Common family names that are written first: Xi Jinping is "Xi".
SURNAMES_FIRST = frozenset(
    "ban chen choi deng hu jiang kim lee leung li liu ma mao moon park ri tsai wang wen xi yang zhang zhao zhou".split()  # noqa: SIM905
)
_AFTER_HEAD = frozenset("against at by for from in near of on to who which with".split())  # noqa: SIM905


class HeadMatching(Matching):
    def words(self, text: str) -> Words:
        """Without case, accents, punctuation, possessives, or leading titles and articles. "U.S." is "US"."""
        words: list[str] = []
        for are_letters, run in groupby(without_signs([word.text for word in words_of(text)]), _is_letter):
            if are_letters:
                words.append("".join(run))
            else:
                words += run
        return tuple(dropwhile(BEFORE_NAMES.__contains__, words)) or tuple(words[-1:])

    def same(self, one: Fact, other: Fact) -> bool:
        if one.type is None or other.type is None:
            return _head(one.words) == _head(other.words)
        short, full = sorted((one, other), key=lambda fact: len(fact.words))
        if short.words == full.words:
            return True
        if full.type != "PER" or short.type == "LOC":  # Washington, the city, is not George Washington
            return False
        if short.words == full.words[:1] and short.words[0] in SURNAMES_FIRST:
            return True
        rest = iter(full.words)
        return short.words[-1] == full.words[-1] and all(word in rest for word in short.words)

    def keys(self, fact: Fact) -> list[str]:
        keys = [_head(fact.words), fact.words[-1]]
        if fact.words[0] in SURNAMES_FIRST:
            keys.append(fact.words[0])
        return keys


def without_signs(words: list[str]) -> list[str]:
    """The words but for punctuation and the "s" of a possessive. "#" stands for a number, and stays."""
    kept = []
    for previous, word in zip(["", *words], words, strict=False):
        is_possessive = previous == "'" and word == "s"
        if (word[0].isalnum() or word == "#") and not is_possessive:
            kept.append(word)
    return kept


def head_end(words: Words) -> int:
    """Where a phrase's head word ends: "military convoy | of trucks"."""
    return next((at for at in range(1, len(words)) if words[at] in _AFTER_HEAD), len(words))


def _head(words: Words) -> str:
    head = words[head_end(words) - 1]
    return "#" if head.isdigit() else head


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()
