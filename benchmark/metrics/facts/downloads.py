"""The three models that define the score, pinned by commit and by hash."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...errors import InputError
from ...files import file_hash

FOLDER_VARIABLE = "CTXCAP_FACT_MODELS"


@dataclass(frozen=True, eq=False)
class PinnedModel:
    repository: str
    revision: str
    megabytes: int
    sha256: dict[str, str]  # by file name


EMBEDDING = PinnedModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    91,
    {
        "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
)
ENTAILMENT = PinnedModel(
    "cross-encoder/nli-deberta-v3-xsmall",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    292,
    {
        "config.json": "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
        "tokenizer.json": "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        "model.safetensors": "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    },
)
LANGUAGE = PinnedModel(
    "distilbert/distilgpt2",
    "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    354,
    {
        "config.json": "4ec5947c1d59fee6212cdf3b0ec1a53eac02092554c5ff0a733488cbd2c64f3a",
        "tokenizer.json": "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6",
        "model.safetensors": "e1ff18884359fe8beb795a5f414feb85a6ce3d929ad019c0d958c039d2b94a1b",
    },
)


def fetch_models() -> None:
    for model in (EMBEDDING, ENTAILMENT, LANGUAGE):
        checked_folder(model)


def checked_folder(model: PinnedModel) -> Path:
    """The folder that holds the model's files, which are downloaded if need be."""
    return _checked_folder(model, os.environ.get(FOLDER_VARIABLE))


@cache
def _checked_folder(model: PinnedModel, own_folder: str | None) -> Path:
    for name, expected in model.sha256.items():
        path = Path(own_folder, model.repository, name) if own_folder else _download(model, name)
        if not path.is_file() or file_hash(path) != expected:
            raise InputError(
                f"{path} is missing or is not the {name} of {model.repository} that fact_score is defined by: "
                f"its SHA-256 should be {expected}. Download it again, at revision {model.revision}."
            )
    return path.parent


def _download(model: PinnedModel, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        # Once it is cached, a file that is asked for by commit needs no network.
        return Path(hf_hub_download(model.repository, name, revision=model.revision))
    except Exception as error:  # the Hub's client raises its HTTP library's errors too
        raise InputError(
            f"A model of fact_score, {model.repository} ({model.megabytes} MB), could not be downloaded: {error}\n"
            f"Try again, or put its {', '.join(model.sha256)} in FOLDER/{model.repository} "
            f"and set {FOLDER_VARIABLE} to FOLDER."
        ) from error
