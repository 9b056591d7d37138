"""A small seeded checkpoint in the form of F-coref's: a configuration, a RoBERTa tokenizer and pickled weights."""

import json

import numpy as np
import torch
import transformers
from ctxcap.benchmark.metrics.critic.coreference import Network
from tokenizers.pre_tokenizers import ByteLevel

# Longer than two segments.
TEXT = "Mara Voss, Odo and Quill. Mara unties the boat, and she smiles. Odo's dog barks at her. Élan waves."
# By fastcoref 2.1.6's `FCoref.predict` on transformers 4.46.3.
CLUSTERS = [
    [(11, 14), (11, 14), (19, 25), (19, 24), (31, 37), (64, 67), (64, 69)],
    [(11, 18), (15, 24), (19, 24), (24, 25), (24, 30)],
    [(15, 18), (31, 37), (56, 63), (93, 98)],
    [(31, 37), (31, 37), (31, 41), (31, 46), (74, 79)],
    [(64, 69), (74, 82), (74, 86)],
]


def write_checkpoint(folder, without=None):
    folder.mkdir(exist_ok=True)
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    (folder / "vocab.json").write_text(json.dumps({token: number for number, token in enumerate(tokens)}))
    (folder / "merges.txt").write_text("#version: 0.2\n")
    head = {"max_span_length": 6, "top_lambda": 0.25, "ffnn_size": 8, "dropout_prob": 0.3, "max_segment_len": 48}
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.RobertaConfig(vocab_size=len(tokens), max_position_embeddings=50, coref_head=head, **sizes)
    config.save_pretrained(folder)
    random = np.random.RandomState(10)  # whose stream never changes
    weights = {
        name: torch.tensor(
            random.normal("norm.weight" in name.lower(), 0.3 * (not name.endswith("bias")), weight.shape),
            dtype=torch.float32,
        )
        for name, weight in sorted(Network(config).state_dict().items())
        if not (without and name.startswith(without))
    }
    weights["mention_start_classifier.bias"] -= 4  # or else all mentions fall into one cluster
    torch.save(weights, folder / "pytorch_model.bin")
    return folder
