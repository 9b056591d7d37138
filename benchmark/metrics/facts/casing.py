"""Letter case, taken from a word list and not from the writer, so that it cannot change a score."""

import json
import re

from .downloads import ENTAILMENT, checked_folder

_LETTERS = re.compile(r"(?<![\w'])[^\W\d_]+")
# After an article, "us" and "who" cannot be the pronouns that they usually are.
_ACRONYM_AFTER_ARTICLE = re.compile(r"(?<=\bthe )(?:us|un|who)\b(?!-)")


class UsualCase:
    """Writes each word in its commonest case, so that the two cased models read any case of a text alike."""

    def __init__(self) -> None:
        # The entailment model's tokenizer holds the log frequency of each of its 128,000 pieces.
        tokenizer = json.loads((checked_folder(ENTAILMENT) / "tokenizer.json").read_bytes())
        rarest_first = sorted(tokenizer["model"]["vocab"], key=lambda entry: entry[1])
        self._spellings = {piece[1:].lower(): piece[1:] for piece, _ in rarest_first if piece.startswith("▁")}

    def __call__(self, text: str) -> str:
        text = _LETTERS.sub(self._spelling, text.lower())
        text = _ACRONYM_AFTER_ARTICLE.sub(lambda word: word[0].upper(), text)
        return text[:1].upper() + text[1:]

    def _spelling(self, word: re.Match[str]) -> str:
        return str(self._spellings.get(word[0], word[0]))
