"""The forward passes that are spelled out equal those of `transformers`."""

import numpy as np
import pytest
import torch
from ctxcap.benchmark.metrics.facts.downloads import EMBEDDING, ENTAILMENT, LANGUAGE
from ctxcap.benchmark.metrics.facts.gpt2 import Gpt2
from ctxcap.benchmark.metrics.facts.networks import load_network
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

pytestmark = pytest.mark.usefixtures("hub")

CPU = torch.device("cpu")
TEXT = "a boat pulls the damaged ferry into the harbour"


def outputs(kind, texts):
    found = {text: output for batch in load_network(kind, CPU).run(texts) for text, output in batch.items()}
    return [found[text] for text in texts]


@torch.inference_mode()
def test_word_vectors():
    inputs = AutoTokenizer.from_pretrained(EMBEDDING.folder())(TEXT, return_tensors="pt")
    states = AutoModel.from_pretrained(EMBEDDING.folder())(**inputs).last_hidden_state[0, 1:-1]
    found, _ = outputs("vectors", [TEXT, f"{TEXT} at night"])
    assert found == pytest.approx(torch.nn.functional.normalize(states).numpy(), abs=1e-5)


@torch.inference_mode()
def test_entailment():
    folder = ENTAILMENT.folder()
    premises = [TEXT, f"{TEXT} at night", " ".join([TEXT] * 17)]  # the longest has distances that share a bucket
    inputs = AutoTokenizer.from_pretrained(folder)(premises, ["A ship arrives."] * 3, padding=True, return_tensors="pt")
    expected = AutoModelForSequenceClassification.from_pretrained(folder)(**inputs).logits
    found = outputs("entailment", [f"{premise}\nA ship arrives." for premise in premises])
    assert np.array(found) == pytest.approx(expected.numpy(), abs=1e-3)


@torch.inference_mode()
def test_the_language_model():
    ids = torch.tensor([[13, 317, 8848, 16194, 262, 26450]])
    expected = AutoModel.from_pretrained(LANGUAGE.folder())(ids).last_hidden_state
    assert torch.allclose(Gpt2(LANGUAGE.file("model.safetensors"), CPU)(ids), expected, atol=1e-3)
