"""Texts to entities and events, by the built-in extractor or a plug-in, through the cache."""

import inspect
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import get_args

from ..cache import Cache
from ..errors import InputError
from ..files import StrPath, file_hash
from ..formats.options import Columns
from ..formats.records import read_prediction_file
from ..output.progress import progress_bar
from ..plugins import import_object, is_import_name
from .models.downloads import BERT, DEBERTA
from .reading import read_by_sentence
from .schema import Extractor, Knowledge, Precision, checked

_CHUNK = 100_000  # characters: enough sentences to sort into even batches, and the most that an interruption loses
_THIS_RUN = os.urandom(16).hex()

Results = dict[str, Knowledge]  # by text
# Runs a function over chunks of texts and gives its results in any order: `map`, or a cluster's equivalent.
Mapper = Callable[[Callable[[list[str]], Results], list[list[str]]], Iterable[Results]]

DEFAULT_EXTRACTOR = "deberta-ace-2"
_ENCODERS = {"deberta-ace-2": (BERT, DEBERTA), "bert-ace-1": (BERT,)}
BUILT_IN_VERSIONS = tuple(_ENCODERS)


@dataclass
class BuiltIn:
    version: str = DEFAULT_EXTRACTOR
    precision: Precision = "float32"

    def extract(self, texts: Sequence[str]) -> list[Knowledge]:
        from ..networks.precision import full_precision
        from .models.reader import bert_ace_1, deberta_ace_2

        with full_precision():
            reader = bert_ace_1() if self.version == "bert-ace-1" else deberta_ace_2()
            return read_by_sentence(texts, partial(reader.read, precision=self.precision))

    def fetch_model(self) -> None:
        """Put the encoders' files on the disk, or raise InputError."""
        for encoder in _ENCODERS[self.version]:
            encoder.folder()


def at_precision(extractor: Extractor, precision: Precision) -> Extractor:
    """A plug-in has one way of working, and stays as it is."""
    if precision not in get_args(Precision):
        raise InputError(f"There is no precision {precision!r}. Choose auto or float32.")
    return replace(extractor, precision=precision) if isinstance(extractor, BuiltIn) else extractor


def built_in_extractor(version: str) -> Extractor | None:
    """The built-in extractor that a board or a manifest names, or None for a plug-in's version. It imports nothing."""
    return BuiltIn(version) if version in BUILT_IN_VERSIONS else None


def find_extractor(extractor: Extractor | str | None) -> Extractor:
    """The default one, a built-in one by its version, an object, or `module:name` of an object or of a class."""
    if extractor is None:
        return BuiltIn()
    found: object = extractor
    if isinstance(extractor, str):
        found = built_in_extractor(extractor) or _imported(extractor)
    if isinstance(found, type):
        found = found()
    if not isinstance(found, Extractor) or not re.fullmatch(r"[\w.+-]{1,60}", str(found.version)):
        raise InputError(
            "An extractor needs `extract(texts)` and a `version` of letters, digits and hyphens. Add them."
        )
    if found.version in (*BUILT_IN_VERSIONS, "manual") and not isinstance(found, BuiltIn):
        raise InputError(f"The extractor version {found.version!r} is taken. Give yours another.")
    return found


def extract(
    texts: Sequence[str] | str, *, extractor: Extractor | str | None = None, precision: Precision = "float32"
) -> list[Knowledge]:
    """The entities and events of each text, in `ctxcap extract`'s format. Results are cached.

    `extractor` is a built-in one's version, module:name or an object. With `precision="auto"`, a built-in one is
    quicker on hardware that has bfloat16, and a rare result may differ from the exact one.
    """
    chosen = at_precision(find_extractor(extractor), precision)
    return extract_with(chosen, [texts] if isinstance(texts, str) else list(texts))


def extract_with(extractor: Extractor, texts: Sequence[str], mapper: Mapper = map) -> list[Knowledge]:
    cache = Cache(f"extractor {extractor.version} {_variant(extractor)}")
    results: Results = {text: json.loads(result) for text, result in cache.get(set(texts)).items()}
    missing = [text for text in dict.fromkeys(texts) if text not in results]
    if missing:
        with progress_bar(missing, "Entities and events", unit="text") as progress:
            for found in mapper(partial(_extract_chunk, extractor), list(_chunks(missing))):
                cache.put({text: json.dumps(result).encode() for text, result in found.items()})
                results |= found
                progress.update(len(found))
    return [results[text] for text in texts]


def read_texts(path: StrPath, columns: Columns | None = None) -> list[tuple[str, str]]:
    """Ids and texts from a file of predictions or references. An id with several captions comes once for each."""
    texts = []
    for number, record in enumerate(read_prediction_file(Path(path), columns).records):
        for text in record.value if isinstance(record.value, list) else [record.value]:
            if not isinstance(text, str):
                raise InputError(f'{path}, {record.where}: the caption is not a text. Give a string; "" is none.')
            texts.append((str(number) if record.id is None else record.id, text))
    return texts


def _variant(extractor: Extractor) -> str:
    """What the cached results depend on besides the version."""
    if isinstance(extractor, BuiltIn):
        return extractor.precision  # scoring must never be given what a build found with rounded numbers
    # Someone who is still working on a plug-in does not change its version at each edit.
    file = getattr(inspect.getmodule(extractor.extract), "__file__", None)
    if file and Path(file).is_file():
        return file_hash(Path(file))
    return _THIS_RUN  # as in a notebook


def _imported(name: str) -> object:
    if not is_import_name(name):
        raise InputError(
            f"There is no extractor {name!r:.100}. Give {' or '.join(BUILT_IN_VERSIONS)}, or module:name of your own."
        )
    return import_object(name, "extractor")


def _extract_chunk(extractor: Extractor, texts: list[str]) -> Results:
    results = list(extractor.extract(texts))
    if len(results) != len(texts):
        raise InputError(f"The extractor {extractor.version} gave {len(results)} results for {len(texts)} texts.")
    return {
        text: checked(result, f"The extractor {extractor.version}, on {text!r:.60}")
        for text, result in zip(texts, results, strict=True)
    }


def _chunks(texts: Sequence[str]) -> Iterator[list[str]]:
    start = 0
    size = 0
    for end, text in enumerate(texts, start=1):
        size += len(text) + 1
        if size >= _CHUNK or end == len(texts):
            yield list(texts[start:end])
            start = end
            size = 0
