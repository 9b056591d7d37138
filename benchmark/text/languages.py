"""Whether a set of captions is English, and whether it has spaces between its words.

Both are asked of a whole set, since one caption may be a foreign title or name. English gets the benefit of the doubt.
"""

import re
import unicodedata
from collections.abc import Sequence

from .words import STOP_WORDS

_SAMPLE = 300  # captions

# Function words of languages in Latin letters, without those that are common in English too.
_FOREIGN = frozenset(
    """el la los las un una unos del al en y con por para sobre su sus se que está están mientras
    le les une des du de et est sur dans avec au aux sont qui il elle ses
    der das ein eine einen einem einer eines dem und ist auf mit im von zu sich aus vor zwei
    um uma os da na com em ao sua lo gli di della sul sulla nel nella che è uno
    een het op aan naar zijn voor ett och og på med är av til till ja ei
    w z ze się nie jest przez je ve u să și în cu pe este az egy és bir ile bu
    yang seorang sedang dengan ke dari sebuah ang ng sa mga ay wa ya kwa katika một đang của và trên
    deux dos duas dois twee dua hai hain raha rahi rahe ek""".split()  # noqa: SIM905
)
# Without the short ones that other languages share, such as "a", "in" and "do".
_ENGLISH = frozenset(word for word in STOP_WORDS if len(word) > 2) | {"is", "of", "at", "he", "it", "up"}
_WORD = re.compile(r"[^\W\d_]+")
_NOT_LATIN = re.compile(r"[^\W\d_\0-\u036f\u1e00-\u1eff]")

# Scripts that are written without spaces, each with a length that its words do not reach on average.
_UNSPACED = (
    (re.compile("[\u3040-\u30ff\u3400-\u9fff]+"), 3),  # Chinese and Japanese
    (re.compile("[\u0e00-\u0eff\u0f00-\u109f\u1780-\u17ff]+"), 10),  # Thai, Lao, Tibetan, Burmese and Khmer
)


def is_english(texts: Sequence[str]) -> bool:
    # Names do not count against English, and only within a sentence does a capital show one.
    text = unicodedata.normalize("NFC", " ".join(text[:1].lower() + text[1:] for text in _sample(texts)))
    words = _WORD.findall(text)
    if 2 * len(_NOT_LATIN.findall(text)) > sum(map(len, words)):
        return False
    english = sum(word.lower() in _ENGLISH for word in words)
    foreign = sum(len(word) > 1 and word.islower() and (word in _FOREIGN or not word.isascii()) for word in words)
    return foreign < max(3 if english else 2, 2 * english, len(words) / 20)


def lacks_spaces(texts: Sequence[str]) -> bool:
    """Whether most of the texts are in a script without spaces, and have not been cut into words."""
    sample = [text for text in _sample(texts) if text.strip()]
    for script, longest in _UNSPACED:
        in_script = [text for text in sample if 3 * len("".join(script.findall(text))) > len("".join(text.split()))]
        runs = script.findall(" ".join(in_script))
        if 2 * len(in_script) > len(sample) and len("".join(runs)) > longest * len(runs):
            return True
    return False


def unspaced(source: str) -> str:
    """The message for text that `lacks_spaces`."""
    return (
        f"There are no spaces between the words in {source}, so each sentence would be scored as one word. Segment "
        "captions and references with one tool, such as jieba for Chinese, fugashi for Japanese or PyThaiNLP for "
        "Thai, or put spaces between their characters."
    )


def _sample(texts: Sequence[str]) -> list[str]:
    """The same in any order."""
    return [text[:1000] for text in sorted(texts)[:: len(texts) // _SAMPLE + 1]]
