"""The two pretrained encoders, pinned by commit and by hash."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...errors import InputError
from ...files import file_hash


@dataclass(frozen=True, eq=False)
class Pretrained:
    repository: str
    revision: str
    megabytes: int
    sha256: dict[str, str]  # by file name
    variable: str  # of the environment: a folder that holds the files, in place of the Hub

    def file(self, name: str) -> Path:
        """Downloaded if need be, and checked."""
        return _checked_file(self, name, os.environ.get(self.variable))


BERT = Pretrained(
    repository="dslim/bert-base-NER-uncased",
    revision="301540b48433e31000058882c971ddd7bc726547",
    megabytes=440,
    sha256={
        "model.safetensors": "cb4581a5ae49cdb280c0cc111dd4f5ecb282526a3fe20fa2572827fc223a6e93",
        "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    },
    variable="CTXCAP_ENCODER",
)
DEBERTA = Pretrained(
    repository="cross-encoder/nli-deberta-v3-base",
    revision="6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    megabytes=750,
    sha256={
        "model.safetensors": "d8148c6d49e0a7925134294c56326c71fe0ab1dc390e37355e00c7efbb488afa",
        "tokenizer.json": "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
    },
    variable="CTXCAP_EVENT_ENCODER",
)


@cache
def _checked_file(model: Pretrained, name: str, folder: str | None) -> Path:
    path = Path(folder, name) if folder else _download(model, name)
    if not path.is_file() or file_hash(path) != model.sha256[name]:
        raise InputError(
            f"{path} is missing or is not the {name} of {model.repository} that the scores are defined by: its "
            f"SHA-256 should be {model.sha256[name]}. Download it again, at revision {model.revision}."
        )
    return path


def _download(model: Pretrained, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        # Once it is cached, a file that is asked for by commit needs no network.
        return Path(hf_hub_download(model.repository, name, revision=model.revision))
    except Exception as error:  # the Hub's client raises its HTTP library's errors too
        raise InputError(
            f"The extractor's encoder {model.repository} ({model.megabytes} MB) could not be downloaded: {error}\n"
            f"Try again, or put its {' and '.join(model.sha256)} in a folder and set {model.variable} to that."
        ) from error
