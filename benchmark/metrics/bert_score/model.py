"""The model that defines BERTScore, and what it gives for a text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...pretrained import PinnedModel

ROBERTA = PinnedModel(
    repository="FacebookAI/roberta-large",
    revision="722cf37b1afa9454edce342e7895e588b6ff1d59",
    megabytes=1420,
    variable="CTXCAP_BERT_SCORE_MODEL",
    sha256={
        "tokenizer.json": "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        "model.safetensors": "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
    },
)


@dataclass(frozen=True)
class Encoded:
    vectors: NDArray[np.float32]  # tokens x width, each of length 1
    is_text: NDArray[np.bool_]  # the start and end tokens can be matched with, but need no match themselves
