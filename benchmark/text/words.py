"""Words and sentences, as builders, baselines and the name metrics all see them."""

import re
import unicodedata

# Forms of address and ranks: they come before a name and are no part of it.
TITLES = frozenset(
    """agent aunt capt captain col colonel corporal cpl det detective doctor dr father gen general inspector judge
    king lady lieutenant lord lt madam madame major miss mme monsieur mr mrs ms officer pfc prince princess private
    prof professor pvt queen rev reverend sergeant sgt sheriff sir ssgt uncle""".split()  # noqa: SIM905
)

# Articles, pronouns, auxiliaries, prepositions, conjunctions and the ends of contractions. Changing this list
# changes which films a build keeps.
STOP_WORDS = frozenset(
    """a an the this that these those each every some any no all both another other
    i me my you your he him his she her hers it its we us our they them their someone
    himself herself itself themselves who whom whose which what there here
    am is are was were be been being do does did has have had can could will would should may might must
    about above across after against along among around as at away back before behind below beside between by
    down for from in inside into near of off on onto out outside over through to toward towards under up upon
    with without and but or nor so if than then when where while not now again also just too very
    s t d m ll re ve""".split()  # noqa: SIM905
)

_NOT_SENTENCE_ENDS = frozenset(
    "capt col cpl det dr ext gen int jr lt mme mr mrs ms pfc prof pvt rev sgt sr ssgt st vs".split()  # noqa: SIM905
)
_SENTENCE_GAP = re.compile(r"(?<![.!?…])[.!?…]++[\"'”’)\]]*+ +(?=[\"'“‘(\[]*+[^\W_])")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
# From Devanagari to Lao, Burmese and Khmer, without their stops.
_INDIC = re.compile("([\u0900-\u0963\u0966-\u0eff\u1000-\u1049\u1780-\u17d3\u200c\u200d]{2,})")
_POSSESSIVE = re.compile(r"(?<=\w) ?['’`]s\b")


def fold(text: str) -> str:
    """The text without case or accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def plain_words(text: str) -> list[str]:
    """The words, without case, accents or possessives. The vowel signs of Indic scripts are no accents, and stay."""
    if text.isascii() or not _INDIC.search(text):
        return letter_runs(text)
    parts = _INDIC.split(unicodedata.normalize("NFC", text))
    return [word for place, part in enumerate(parts) for word in ([part] if place % 2 else letter_runs(part))]


def letter_runs(text: str) -> list[str]:
    """Like `plain_words`, but cut at every vowel sign, as the tokenizer ptb-1 cuts most of them."""
    return re.findall(r"[^\W_]+", _POSSESSIVE.sub("", fold(text)))


def content_words(text: str) -> list[str]:
    """The plain words that are no stop words."""
    return [word for word in plain_words(text) if word not in STOP_WORDS]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each sentence. A line break always ends one; a line in capitals, such as a heading, is one."""
    spans = []
    for line in re.finditer(r"\S(?:[^\n]*\S)?", text):
        start = line.start()
        if not line[0].isupper():
            for gap in _SENTENCE_GAP.finditer(text, start, line.end()):
                if _ends_sentence(text, gap):
                    spans.append((start, gap.start() + len(gap[0].rstrip())))
                    start = gap.end()
        spans.append((start, line.end()))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _ends_sentence(text: str, gap: re.Match[str]) -> bool:
    if text[gap.end()].islower():
        return False
    word = _LAST_WORD.search(text, max(0, gap.start() - 6), gap.start())
    abbreviated = word is not None and (len(word[0]) == 1 or word[0].lower() in _NOT_SENTENCE_ENDS)
    return not (abbreviated and gap[0].rstrip() == ".")
