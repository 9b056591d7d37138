"""A film's cast as a context, and the characters that a caption names."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from ...benchmark.dataset.manifest import Row
from ...benchmark.errors import first_few
from ...benchmark.text.words import STOP_WORDS, TITLES, fold, sentences

log = logging.getLogger(__name__)

_REMARK = re.compile(r"\([^()]*\)")  # (voice), (as Ann Lee), (uncredited)
# T.J., O'Neil and Jean-Luc are words, but a possessive's ending is no part of one.
_WORD = re.compile(r"(?:[A-Z]\.){2,}|[^\W_]+(?:(?:-|['’](?![sS]\b))[^\W_]+)*")
_NUMBERED_EXTRA = re.compile(r"#\s*\d+$|\s\d+$|^\d+(?:st|nd|rd|th)\s", re.IGNORECASE)
_NEVER_NAMES = (STOP_WORDS - {"will", "may"}) | {"young", "old"}
_LONGEST_NAME = 8  # words


@dataclass(frozen=True)
class Credit:
    name: str  # the actor's
    role: str


Cast = list[Credit]


def with_cast(clips: Sequence[Row], casts: Mapping[str, Cast], source: str) -> list[Row]:
    """The clips with their cast as the last context, and their `names`. `casts` are by group, from `source`."""
    texts = defaultdict[str, set[str]](set)
    for clip in clips:
        texts[clip["group"]] |= {clip["caption"], *clip.get("contexts", [])}
    if without_cast := sorted(film for film in texts if not casts.get(film)):
        log.warning("%s has no cast of the films %s, so their rows have no names.", source, first_few(without_cast))
    characters = {film: Characters(casts.get(film, []), texts[film]) for film in texts}
    contexts = {film: cast_context(cast) for film, cast in casts.items()}
    return [
        clip
        | {
            "contexts": [text for text in (*clip.get("contexts", []), contexts.get(clip["group"])) if text],
            "names": characters[clip["group"]].names_in(clip["caption"]),
        }
        for clip in clips
    ]


def cast_context(cast: Cast) -> str:
    """One line for each actor, in the order of the credits."""
    lines = (f"{' / '.join(_characters(credit.role))} ({' '.join(credit.name.split())})" for credit in cast)
    return "\n".join(line.strip() for line in lines)


class Characters:
    """Finds a cast's characters in captions.

    A credit holds names (Mara Voss) and ordinary words (Night Guard), and only capitals tell them apart. Every
    sentence begins with one, so for its first word we look at how the film's `texts` write it elsewhere.
    """

    def __init__(self, cast: Cast, texts: Iterable[str]) -> None:
        self._ordinary = _ordinary_words(texts)
        self._words: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()  # words that one character has in this order
        for credit in cast:
            for character in _characters(credit.role):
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


def _characters(role: str) -> list[str]:
    """An actor's parts, without the credit's remarks."""
    parts = (" ".join(part.split()) for part in _REMARK.sub(" ", role).split("/"))
    return [part for part in parts if part]


def _key(word: str) -> str:
    return fold(word).replace(".", "").replace("’", "'")
