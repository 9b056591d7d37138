"""What a task does to predictions and references alike before the text metrics see them."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_SCALES = "hundred|thousand|million|billion|trillion"
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = "(?:january|february|april|june|july|august|september|october|november|december)"
_ALSO_A_WORD = "(?:march|may)"
_SHORT_MONTH = r"(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?: \.)?"
_OF_DAY = r"(?:[ap]\.m\.|[ap] \. m|[ap]m|gmt|utc|o ' clock)"

# Digits become "#" before any other rule reads them, so that "30" and "#" cannot come out differently.
_BEFORE_SPLITTING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"-[lr][rsc]b-|&(?:amp|quot);|``|''", " "),
        (r"[\d#]+", "#"),
        (r"#(?:st|nd|rd|th|s)\b", "#"),
        (r"#(?:/#){2}|#(?:-#){2}", " date "),
        (r"#(?::#)+", " # gmt "),  # a time, which a following "pm" still joins
        (r"#(?:[.,]#)+", "#"),
    )
]
# On tokens with one space between them.
_AFTER_SPLITTING = [
    (re.compile(rf"(?<![^ ])(?:{pattern})(?![^ ])"), replacement)
    for pattern, replacement in (
        (rf"(?:{_TENS}) (?:{_UNITS})|(?:(?:an?|one) )?(?:{_SCALES})|(?!one\b)(?:{_UNITS}|{_TEENS}|{_TENS})", "#"),
        ("#(?: #)+", "#"),
        (rf"#(?: {_OF_DAY})+", "time"),
        (
            rf"(?:{_WEEKDAY} (?:, )?)?(?:"
            rf"(?:{_MONTH}|{_ALSO_A_WORD}|{_SHORT_MONTH}) #(?: , #(?= [,.]|$))?"
            rf"|# (?:of )?(?:{_MONTH}|{_SHORT_MONTH}|{_ALSO_A_WORD}(?= [#,.]|$))(?: #)?"
            rf"|{_MONTH})|{_WEEKDAY}",
            "date",
        ),
        (rf"(in|since|until|last|next|early|late|mid) {_ALSO_A_WORD}", r"\1 date"),
    )
]
_TOKEN = re.compile(r"(?:[a-z]\.){2,}|[^\W_]+|[#.,']")
_CLITIC = re.compile(r"(?<![^ ])' (s|m|d|re|ve|ll)(?![^ ])")
_NOT = re.compile(r"(?<![^ ])([^\W_]*)n ' t(?![^ ])")


@dataclass(frozen=True)
class Normalisation:
    version: str  # for the signature
    apply: Callable[[str], str]


def normalise_news(text: str) -> str:
    """Whitehead section 3: no punctuation but periods, commas and apostrophes; numbers, dates and times as tokens.

    The paper gives no rules, so these are ours. The tokens are those of its examples: "#", "date" and "time".
    """
    # Until nothing changes, since one replacement may make another possible and a second call must do nothing.
    while (simpler := _simplify(text)) != text:
        text = simpler
    return text


def _simplify(text: str) -> str:
    text = re.sub("[‘’]", "'", unicodedata.normalize("NFKC", text).lower())
    for pattern, replacement in _BEFORE_SPLITTING:
        text = pattern.sub(replacement, text)
    text = " ".join(_TOKEN.findall(text))
    for pattern, replacement in _AFTER_SPLITTING:
        text = pattern.sub(replacement, text)
    # As the tokenizer spells them, so that "didn't" and "did n't" meet.
    return _CLITIC.sub(r"'\1", _NOT.sub(lambda match: f"{match[1]} n't".lstrip(), text))


NORMALISATIONS = {"none": Normalisation("none", str), "news": Normalisation("news-1", normalise_news)}
