"""BERTScore's F for pairs of texts, as the package bert-score gives it for English under transformers 4."""

import struct
from collections import OrderedDict
from collections.abc import Iterable, Mapping

from ...cache import Cache
from ...output.progress import progress_bar
from ..base import Corpus
from .model import ROBERTA, Encoded

PACKAGES = ("torch", "tokenizers", "safetensors", "huggingface_hub")

_CAPTIONS_AT_ONCE = 256
_TOKENS_KEPT = 250_000  # a gigabyte, which holds the references and captions of any of the field's test sets
_FLOAT = struct.Struct("<d")

Pair = tuple[str, str]  # a caption and a reference


def f_scores(corpus: Corpus, references: Mapping[str, Iterable[str]]) -> dict[Pair, float]:
    """Not rescaled. `references` are those to compare each caption with."""
    texts = corpus.once_for_whole_set(_encoded_texts)
    cache = Cache(f"bert_score 1 {ROBERTA.revision}")
    captions = list(references)
    scores: dict[Pair, float] = {}
    for start in progress_bar(range(0, len(captions), _CAPTIONS_AT_ONCE), "BERTScore", delay=2):
        part = captions[start : start + _CAPTIONS_AT_ONCE]
        pairs = {repr((caption, text)): (caption, text) for caption in part for text in references[caption]}
        stored = cache.get(pairs)
        missing = {key: pair for key, pair in pairs.items() if key not in stored}
        encoded = texts.get({text for pair in missing.values() for text in pair})
        found = {key: _FLOAT.pack(greedy_f(encoded[one], encoded[other])) for key, (one, other) in missing.items()}
        cache.put(found)
        scores |= {pairs[key]: _FLOAT.unpack(value)[0] for key, value in (stored | found).items()}
    return scores


def greedy_f(caption: Encoded, reference: Encoded) -> float:
    """Each token is matched with the most similar one of the other text."""
    if not (caption.is_text.any() and reference.is_text.any()):
        return 0
    cosines = caption.vectors @ reference.vectors.T
    precision = float(cosines.max(axis=1)[caption.is_text].mean())
    recall = float(cosines.max(axis=0)[reference.is_text].mean())
    return 2 * precision * recall / (precision + recall)


class _EncodedTexts:
    """Keeps the latest, so that both metrics and all systems share one encoding of a text."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, Encoded] = OrderedDict()
        self._tokens = 0

    def get(self, texts: set[str]) -> dict[str, Encoded]:
        if new := sorted(texts - self._kept.keys()):
            from .network import encode

            for text, encoded in zip(new, encode(new), strict=True):
                self._kept[text] = encoded
                self._tokens += len(encoded.vectors)
        found = {text: self._kept[text] for text in texts}
        for text in sorted(texts):
            self._kept.move_to_end(text)
        while self._tokens > _TOKENS_KEPT:
            self._tokens -= len(self._kept.popitem(last=False)[1].vectors)
        return found


def _encoded_texts(corpus: Corpus) -> _EncodedTexts:
    return _EncodedTexts()
