"""The three models that define the score, pinned by commit and by hash."""

from ...pretrained import PinnedModel

FOLDER_VARIABLE = "CTXCAP_FACT_MODELS"

EMBEDDING = PinnedModel(
    repository="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    megabytes=91,
    variable=FOLDER_VARIABLE,
    subfolder="sentence-transformers/all-MiniLM-L6-v2",
    sha256={
        "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
)
ENTAILMENT = PinnedModel(
    repository="cross-encoder/nli-deberta-v3-xsmall",
    revision="a150876415327c80daeff35ca6f68f5ed8cf5c24",
    megabytes=292,
    variable=FOLDER_VARIABLE,
    subfolder="cross-encoder/nli-deberta-v3-xsmall",
    sha256={
        "config.json": "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
        "tokenizer.json": "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        "model.safetensors": "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    },
)
LANGUAGE = PinnedModel(
    repository="distilbert/distilgpt2",
    revision="2290a62682d06624634c1f46a6ad5be0f47f38aa",
    megabytes=354,
    variable=FOLDER_VARIABLE,
    subfolder="distilbert/distilgpt2",
    sha256={
        "config.json": "4ec5947c1d59fee6212cdf3b0ec1a53eac02092554c5ff0a733488cbd2c64f3a",
        "tokenizer.json": "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6",
        "model.safetensors": "e1ff18884359fe8beb795a5f414feb85a6ce3d929ad019c0d958c039d2b94a1b",
    },
)


def fetch_models() -> None:
    for model in (EMBEDDING, ENTAILMENT, LANGUAGE):
        model.folder()
