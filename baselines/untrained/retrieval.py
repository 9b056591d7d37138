"""The caption of the training clips that look most like this one."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ...benchmark.dataset.manifest import Row, captions_of
from ...benchmark.errors import InputError
from ...benchmark.text.words import plain_words
from ..prediction.predictor import Job, Predictor

if TYPE_CHECKING:
    from ..data.features import Features

NGram = tuple[str, ...]

# These and the number of neighbours were chosen on MSVD's training clips, each left out in turn.
_LONGEST_NGRAM = 2
_TEMPERATURE = 0.2  # a neighbour whose cosine is lower by this much weighs 1/e as much


class Retrieval(Predictor):
    """Of the nearest training clips' references, the one that agrees most with all of them."""

    name = "retrieval"
    inputs = ("features",)
    batch_size = 256

    def __init__(self, neighbours: int = 20) -> None:
        if type(neighbours) is not int or neighbours < 1:
            raise InputError(f"neighbours cannot be {neighbours!r:.50}. Give a whole number from 1.")
        self._neighbours = neighbours

    def settings(self) -> dict[str, object]:
        return {"neighbours": self._neighbours}

    def prepare(self, job: Job) -> None:
        rows = job.training_rows("features")
        self._positions = {row["id"]: position for position, row in enumerate(rows)}
        self._captions = [captions_of(row) for row in rows]
        vectors = np.stack([_pooled(row["features"]) for row in rows])
        self._mean = vectors.mean(0)  # all clips share most of it, and so would all look alike
        self._vectors = _unit_length(vectors - self._mean)
        self._clips_with = Counter(
            ngram for captions in self._captions for ngram in {each for text in captions for each in _ngrams(text)}
        )

    def predict(self, rows: Sequence[Row]) -> list[str]:
        vectors = _unit_length(np.stack([_pooled(row["features"]) for row in rows]) - self._mean)
        captions = []
        for row, cosines in zip(rows, vectors @ self._vectors.T, strict=True):
            order = np.argsort(-cosines, kind="stable")
            others = order[order != self._positions.get(row["id"], -1)]  # a training row must not find itself
            nearest = others[: self._neighbours].tolist()
            captions.append(self._consensus({each: math.exp(cosines[each] / _TEMPERATURE) for each in nearest}))
        return captions

    def _consensus(self, weights: dict[int, float]) -> str:
        """The reference with the highest weighted mean cosine to the others. `weights` are by training row."""
        vectors = {caption: self._tf_idf(caption) for position in weights for caption in self._captions[position]}
        centroid: defaultdict[NGram, float] = defaultdict(float)
        for position, weight in weights.items():
            for caption in self._captions[position]:
                for ngram, value in vectors[caption].items():
                    centroid[ngram] += weight * value / len(self._captions[position])

        def agreement(caption: str) -> float:
            return sum(value * centroid[ngram] for ngram, value in vectors[caption].items())

        return max(vectors, key=agreement, default="")

    def _tf_idf(self, caption: str) -> dict[NGram, float]:
        """Of unit length."""
        values = {
            ngram: count * math.log((1 + len(self._captions)) / self._clips_with[ngram])
            for ngram, count in Counter(_ngrams(caption)).items()
        }
        length = math.hypot(*values.values())
        return {ngram: value / length for ngram, value in values.items()}


def _ngrams(text: str) -> list[NGram]:
    words = plain_words(text)
    sizes = range(1, _LONGEST_NGRAM + 1)
    return [tuple(words[start : start + size]) for size in sizes for start in range(len(words) - size + 1)]


def _pooled(features: "Features") -> NDArray[np.float32]:
    """The mean over frames and places."""
    mean: NDArray[np.float32] = features.reshape(-1, features.shape[-1]).mean(0, dtype=np.float32)
    return mean


def _unit_length(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    scaled: NDArray[np.float32] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    return scaled
