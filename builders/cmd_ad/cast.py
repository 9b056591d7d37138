"""A film's cast as a context, and the characters that a caption names."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations

from ...benchmark.text.words import STOP_WORDS, TITLES, fold, sentences
from .tables import Cast

_REMARK = re.compile(r"\([^()]*\)")  # (voice), (as Ann Lee), (uncredited)
# T.J., O'Neil and Jean-Luc are words, but a possessive's ending is no part of one.
_WORD = re.compile(r"(?:[A-Z]\.){2,}|[^\W_]+(?:(?:-|['’](?![sS]\b))[^\W_]+)*")
_NUMBERED_EXTRA = re.compile(r"#\s*\d+$|\s\d+$|^\d+(?:st|nd|rd|th)\s", re.IGNORECASE)
_NEVER_NAMES = (STOP_WORDS - {"will", "may"}) | {"young", "old"}
_LONGEST_NAME = 8  # words


def cast_context(cast: Cast) -> str:
    """One line for each actor, in the order of the credits."""
    lines = []
    for actor, credit in cast.items():
        characters = " / ".join(_characters(credit))
        lines.append(f"{characters} ({' '.join(actor.split())})".strip())
    return "\n".join(lines)


class Characters:
    """Finds a cast's characters in captions.

    A credit holds names (Mara Voss) and ordinary words (Night Guard), and only capitals tell them apart. Every
    sentence begins with one, so for its first word we look at how the film's `texts` write it elsewhere.
    """

    def __init__(self, cast: Cast, texts: Iterable[str]) -> None:
        self._ordinary = _ordinary_words(texts)
        self._words: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()  # words that one character has in this order
        for credit in cast.values():
            for character in _characters(credit):
                if not _NUMBERED_EXTRA.search(character):
                    self._add(character)

    def names_in(self, caption: str) -> list[str]:
        """As the caption spells them, without titles, each once."""
        return list(dict.fromkeys(name for sentence in sentences(caption) for name in self._names_in(sentence)))

    def _add(self, character: str) -> None:
        words = [_key(word) for word in _WORD.findall(character)[:_LONGEST_NAME] if word[0].isupper()]
        words = [word for word in words if word not in _NEVER_NAMES]
        # "Captain" is no part of Captain Voss's name, but it is all the name that The Captain has.
        words = [word for word in words if word not in TITLES] or words
        self._words.update(words)
        self._pairs.update(combinations(words, 2))

    def _names_in(self, sentence: str) -> Iterator[str]:
        names: list[list[re.Match[str]]] = []
        for place, word in enumerate(_WORD.finditer(sentence)):
            if not self._is_name(word[0], is_first=place == 0):
                continue
            if names and self._continues(names[-1][-1], word):
                names[-1].append(word)
            else:
                names.append([word])
        return (sentence[words[0].start() : words[-1].end()] for words in names)

    def _is_name(self, word: str, *, is_first: bool) -> bool:
        if not word[0].isupper() or _key(word) not in self._words:
            return False
        return not (is_first and _key(word) in self._ordinary)

    def _continues(self, previous: re.Match[str], word: re.Match[str]) -> bool:
        gap = word.string[previous.end() : word.start()]
        follows_initial = gap == ". " and len(previous[0]) == 1
        return (gap == " " or follows_initial) and (_key(previous[0]), _key(word[0])) in self._pairs


def _ordinary_words(texts: Iterable[str]) -> set[str]:
    """Those that the texts have in lower case, and never with a capital inside a sentence."""
    lower: set[str] = set()
    capitalised: set[str] = set()
    for text in texts:
        for sentence in sentences(text):
            words = _WORD.findall(sentence)
            lower.update(_key(word) for word in words if word.islower())
            capitalised.update(_key(word) for word in words[1:] if word[0].isupper())
    return lower - capitalised


def _characters(credit: str) -> list[str]:
    """An actor's parts, without the credit's remarks."""
    parts = (" ".join(part.split()) for part in _REMARK.sub(" ", credit).split("/"))
    return [part for part in parts if part]


def _key(word: str) -> str:
    return fold(word).replace(".", "").replace("’", "'")
