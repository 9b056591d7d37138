"""The character names in a caption, from its SOMEONE twin or else from the screenplay's speakers."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise

from ....benchmark.text.words import STOP_WORDS, TITLES, fold, plain_words
from .scenes import Scene

_WORD = re.compile(r"(?:[^\W_]|['’](?![sS]\b)(?=\w)|(?<=\w)-(?=\w))+")  # O'Neil and Jean-Luc, but not the 's
_STANDS_FOR_NAMES = frozenset({"someone", "people"})
_SAME_NAME = 0.85  # similarity of spellings: a describer hears "Sarah" where the screenplay has SARA


def names_from_twin(caption: str, someone_caption: str) -> list[str]:
    """The capitalised words that the twin replaced."""
    words = list(_WORD.finditer(caption))
    twin = [word.lower() for word in _WORD.findall(someone_caption)]
    matcher = SequenceMatcher(a=[word[0].lower() for word in words], b=twin, autojunk=False)
    names: list[str] = []
    for operation, start, end, twin_start, twin_end in matcher.get_opcodes():
        if operation == "replace" and _STANDS_FOR_NAMES.intersection(twin[twin_start:twin_end]):
            runs: list[list[re.Match[str]]] = []
            for word in words[start:end]:
                # "Will" and "May" are names, but the "The" of "The Captain" is not.
                if word[0][0].isupper() and word[0].lower() not in {"the", "a", "an", "someone"}:
                    gap = caption[runs[-1][-1].end() : word.start()] if runs else ""
                    if gap == " " or (gap == ". " and _is_abbreviation(runs[-1][-1][0])):
                        runs[-1].append(word)
                    else:
                        runs.append([word])
            names += [caption[run[0].start() : run[-1].end()] for run in runs]
    return list(dict.fromkeys(names))


class Cast:
    """The words of a screenplay's speakers that are names: MARA and VOSS, but not GIRL or OFFICER."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        text = "\n".join(passage.text for scene in scenes for passage in scene.passages)
        words = _WORD.findall(text)
        lower = Counter(fold(word) for word in words if word.islower())
        capitalised = Counter(fold(word) for word in words if word[0].isupper())
        speakers = {speaker for scene in scenes for speaker in scene.speakers}
        common = {word for word, count in lower.items() if 3 * count > capitalised[word]}
        self._ordinary = common | TITLES | (STOP_WORDS - {"will", "may"})
        spoken_by = {fold(word) for speaker in speakers for word in _WORD.findall(speaker) if word[0].isalpha()}
        self._names = sorted(name for name in spoken_by - self._ordinary if len(name) > 1 and capitalised[name])
        # A screenplay gives full names in capitals, where it introduces someone.
        in_capitals = [*speakers, *re.findall(r"\b[A-ZÀ-Þ]{2,}(?: [A-ZÀ-Þ]{2,})+\b", text)]
        self._full_names = {pair for name in in_capitals for pair in pairwise(plain_words(name))}

    def names_in(self, caption: str) -> list[str]:
        spans: list[tuple[int, int]] = []
        previous = ""
        for word in _WORD.finditer(caption):
            name = fold(word[0])
            if word[0][0].isupper() and not word[0].isupper() and self._is_name(name):  # not TV
                joined = spans and caption[spans[-1][1] : word.start()] == " " and (previous, name) in self._full_names
                spans.append((spans.pop()[0] if joined else word.start(), word.end()))
            previous = name
        return list(dict.fromkeys(caption[start:end] for start, end in spans))

    def _is_name(self, word: str) -> bool:
        if word in self._ordinary:
            return False
        return word in self._names or (len(word) > 3 and bool(get_close_matches(word, self._names, 1, _SAME_NAME)))


def _is_abbreviation(word: str) -> bool:
    return len(word) == 1 or word.lower() in TITLES
