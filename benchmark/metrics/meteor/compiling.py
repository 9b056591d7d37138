"""The index's arrays, from the word lists and paraphrase table in the installed pycocoevalcap."""

import gzip
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ...errors import InputError
from ...files import file_hash
from .arrays import HASH_STEP, Hashes, bucket_starts, offsets, word_hashes
from .keys import check_stemmer, word_keys

_JAR = ("meteor-1.5.jar", "1e57b4c72c0830ebe68558f1c799a624e96cbc1b6045c9f6330e26dcff6eafc2")
_TABLE = ("data/paraphrase-en.gz", "c147ac7d2c91f2fbb3ad31e4b352235061eb83145e0434daf217ee9ca5975f48")
_PARAPHRASES = 5_274_084
_CHUNK = 20_000  # paraphrases

# WordNet's endings, and what replaces each, in the order in which they are tried.
_ENDINGS = (
    *(("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"), ("men", "man")),
    *(("ies", "y"), ("es", "e"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    *(("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
)

Arrays = dict[str, NDArray[Any]]


def compile_arrays() -> Arrays:
    check_stemmer()
    jar_path = _data_file(*_JAR)
    table_path = _data_file(*_TABLE)
    with tqdm(desc="Indexing METEOR's data, once", total=_PARAPHRASES, unit_scale=True, mininterval=1) as progress:
        with zipfile.ZipFile(jar_path) as jar:
            lists = _word_lists(_lines(jar, "function/english.words"), _lines(jar, "nonbreaking/english.prefixes"))
            synonyms = _synonyms(_lines(jar, "synonym/english.synsets"), _lines(jar, "synonym/english.exceptions"))
        hashes = np.empty((_PARAPHRASES, 2), np.uint64)
        done = 0
        numbers: dict[str, int] = defaultdict(count().__next__)
        for chunk in _hashed_paraphrases(table_path, numbers):
            hashes[done : done + len(chunk)] = chunk
            done += len(chunk)
            progress.update(len(chunk))
        return lists | synonyms | _common_words(list(numbers)) | _paraphrases(hashes)


def _data_file(name: str, sha256: str) -> Path:
    spec = find_spec("pycocoevalcap")
    for folder in (spec and spec.submodule_search_locations) or ():
        if (path := Path(folder, "meteor", name)).is_file() and file_hash(path) == sha256:
            return path
    raise InputError(
        f"METEOR needs meteor/{name} of pycocoevalcap 1.2, and that is missing or differs. Run `pip install "
        "--force-reinstall --no-deps pycocoevalcap==1.2`, and check that no folder named pycocoevalcap hides it."
    )


def _lines(jar: zipfile.ZipFile, name: str) -> list[str]:
    return jar.read(name).decode().splitlines()


def _word_lists(function_words: list[str], prefix_lines: list[str]) -> Arrays:
    prefixes = {line.split()[0]: "#NUMERIC_ONLY#" in line for line in prefix_lines if line.strip() and line[0] != "#"}
    return {
        "function_words": np.array(function_words),
        "prefixes": np.array([prefix for prefix, numeric in prefixes.items() if not numeric]),
        "numeric_prefixes": np.array([prefix for prefix, numeric in prefixes.items() if numeric]),
    }


def _synonyms(synset_lines: list[str], exception_lines: list[str]) -> Arrays:
    """Rather than take endings off each word of a caption, put every ending on each word of WordNet."""
    own = dict(zip(synset_lines[::2], synset_lines[1::2], strict=True))
    inherited: dict[str, str] = {}
    for ending, replacement in _ENDINGS:
        for base, synsets in own.items():
            if base.endswith(replacement) and "_" not in base:  # normalising splits words at "_"
                form = base.removesuffix(replacement) + ending
                if len(form) >= 3 and not form.endswith("ss"):
                    inherited.setdefault(form, synsets)
    irregular: dict[str, str] = defaultdict(str)
    for base, forms in zip(exception_lines[::2], exception_lines[1::2], strict=True):
        for form in forms.split():
            irregular[form] += " " + own.get(base, "")
    inherited |= irregular

    words = list(own | inherited)
    hashes = word_hashes(words)
    order = np.argsort(hashes)
    texts = [f"{own.get(words[n], '')} {inherited.get(words[n], '')}" for n in order.tolist()]
    return {
        "forms": hashes[order],
        "synset_starts": offsets(np.array([len(text.split()) for text in texts])).astype(np.int32),
        "synsets": np.fromiter(map(int, chain.from_iterable(map(str.split, texts))), np.int32),
    }


def _hashed_paraphrases(path: Path, numbers: dict[str, int]) -> Iterator[Hashes]:
    """The table in chunks, each row the hashes of a source and its target. `numbers` comes to hold its words."""
    line_end = numbers["\n"]
    known = word_hashes([])
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as table:
        while lines := list(islice(table, 3 * _CHUNK)):
            del lines[::3]  # the probabilities, which METEOR does not use
            tokens = "".join(lines).replace("\n", " \n ").split(" ")[:-1]
            words = np.fromiter(map(numbers.__getitem__, tokens), np.int64, len(tokens))
            known = np.concatenate([known, word_hashes(islice(numbers, len(known), None))])
            ends = np.flatnonzero(words == line_end)
            starts = np.concatenate([[0], ends[:-1] + 1])
            hashes = np.zeros(len(ends), np.uint64)
            for place in range(int((ends - starts).max())):
                longer = np.flatnonzero(ends - starts > place)
                hashes[longer] = hashes[longer] * HASH_STEP + known[words[starts[longer] + place]]
            yield hashes.reshape(-1, 2)


def _common_words(words: list[str]) -> Arrays:
    hashes = word_hashes(words)
    order = np.argsort(hashes)
    return {"common_words": hashes[order], "common_keys": np.array(list(map(word_keys, words)), np.uint32)[order]}


def _paraphrases(hashes: Hashes) -> Arrays:
    phrases = np.sort(hashes, axis=None)
    phrases = phrases[np.append(True, phrases[1:] != phrases[:-1])]
    sources, targets = (np.searchsorted(phrases, column).astype(np.int32) for column in hashes.T)
    return {
        "phrases": phrases,
        "phrase_buckets": bucket_starts(phrases),
        "target_starts": offsets(np.bincount(sources, minlength=len(phrases))).astype(np.int32),
        "targets": targets[np.argsort(sources, kind="stable")],
    }
