"""A linear model that picks a clause of the context, and puts a name in place of its pronoun.

It has 14 weights, so a thousand rows are enough to fit it, and that takes seconds.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...benchmark.dataset.manifest import Row, captions_of
from ...benchmark.errors import InputError
from ...benchmark.text.words import STOP_WORDS, fold, plain_words, sentence_spans
from ..data.names import count_names
from ..prediction.predictor import Job, Predictor

Array = NDArray[np.float64]

_REACH = 6  # sentences on each side of the clip's place, from which a clause may come
_SCALES = (1, 3, 10)  # in sentences: how fast a mention's weight falls with its distance
_MAX_ROWS = 5000  # to fit on
_MIN_WORDS = 3  # of a clause
_NEWTON_STEPS = 12
_CLAUSE_END = re.compile(r"[,;:]| -+ |--|\.\.\.| (?=(?:and|as|but|while|then|when)\b)")
_SUBJECT_PRONOUN = re.compile(r"^(?:he|she)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Context:
    sentences: list[str]
    place: int  # the index of the sentence at the clip's place
    names: list[str]


class Selection(Predictor):
    """A logistic regression gives each word of the context the probability that it is in the caption.

    The caption is the clause near the clip's place whose words have the highest expected F-score.
    """

    name = "selection"
    inputs = ("contexts",)
    optional_inputs = ("context_position",)

    def prepare(self, job: Job) -> None:
        rows = job.training_rows(*job.inputs)
        rows = rows[:: math.ceil(len(rows) / _MAX_ROWS)]
        contexts = [_read_context(row) for row in rows]
        captions = [{word for text in captions_of(row) for word in plain_words(text)} for row in rows]
        self._usual_length = float(np.mean([len(set(plain_words(row["caption"]))) for row in rows]))
        self._in_captions = Counter(word for words in captions for word in words)
        features: list[list[float]] = []
        labels = []
        for context, caption in zip(contexts, captions, strict=True):
            by_word = self._features(context, own_caption=caption)
            features += by_word.values()
            labels += [word in caption for word in by_word]
        if not features:
            raise InputError(f"No training row of {job.dataset} has a context. Choose a model that reads the video.")
        self._weights = _logistic_regression(np.array(features), np.array(labels, float))

    def predict(self, rows: Sequence[Row]) -> list[str]:
        return [self._best_clause(_read_context(row)) for row in rows]

    def _best_clause(self, context: _Context) -> str:
        by_word = self._features(context)
        if not by_word:
            return ""
        probabilities = dict(zip(by_word, _sigmoid(np.array(list(by_word.values())) @ self._weights), strict=True))
        likeliest_name = max(context.names, key=lambda name: probabilities.get(fold(name), 0), default=None)

        def expected_f_score(clause: str) -> float:
            words = plain_words(clause)
            return sum(probabilities.get(word, 0) for word in dict.fromkeys(words)) / (len(words) + self._usual_length)

        return max(_clauses(context, likeliest_name), key=expected_f_score, default="")

    def _features(self, context: _Context, own_caption: Collection[str] = ()) -> dict[str, list[float]]:
        """By word. A training row's own caption is left out of the counts, as a new row's is."""
        distances = defaultdict(list)
        for number, sentence in enumerate(context.sentences):
            for word in plain_words(sentence):
                distances[word].append(abs(number - context.place))
        names = {fold(name) for name in context.names}
        features = {}
        for word, mentions in distances.items():
            nearness = [math.log1p(sum(math.exp(-distance / scale) for distance in mentions)) for scale in _SCALES]
            count = self._in_captions[word] - 1 if word in own_caption else self._in_captions[word]
            # Each kind has its own weights. A name's count in training says nothing of another film's.
            of_name = [1, *nearness] if word in names else [0] * 4
            of_stop_word = [1, *nearness, math.log1p(count)] if word in STOP_WORDS else [0] * 5
            is_other = word not in names and word not in STOP_WORDS
            of_other_word = [1, *nearness, math.log1p(count)] if is_other else [0] * 5
            features[word] = [*of_name, *of_stop_word, *of_other_word]
        return features


def _read_context(row: Row) -> _Context:
    text = row["contexts"][0] if row["contexts"] else ""
    spans = sentence_spans(text)
    place = sum(1 for _, end in spans if end <= row.get("context_position", 0))
    return _Context([text[start:end] for start, end in spans], place, list(count_names(text)))


def _clauses(context: _Context, name: str | None) -> Iterator[str]:
    """Each near sentence, whole and cut at the end of each of its clauses. Headings are left out."""
    for sentence in context.sentences[max(0, context.place - _REACH) : context.place + _REACH + 1]:
        if sentence.isupper():
            continue
        if name:
            sentence = _SUBJECT_PRONOUN.sub(name, sentence)
        yield sentence
        for end in _CLAUSE_END.finditer(sentence):
            clause = sentence[: end.start()].rstrip(" ,;:.-")
            if len(clause.split()) >= _MIN_WORDS:
                yield f"{clause}."


def _logistic_regression(features: Array, labels: Array) -> Array:
    """By Newton's method, with a unit penalty on the weights' squares."""
    weights = np.zeros(features.shape[1])
    for _ in range(_NEWTON_STEPS):
        probabilities = _sigmoid(features @ weights)
        gradient = features.T @ (probabilities - labels) + weights
        hessian = (features.T * (probabilities * (1 - probabilities))) @ features + np.eye(len(weights))
        weights -= np.linalg.solve(hessian, gradient)
    return weights


def _sigmoid(values: Array) -> Array:
    probabilities: Array = 1 / (1 + np.exp(-values))
    return probabilities
