"""The tokenizer of the COCO caption metrics (Stanford's PTB rules, lower-cased, without punctuation), in Python.

At each position the longest rule wins, and the earlier one on a tie. A rule's context counts towards its length
but is not consumed.

Those rules cut most Indic words at every vowel sign. `ptb-2` keeps them whole, and leaves the rest to `ptb-1`.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import filterfalse
from typing import NamedTuple

_LONGEST_TOKEN = 500  # characters; bounds each rule's search, so that time is linear in any text
_NEXT_LINE = "\nA "  # every caption is read as if a new sentence followed it

_ALWAYS_ABBREVIATED = """adj adm adv alex assoc asst atty attys ave brig capt cf cie cmdr col comdr cpl dept det dr drs
elec ens ft gen gov govs hon insp invt jos lieut lt maj messrs mfg mlle mme mr mrs ms msgr mt mtg natl pfc ph pres prof
profs pvt rep reps rev sen sens sfc sgt spc st ste supt supts treas vs wm"""
_MAY_END_SENTENCE = r"""al ala apr ariz assn aug bancorp bhd bldg blvd bros calif co colo conn corp cos ct dak dec ed\.d
esq est etc ext feb fla fri ga inc ind intl jan jr jul jun kan kans ky ltd mar md mich minn mo mon mont neb nev nov oct
okla penn ph\.d plc ppte ppty pte ptes pty ptys rd rt sep sept seq sq sr sys tel tenn thu thurs tue tues univ va vt wed
wis wisc wyo"""
_STATES = "Ark Az Del Ill La Mass Miss Ore Pa Tex Wash"
_BEFORE_NUMBER = "art ca fig figs no nos op pp prop"
_STARTERS = r"""A About According Additionally After An As At But Earlier He Her Here However If In It Last Many More
Mr\. Ms\. Now Once One Other Our She Since So Some Such That The Their Then There These They This We What When While Yet
You"""

_RENAMED = {
    **dict(zip("()[]{}", ("-lrb-", "-rrb-", "-lsb-", "-rsb-", "-lcb-", "-rcb-"), strict=True)),
    **dict(zip("£€¤₠\x80¢¼½¾⅓⅔", ("#", *"$$$$", "cents", "1/4", "1/2", "3/4", "1/3", "2/3"), strict=True)),
    **{"&amp;": "&", "&lt;": "<", "&gt;": ">"},
}
_QUOTES = str.maketrans({"‘": "`", "‛": "`", "‹": "`", "“": "``", "«": "``", "’": "'", "›": "'", "”": "''", "»": "''"})
_ONE_TOKEN = str.maketrans({" ": "\xa0", "(": "-lrb-", ")": "-rrb-"})
_PUNCTUATION = frozenset(["", "'", "''", "`", "``", ".", "?", "!", ",", ":", ";", "-", "--", "..."])

# Accents and vowel signs that count as letters, and characters that vanish: as observed of the Java tokenizer.
_MARKS = (
    r"\xad\u02c2-\u02c5\u02d2-\u02df\u02e5-\u036f\u0384\u0385\u0483-\u0487\u0591-\u05bd\u05bf\u05c1\u05c2"
    r"\u0615-\u061a\u064b-\u065e\u0670\u0900-\u0903\u093c\u093e-\u094e\u0981-\u0983\u09bc\u09be-\u09c4"
    r"\u09c7\u09c8\u09cb-\u09cd\u0e31\u0e34-\u0e3a\u0e47-\u0e4e"
)
_UNKNOWN_SIGNS = (
    r"\x00-\x1f\x7f-\x9f\u200b-\u2012\u2024\u2025\u2027\u202a-\u202e\u203c\u203d\u2043\u2045-\u206f"
    r"\u20a1-\u20a3\u20a5-\u20ff\u2150-\u2152\u215f-\u218f\u2e00-\u2fff\u3003-\u3011\u3013-\u3030"
    r"\ud800-\uf8ff\ufe00-\ufe6f\ufeff\uffe2-\uffe4\uffe7-\U0010ffff"
)

_LINE_BREAK = re.compile("[\n\r\v\f\x85\u2028\u2029]")
_LETTER_BEYOND_16_BITS = re.compile(r"(?=\w)[\U00010000-\U0010ffff]")
# No rule sees across these spaces, so the pieces between them can be tokenised once and remembered.
_SAFE_CUT = re.compile(r" (?:(?<![.\d)\s] ) *+|(?<=[\d)] )(?![\d ]))")
# Most of any text is words with at most a comma or a full stop after them. Few such words need the rules.
_PLAIN_WORD = re.compile(r"([A-Za-z]+)(?:,?(?=[ \n\"])|(\.)(?=\n| [A-Za-z]))")
_SPLIT_WORDS = frozenset(["cannot", "gonna", "wanna", "gotta", "lemme", "gimme"])
# The stops and commas of other scripts, such as the danda, which would be a word that all captions share.
_OTHER_PUNCTUATION = re.compile(r"(?<=[^\0-\u036f\u2000-\u206f]) ?[।॥،؛؟۔։።፣។။。、，！？；：]")
_BEYOND_LATIN = re.compile(r"[^\0-\u02ff\u2002-\u20cf]")  # without these, the two versions agree
_JOINER = re.compile(r"(?<=[\u0600-\u0dff])[\u200c\u200d]")  # it changes only the shape of its neighbours
_ABBREVIATIONS = frozenset(f"{_ALWAYS_ABBREVIATED} {_MAY_END_SENTENCE} {_STATES} {_BEFORE_NUMBER}".lower().split())


class _Rule(NamedTuple):
    pattern: re.Pattern[str]  # group 1 is the token, and what follows it is context
    spell: Callable[[str], str]


def tokenize(caption: str) -> str:
    """The caption as pycocoevalcap's metrics see it: lower-case tokens with single spaces between them."""
    text = _LINE_BREAK.sub(" ", caption)
    if not text.isascii():
        text = _LETTER_BEYOND_16_BITS.sub("\0", text)
    pieces = [text] if "<" in text else _SAFE_CUT.split(text)
    return " ".join(filter(None, map(_tokenize_piece, pieces))).rstrip()


def tokenize_any_script(caption: str) -> str:
    """Like `tokenize`, with accents composed, and with a letter's marks as parts of its word."""
    if not _BEYOND_LATIN.search(caption):
        return tokenize(caption)
    text = _OTHER_PUNCTUATION.sub(" ", _JOINER.sub("", unicodedata.normalize("NFC", caption)))
    parts = _marked_word().split(text)
    return " ".join(filter(None, (part.lower() if place % 2 else tokenize(part) for place, part in enumerate(parts))))


TOKENIZERS = {"ptb-1": tokenize, "ptb-2": tokenize_any_script}


def tokenizer_for(references: Iterable[str]) -> str:
    """The version with pycocoevalcap's numbers, unless the references have marks, or stops of other scripts."""
    for text in filter(_BEYOND_LATIN.search, filterfalse(str.isascii, references)):
        if _marked_word().search(text) or tokenize(text) != tokenize_any_script(text):
            return "ptb-2"
    return "ptb-1"


@cache
def _marked_word() -> re.Pattern[str]:
    """Python's \\w has no class for marks. Those before U+FE00 leave out the selectors of emoji."""
    marks = "".join(sign for sign in map(chr, range(0x300, 0xFE00)) if unicodedata.category(sign) in ("Mn", "Mc"))
    return re.compile(rf"(?<![\w{marks}])(\w++(?:[{marks}]++\w*+)+)")


@lru_cache(maxsize=1 << 16)
def _tokenize_piece(piece: str) -> str:
    if piece.isascii() and piece.isalpha() and piece.lower() not in _SPLIT_WORDS:
        return piece.lower()
    return " ".join(token for token in map(str.lower, _scan(piece)) if token not in _PUNCTUATION)


def _scan(piece: str) -> Iterator[str]:
    text = piece + _NEXT_LINE
    at = 0
    while at < len(piece):
        if text[at] in ' "':
            at += 1
            continue
        if (plain := _PLAIN_WORD.match(text, at)) and _needs_no_rule(plain[1].lower(), has_stop=bool(plain[2])):
            yield plain[1]
            at = plain.end()
            continue
        token = text[at]
        longest = at
        spell: Callable[[str], str] = _drop
        for rule in _rules():
            if (match := rule.pattern.match(text, at, at + _LONGEST_TOKEN)) and match.end() > longest:
                token = match[1]
                spell = rule.spell
                longest = match.end()
        yield spell(token)
        at += len(token)


def _needs_no_rule(word: str, *, has_stop: bool) -> bool:
    may_be_abbreviated = has_stop and (len(word) == 1 or word in _ABBREVIATIONS)
    return not may_be_abbreviated and word not in _SPLIT_WORDS and len(word) < _LONGEST_TOKEN


def _drop(token: str) -> str:
    return ""


def _without_soft_hyphens(token: str) -> str:
    return token.replace("\xad", "")


def _straight_quotes(token: str) -> str:
    return token.translate(_QUOTES)


def _as_one_token(token: str) -> str:
    return token.translate(_ONE_TOKEN)


def _any_case(words: str) -> str:
    return f"(?ai:{'|'.join(words.split())})"


def _capitalised(words: str) -> str:
    return f"(?:{'|'.join(f'{word[0]}(?ai:{word[1:]})' for word in words.split())})"


@cache
def _rules() -> list[_Rule]:
    # \w takes fractions and superscripts for letters, and leaves out combining accents.
    letter = rf"(?:[^\W\d_²³¹¼-¾⁰-₉⅐-↏①-⓿❶-➓]|[{_MARKS}])"
    alnum = r"[^\W_²³¹¼-¾⁰-₉⅐-↏①-⓿❶-➓]"
    space = r"[ \t\n\xa0\u2000-\u200a\u3000]"
    apostrophe = "['’]"
    loose_apostrophe = "['’‘`‛]"
    clitic = _any_case("s m d re ve ll")
    word = rf"{letter}(?:{letter}|\d)*(?:[.!?]{letter}(?:{letter}|\d)*)*"
    part = rf"(?:[dDoOlL]{loose_apostrophe}{alnum})?{alnum}+"
    compound = rf"{part}(?:[-_‐‑]{part})*"
    acronym = r"(?:[A-Za-z]\.){2,}"
    hyphenated = rf"[A-Za-z0-9][A-Za-z0-9.,\xad]*(?:-(?:{acronym}|[A-Za-z0-9\xad]+))+"
    slash_part = r"[A-Za-z0-9]+(?:-[A-Za-z]+){0,2}"
    capitals = r"[A-Z]+(?:(?:(?i:&amp;)|[&+])[A-Z]+)+"
    gap = r"[- \xa0]"
    tail_character = r'[^ \t\n"<>|()]'
    tail = rf'{tail_character}+[^ \t\n"<>|().,!?{{}}-]'
    name = r"[A-Za-z][A-Za-z0-9_:.-]*"
    attribute = rf"""{name}(?: *= *(?:'[^'\n]*'|"[^"\n]*"))?"""
    tag = rf"<(?:[!?][A-Za-z-][^>\n]*|/{name} *|{name}(?: +{attribute})* *+/? *)>"
    mail_part = r'[^ \t\n"<>|().\xa0]+'

    def rule(token: str, context: str = "", spell: Callable[[str], str] = _without_soft_hyphens) -> _Rule:
        return _Rule(re.compile(f"({token})(?:{context})"), spell)

    def decoded(token: str) -> str:
        return re.sub("(?i)&amp;", "&", token)

    return [
        rule(r"(?ai:can(?=not)|(?:gon|wan)(?=na)|got(?=ta)|(?:lem|gim)(?=me))", _any_case("not na ta me")),
        rule("'[tT]", _any_case("is was")),
        rule(word, apostrophe + clitic),
        rule(r"[A-Za-z\xad]*[A-MO-Za-mo-z]\xad*", f"[nN]{loose_apostrophe}[tT]"),
        rule(f"'{clitic}", "[^A-Za-z]"),
        rule(f"’{clitic}|[nN]{loose_apostrophe}[tT]", "[^A-Za-z]|", _straight_quotes),
        rule(word),
        rule(compound),
        rule(hyphenated),
        rule(rf"{slash_part}(?:\\?/{slash_part}){{1,2}}"),
        rule(capitals, spell=decoded),
        rule(rf"(?:{word}|{compound}|{hyphenated})\.", "[,;:、]"),
        rule(rf"{capitals}\.", "[,;:、]", decoded),
        rule(r"[-+]?(?:\d*(?:[.,:\xad]\d+)+|\d+)"),
        rule(rf"(?:\d{{1,4}}{gap})?\d{{1,4}}(?:\\?/|⁄)\d{{1,4}}", spell=_as_one_token),
        rule(
            rf"(?:\([0-9]{{2,3}}\)[ \xa0]?|\+{{0,2}}(?:[0-9]{{2,4}}{gap}){{1,2}})[0-9]{{3,4}}{gap}?[0-9]{{3,5}}",
            spell=_as_one_token,
        ),
        rule(acronym),
        rule("[A-Za-z]", rf"\.{space}+(?:{_capitalised(_STARTERS)}|{tag}){space}"),
        rule(r"[A-Za-z]\."),
        rule(rf"{_any_case(_ALWAYS_ABBREVIATED)}\."),
        rule(rf"(?:{_any_case(_MAY_END_SENTENCE)}|{_capitalised(_STATES)})\.", "(?s:..)"),
        rule(rf"{_any_case(_BEFORE_NUMBER)}\.", rf"{space}?\d"),
        rule(rf"[A-HJ-XZn]{loose_apostrophe}{letter}{{2,}}"),
        rule(rf"{letter}+[aeiouyAEIOUY]{loose_apostrophe}[aeiouA-Z]{letter}*"),
        rule(rf"[dDlLjJ]{apostrophe}"),
        rule(rf"[yY]{apostrophe}", letter),
        rule(rf"{apostrophe}(?ai:em|till?|cause|n{apostrophe}|[2-9]0s)|’[nN]"),
        rule("'[nN]", space),
        rule(rf"{apostrophe}[0-9]{{2}}", space),
        rule(
            rf"(?ai:(?:ol|dunkin|somethin){apostrophe}|c{apostrophe}est|c'mon|e'er|li'l|s'mores|nat'l|ev'ry|nor'easter)"
        ),
        rule(r"(?ai:anti-|pro-|c\+\+|[cf]#|-[lr][rsc]b-)"),
        rule(rf"(?ai:https?)://{tail}"),
        rule(rf'(?ai:www)\.(?:[^ \t\n"<>|.!?(){{}},]+\.)+[A-Za-z]{{2,4}}(?:/{tail})?'),
        rule(rf"""(?:[^ \t\n"`'<>|.!?(){{}}$,-_]+\.)+(?ai:com|net|org|edu)(?:/{tail})?"""),
        rule(rf'<?[A-Za-z0-9][^ \t\n"<>|()\xa0]*@(?:{mail_part}\.)*{mail_part}>?'),
        rule(rf"#{letter}+|@[A-Za-z_][A-Za-z0-9_]*|[A-Z]*\$|<<|>>"),
        rule(tag, spell=lambda token: token.replace(" ", "\xa0")),
        rule(r"[<>]?[:;=][-o*']?[()\[\]DPdpO|\\{@]", "[^A-Za-z0-9]", _as_one_token),
        rule(r"[?!]+|\*+|#+|@+|_+|-{5,}"),
        rule(r"""\.{3,5}|(?:\.[ \xa0]){2,4}\.|-{1,4}|[–—―…"]|''?|(?i:&(?:quot|apos|nbsp|mdash|ndash);)""", spell=_drop),
        rule("[`‘‛‹“«’›”»]{1,2}", spell=_straight_quotes),
        rule(r"[()\[\]{}£€¤₠\x80¢¼½¾⅓⅔]|(?i:&(?:amp|lt|gt);)", spell=lambda token: _RENAMED[token.lower()]),
        rule(rf"[^\s{_UNKNOWN_SIGNS}]"),
    ]
