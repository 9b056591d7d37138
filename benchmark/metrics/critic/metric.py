"""From a film's clusters of mentions to each row's characters, and the score."""

import os
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...files import file_hash, value_hash
from ...formats.references import Reference
from ...output.progress import progress_bar
from ..base import Array, Corpus, Metric
from ..films import films, order_hash

MODEL = "biu-nlp/f-coref"
MODEL_VARIABLE = "CTXCAP_COREF_MODEL"

_MODEL_FILES = ("config.json", "*token*.json", "vocab.json", "merges.txt", "*.safetensors", "pytorch_model.bin")

Span = tuple[int, int]  # in characters, the end exclusive
FindClusters = Callable[[str], Sequence[Sequence[Span]]]


def characters(cast: Sequence[str], captions: Sequence[str], find_clusters: FindClusters) -> list[set[str]]:
    """Those of the cast that each of one film's captions refers to."""
    introduction = f"{', '.join(cast[:-1])} and {cast[-1]}." if len(cast) > 1 else f"{cast[0]}."
    text = " ".join([introduction, *captions])
    *starts, _ = accumulate(len(part) + 1 for part in (introduction, *captions))
    found: list[set[str]] = [set() for _ in captions]
    for cluster in find_clusters(text):
        names = {text[start:end] for start, end in cluster}.intersection(cast)
        if len(names) != 1:
            continue
        for start, end in cluster:
            row = bisect_right(starts, start) - 1
            if row >= 0 and end <= starts[row] + len(captions[row]):
                found[row] |= names
    return found


def _statistics(corpus: Corpus) -> Array:
    """The intersection over union of the two sets of characters, and whether the reference has any."""
    wanted = corpus.once_for_all_systems(_in_references)
    found = _in_films(corpus.references, corpus.captions)
    return np.array([(len(a & b) / len(a | b), 1) if b else (0, 0) for a, b in zip(found, wanted, strict=True)], float)


def _in_references(corpus: Corpus) -> list[set[str]]:
    return _in_films(corpus.references, [item.captions[0] for item in corpus.references])


def _in_films(items: Sequence[Reference], texts: Sequence[str]) -> list[set[str]]:
    from .coreference import Coreference

    coreference = Coreference(*_model())
    found: dict[int, set[str]] = {}
    for film in progress_bar(films(items), "CRITIC", delay=2):
        if cast := _cast(items, film):
            try:
                found.update(zip(film, characters(cast, [texts[place] for place in film], coreference), strict=True))
            except InputError as error:
                raise InputError(f"critic cannot score the film of {items[film[0]].id}. {error}") from error
    return [found.get(place, set()) for place in range(len(items))]


def _cast(items: Sequence[Reference], film: Sequence[int]) -> tuple[str, ...]:
    """A file may give it in only one of the film's rows."""
    return next(filter(None, (items[place].main_cast or items[place].cast for place in film)), ())


def _settings(items: Sequence[Reference]) -> dict[str, str]:
    casts = sorted((items[film[0]].id, _cast(items, film)) for film in films(items))
    if not any(cast for _, cast in casts):
        raise InputError(
            "It needs each film's cast. Score against cmd-ad, mad-eval or tv-ad, or give the references a list "
            'of characters as "cast", and their film as "group".'
        )
    return {"order": order_hash(items), "characters": value_hash(casts), "coref": _model()[1]}


def _model() -> tuple[Path, str]:
    """Its folder, and a hash of its files."""
    return _located(os.environ.get(MODEL_VARIABLE, ""))


@cache
def _located(own_folder: str) -> tuple[Path, str]:
    from huggingface_hub import snapshot_download

    advice = f"Put the files of {MODEL} in a folder, and set {MODEL_VARIABLE} to it."
    try:
        folder = Path(own_folder or snapshot_download(MODEL, allow_patterns=list(_MODEL_FILES)))
    except Exception as error:  # the Hub's client raises its HTTP library's errors too
        raise InputError(f"Its model could not be downloaded ({type(error).__name__}). {advice}") from error
    if not (folder / "config.json").is_file():
        raise InputError(f"There is no {folder / 'config.json'}. {advice}")
    return folder, value_hash({path.name: file_hash(path) for name in _MODEL_FILES for path in folder.glob(name)})


CRITIC = Metric(
    "critic",
    "CRITIC",
    "1",
    _statistics,
    about="Whether the caption refers to the reference's characters, by name or by pronoun, and to no others.",
    packages=("fastcoref", "spacy", "torch", "transformers", "huggingface_hub"),
    settings=_settings,
    english_only=True,
    reads_other_captions=True,
)
