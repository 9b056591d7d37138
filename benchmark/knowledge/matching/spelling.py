"""The words of a name, and one spelling for the many ways in which English writes a foreign name."""

import re
from functools import lru_cache

from ..words import words_of
from .base import Words
from .heads import without_signs

ARABIC_ARTICLES = ("al", "el")

# Letters that have no accent to remove.
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "ı": "i", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "þ": "th"})
_SHORT_FORMS = {"st": "saint", "mt": "mount", "ft": "fort", "dept": "department", "univ": "university"}
_BRITISH = re.compile(r"isation$|(?<=def)ence$|(?<=cent)re(?=s?$)|(?<=theat)re$|(?<=lab|arb)our$|(?<=progra)mme$")
_AMERICAN = {"isation": "ization", "ence": "ense", "re": "er", "our": "or", "mme": "m"}

# Each rule merges what transliterations disagree on. None drops a sound, so Niger stays apart from Nigeria.
_CONSONANT_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"q|kh|ck|c(?=[aoulrt])", "k"),
        (r"ph", "f"),
        (r"dh", "d"),
        (r"x", "ks"),
        (r"(?<=[aeiou])h$", ""),
        (r"([b-df-hj-np-tv-z])\1", r"\1"),
    )
]
_VOWEL_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=[ou])e(?=[^aeiou]{2}|[^aeiou][aeiou])", ""),  # an umlaut written out: Mueller, Schroeder
        (r"[eiy]+", "i"),
        (r"[ou]+", "u"),
        (r"aa", "a"),
    )
]
# In a shorter word, one letter is too much of the name: "CNN" and "CN", "Tim" and "Tom".
_MIN_LETTERS_FOR_CONSONANTS = 4
_MIN_LETTERS_FOR_VOWELS = 5


def name_words(text: str) -> Words:
    """The words without case, accents, punctuation, possessives, "the", or the article of "al-Assad"."""
    written = [word.text.translate(_LETTERS) for word in words_of(text)]
    kept = []
    for word, following in zip(written, [*written[1:], ""], strict=False):
        if word == "&":
            kept.append("and")
        elif not (word in ARABIC_ARTICLES and following == "-"):
            kept.append(_SHORT_FORMS.get(word) or _BRITISH.sub(lambda ending: _AMERICAN[ending[0]], word))
    words = without_signs(kept)
    return tuple(word for word in words if word != "the") or tuple(words)


@lru_cache(maxsize=1 << 16)
def respelled(word: str) -> str:
    """The same for "Zelensky" and "Zelenskiy", or "Morsi" and "Mursi". It is for comparing, not for showing."""
    rules = []
    if len(word) >= _MIN_LETTERS_FOR_CONSONANTS:
        rules += _CONSONANT_RULES
    if len(word) >= _MIN_LETTERS_FOR_VOWELS:
        rules += _VOWEL_RULES
    for pattern, replacement in rules:
        word = pattern.sub(replacement, word)
    return word
