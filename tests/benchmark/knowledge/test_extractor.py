import json
import re
from dataclasses import replace

import pytest
import torch
from ctxcap.benchmark.files import file_hash
from ctxcap.benchmark.knowledge import encoder, extraction, reader
from ctxcap.benchmark.knowledge.ontology import EVENT_TYPES
from ctxcap.benchmark.knowledge.training import fitting
from ctxcap.benchmark.knowledge.training.model_labelled import read_model_labelled

import ctxcap

pytestmark = pytest.mark.usefixtures("hub")

METRICS = ["entity_f1", "event_f1"]
TEXTS = [
    "Rebels attacked government troops in Aleppo on Monday, killing 30 soldiers.",
    "U.S. President Barack Obama didn't meet Angela Merkel at the G20 summit in São Paulo.",
    "Police arrested two of al-Qaeda's leaders (both unnamed) in Karachi. “It's over,” a judge said.",
    "",
]


def scores(caption, reference):
    return list(ctxcap.score([caption], [reference], metrics=METRICS).scores.values())


def test_the_version_names_these_weights():
    assert reader.WEIGHTS.stat().st_size < 15_000_000
    assert (extraction.BuiltIn.version, file_hash(reader.WEIGHTS)[:16]) == ("bert-ace-1", "896fa8cb05f9e8d9")


def test_the_encoder_equals_that_of_transformers():
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    ours, words = encoder.Encoder(torch.device("cpu")), ["mugabe", "left", "harare", "."]
    ids = torch.tensor([ours.pieces(words)[0]])
    assert ids[0].tolist() == AutoTokenizer.from_pretrained(encoder.MODEL)(" ".join(words)).input_ids
    with torch.no_grad():
        theirs = AutoModelForTokenClassification.from_pretrained(encoder.MODEL)(ids).logits
    states = ours.run(ours.embed(ids, torch.float32), ids >= 0, range(encoder.LAYERS))
    assert torch.allclose(ours.tag(states), theirs, atol=1e-4)


def test_extract_prints_names_subtypes_and_events(cli, tmp_path):
    (tmp_path / "in.txt").write_text("\n".join(TEXTS[:2]), encoding="utf-8")
    first, second = map(json.loads, cli("extract", tmp_path / "in.txt").stdout.splitlines())
    attack = next(event for event in first["events"] if event["type"] == "Attack")
    assert attack["trigger"] == "attacked"
    assert {"role": "Attacker", "text": "Rebels"} in attack["arguments"]
    assert {"text": "Barack Obama", "type": "PER", "subtype": "President"} in second["entities"]
    assert {"U.S.", "G20", "São Paulo"} <= {entity["text"] for entity in second["entities"]}


@pytest.mark.parametrize("pattern", [r"\S+", r"\w+|\S", r"\w+(?=n't)|n't|'s|(?:\w\.){2,}|[\w-]+|\S"])
def test_a_lower_cased_tokenised_copy_scores_100(pattern):
    copies = [" ".join(re.findall(pattern, text.lower())) for text in TEXTS[:3]]
    result = ctxcap.score(copies, TEXTS[:3], metrics=METRICS, normalise="news")
    assert result.scores == {"entity_f1": 100, "event_f1": 100}


def test_swapping_roles_lowers_event_f1_only_and_another_city_both():
    reference = "Russia attacked Ukraine with missiles in Kharkiv."
    entity, event = scores("Ukraine attacked Russia with missiles in Kharkiv.", reference)
    assert entity == 100
    assert event < 100
    assert max(scores("Russia attacked Ukraine with missiles in Odessa.", reference)) < 100


def test_the_whole_context_or_its_names_score_below_a_caption_that_is_half_right():
    reference = "Police arrested Alexei Navalny in Moscow."
    context = (
        f"{reference} Protesters marched in Kazan, Omsk and Perm. Vladimir Putin met Angela Merkel in Berlin. "
        "Police arrested students in Samara. France, Poland and NATO objected. Rebels attacked a convoy in Donetsk."
    )
    names = ", ".join(entity["text"] for entity in ctxcap.extract(context)[0]["entities"])
    half_right = scores("Police arrested Garry Kasparov in Moscow.", reference)
    for dump in (context, names):
        assert all(low < high for low, high in zip(scores(dump, reference), half_right, strict=True))


def test_results_depend_on_neither_batches_nor_precision(monkeypatch):
    together = extraction.BuiltIn().extract(TEXTS)
    alone = reader.Reader(batch_pieces=1)
    assert alone.extract(TEXTS[::-1])[::-1] == together
    monkeypatch.setattr(reader, "_CLOSE_CALL", 1e9)
    assert alone.extract(TEXTS) == together


def test_a_long_text_is_read_to_its_end():
    (found,) = ctxcap.extract("and so on " * 300 + "said officials in Nairobi")
    assert found["entities"][-1]["text"] == "Nairobi"


def test_another_encoder_is_refused(cli, tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").write_text("other weights")
    (tmp_path / "in.txt").write_text("A text that is in no cache")
    monkeypatch.setenv("CTXCAP_ENCODER", str(tmp_path))
    assert "SHA-256" in cli("extract", tmp_path / "in.txt", ok=False).stderr


def test_the_recipe_trains():
    examples = list(read_model_labelled({"PER": ["Angela Merkel"], "GPE": ["Kenya"], "ORG": ["Reuters"]}))
    assert {event.type for example in examples for event in example.events} == set(EVENT_TYPES)
    frozen = encoder.Encoder(torch.device("cpu"))
    network = fitting.fit(frozen, fitting.encode(frozen, examples[:18:3]), replace(fitting.LEARNING, epochs=4))
    assert all(
        pair[1].weight.any() for pair in (*network.trigger_adapters.values(), *network.argument_adapters.values())
    )
