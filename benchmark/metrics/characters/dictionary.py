"""Which words can only be names, judged without a model and without capitals, which many systems do not write."""

import re
from collections.abc import Iterable

from ...knowledge.matching.tables import genders
from ...text.words import TITLES
from ..meteor.arrays import find, word_hashes
from ..meteor.index import load_index

# WordNet 3.0, which METEOR's data holds, numbers its named people and its named places in one run each.
_NAMED_PEOPLE = range(10_806_693, 11_408_559)
_NAMED_PLACES = range(8_699_654, 9_178_727)
# WordNet has only nouns, verbs, adjectives and adverbs, and none newer than 2006.
_NOT_IN_WORDNET = TITLES | frozenset(
    """against albeit although amid amidst among amongst and anybody anyone anything beside cannot could during else
    everybody everyone everything for from her hers herself him himself his how into itself myself nor onto others our
    ours ourselves per shall she should since something than that the their theirs them themselves these they this
    those toward towards unless until unto upon versus via what when whenever where whereas whereby wherein whether
    which whichever whilst who whoever whom whose with without would you your yours yourself yourselves
    ain aren couldn didn doesn hadn hasn isn mustn shouldn wasn weren wouldn gonna gotta wanna etc unk
    app apps cctv emoji hoodie hoodies online podcast selfie selfies smartphone smartphones
    touchscreen voiceover""".split()  # noqa: SIM905
)
# METEOR's index gives an inflected word the meanings of one base only, which for "locked" is Locke.
# Nor does it have every word that an affix can make: "unlatches", "groggily".
_AFFIX = re.compile(r"^(?:un|re)(?=\w{4})|(?<=\w{4})(?:es|ed|ing|ly|less)$")
_ADVERB = re.compile(r"ily$")
_MIN_LETTERS = 3

# Common names that are also everyday words. May and Will are left out, since "and will" is nearly always a verb.
NAME_OR_WORD = frozenset(
    """amber baker basil bill bob brown bud carter chuck cliff cole cooper daisy dale dan dana dawn dean dick don drew
    earl faith frank gene ginger glen grace grant harper hazel heather holly hope hunter iris ivy jack jade jan jasmine
    jay jean jordan josh joy lance lee lily mara mark mason matt max mickey miles miller morgan murphy nick norma pat
    pearl penny ray rex rob robin rose ruby sam smith sue teddy terry turner victor violet walker warren
    wilson""".split()  # noqa: SIM905
)
# After these, or first in a clause, an everyday noun would have an article: "at Bill", but "at the bill".
_BEFORE_NAME = frozenset("and as at behind beside but by for from past then to towards when while with".split())  # noqa: SIM905


def name_like(words: Iterable[str]) -> set[str]:
    """Those of the folded words that are common given names, or that have no everyday meaning in WordNet."""
    candidates = {word for word in set(words) - _NOT_IN_WORDNET if len(word) >= _MIN_LETTERS and word.isalpha()}
    stems = {word: _AFFIX.sub("", _ADVERB.sub("y", word)) for word in candidates}
    everyday = _everyday(list({*candidates, *stems.values()}))
    return {word for word in candidates if word in genders() or everyday.isdisjoint((word, stems[word]))}


def is_used_as_name(word: str, previous: str | None) -> bool:
    """For a word that can be a name or an everyday word. `previous` is None at the start of a clause."""
    return word in NAME_OR_WORD and (previous is None or previous in _BEFORE_NAME or previous in NAME_OR_WORD)


def _everyday(words: list[str]) -> set[str]:
    """The words that have a meaning other than a named person or place."""
    index = load_index()
    everyday = set()
    for word, form in zip(words, find(index.forms, word_hashes(words)).tolist(), strict=True):
        if form >= 0:
            meanings = index.synsets[index.synset_starts[form] : index.synset_starts[form + 1]].tolist()
            if any(meaning not in _NAMED_PEOPLE and meaning not in _NAMED_PLACES for meaning in meanings):
                everyday.add(word)
    return everyday
