"""METEOR's own splitting of text into words, which it applies after the tokenizer's."""

import re
from collections.abc import Container

_LETTERS = "A-Za-zÀ-ÖØ-öø-ž\u0400-\u0527\ua640-\ua66e\ua67e-\ua697\u1d00-\u1d7f"
_ALNUM = _LETTERS + "0-9"

# Each is one pass that consumes the neighbours it looks at, so "a-b-c" becomes "a b-c". Scores depend on that.
# The first item is a sign without which the pass changes nothing.
_PASSES = [
    (sign, re.compile(pattern), replacement)
    for sign, pattern, replacement in (
        ("", rf"([^{_ALNUM} \t\n\v\f\r`.,'‘’-])", r" \1 "),
        ("..", r"(\.{2,})", r" \1 "),
        (",", "([^0-9]),([^0-9])", r"\1 , \2"),
        (",", "([0-9]),([^0-9])", r"\1 , \2"),
        (",", "([^0-9]),([0-9])", r"\1 , \2"),
        ("", "[`‘’]", "'"),
        ("", "[“”]|''", ' " '),
        ("–", "–", "-"),
        ("--", "--", "-"),
        ("-", rf"([{_ALNUM}.])-([{_ALNUM}])", r"\1 \2"),
        ("'", rf"([^{_LETTERS}])'([^{_LETTERS}])", r"\1 ' \2"),
        ("'", rf"([^{_ALNUM}])'([{_LETTERS}])", r"\1 ' \2"),
        ("'", rf"([{_LETTERS}])'([^{_LETTERS}])", r"\1 ' \2"),
        ("'", rf"([{_LETTERS}])'([{_LETTERS}])", r"\1 '\2"),
        ("'", "([0-9])'(s)", r"\1 '\2"),
    )
]
_PLAIN = re.compile("[a-z0-9 ]*")
_LETTER = re.compile(f"[{_LETTERS}]")
_TOKEN = re.compile("[^ \t\r\n\f]+")
_WORD = re.compile("[^ \xa0\u2000-\u200a\u202f\u205f\u3000]+")


def normalise(text: str, prefixes: Container[str], numeric_prefixes: Container[str]) -> list[str]:
    if _PLAIN.fullmatch(text):
        return text.split()
    text = f" {text} "
    for sign, pattern, replacement in _PASSES:
        if sign in text:
            text = pattern.sub(replacement, text)
    tokens = _TOKEN.findall(text)
    for number, token in enumerate(tokens):
        if token[-1] == "." and token.strip("."):
            rest = token[:-1]
            following = "".join(tokens[number + 1 : number + 2])[:1]
            if "." in rest and _LETTER.search(rest):
                tokens[number] = token.replace(".", "")
            elif not (
                rest in prefixes or "a" <= following <= "z" or (rest in numeric_prefixes and "0" <= following <= "9")
            ):
                tokens[number] = rest + " ."
    return _WORD.findall(" ".join(tokens).lower())
