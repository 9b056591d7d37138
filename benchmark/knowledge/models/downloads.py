"""The two pretrained encoders, pinned by commit and by hash."""

from ...pretrained import PinnedModel

BERT = PinnedModel(
    repository="dslim/bert-base-NER-uncased",
    revision="301540b48433e31000058882c971ddd7bc726547",
    megabytes=440,
    sha256={
        "model.safetensors": "cb4581a5ae49cdb280c0cc111dd4f5ecb282526a3fe20fa2572827fc223a6e93",
        "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    },
    variable="CTXCAP_ENCODER",
)
DEBERTA = PinnedModel(
    repository="cross-encoder/nli-deberta-v3-base",
    revision="6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    megabytes=750,
    sha256={
        "model.safetensors": "d8148c6d49e0a7925134294c56326c71fe0ab1dc390e37355e00c7efbb488afa",
        "tokenizer.json": "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
    },
    variable="CTXCAP_EVENT_ENCODER",
)
