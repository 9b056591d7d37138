"""The three models behind one object, which batches, caches, and loads a model only when it has work for it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...cache import Cache
from ...hardware import choose_device
from ...output.progress import progress_bar
from .statements import Statement
from .vocabulary import vocabulary

Floats = NDArray[np.floating[Any]]
Kind = Literal["vectors", "entailment", "shuffle", "next words"]  # of output; the language model gives the last two

_WIDTH = 384
_ENTAILMENT_TEMPERATURE = 2.5  # the model is too sure of itself


class Entailment(NamedTuple):
    """Probabilities."""

    entailment: float
    contradiction: float


class Models:
    """`device` is one of torch's, such as "cpu" or "cuda:1". By default it is the GPU, if there is one."""

    def __init__(self, device: str | None = None, *, use_cache: bool = True) -> None:
        self._device = device
        self._caches = {kind: Cache(f"fact_score {kind}") for kind in get_args(Kind)} if use_cache else {}

    def word_vectors(self, statements: Sequence[Statement], *, keep: bool) -> list[Floats]:
        """Words x 384 for each statement. They take 768 bytes a word, so only those to `keep` are put in the cache."""
        texts = [" ".join(statement.words) for statement in statements]
        outputs = self._outputs("vectors", texts, np.float16, keep=keep)
        return [output.reshape(-1, _WIDTH) for output in outputs]

    def entailments(self, pairs: Sequence[tuple[Sequence[Statement], Statement]]) -> list[Entailment]:
        """For each premise and hypothesis."""
        texts = [f"{self._as_prose(premise)}\n{self._as_prose([hypothesis])}" for premise, hypothesis in pairs]
        logits = np.array(self._outputs("entailment", texts, np.float32), np.float64).reshape(-1, 3)
        odds = np.exp(logits / _ENTAILMENT_TEMPERATURE)
        probabilities = odds / odds.sum(axis=1, keepdims=True)
        return [Entailment(entailment, contradiction) for contradiction, entailment, _ in probabilities.tolist()]

    def shuffle_evidence(self, statements: Sequence[Statement]) -> list[float]:
        """The log odds that each statement's words were put in order by a writer, and not at random."""
        texts = [self._as_prose([statement]) for statement in statements]
        return [float(output.sum()) for output in self._outputs("shuffle", texts, np.float32)]

    def next_words(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """The log probability of each word or mark of a sentence, after those before it."""
        texts = [vocabulary().in_usual_case(" ".join(words)) for words in sentences]
        return self._outputs("next words", texts, np.float32)

    def _as_prose(self, statements: Sequence[Statement]) -> str:
        return " ".join(vocabulary().in_usual_case(statement.sentence) for statement in statements)

    def _outputs(self, kind: Kind, texts: Sequence[str], dtype: DTypeLike, *, keep: bool = True) -> list[Floats]:
        cache = self._caches.get(kind)
        known = cache.get(set(texts)) if cache else {}
        if missing := set(texts) - known.keys():
            for outputs in self._run(kind, missing):
                new = {text: output.astype(dtype).tobytes() for text, output in outputs.items()}
                if cache and keep:
                    cache.put(new)
                known |= new
        return [np.frombuffer(known[text], dtype) for text in texts]

    def _run(self, kind: Kind, texts: Collection[str]) -> Iterator[dict[str, NDArray[np.float32]]]:
        from ...networks.precision import full_precision
        from .networks import load_network

        with full_precision(), progress_bar(texts, f"fact_score, {kind}", delay=2) as progress:
            for outputs in load_network(kind, choose_device(self._device)).run(texts):
                yield outputs
                progress.update(len(outputs))
