import json
import re

import pytest
import torch
from ctxcap.benchmark.files import file_hash
from ctxcap.benchmark.knowledge.extraction import BUILT_IN_VERSIONS, BuiltIn
from ctxcap.benchmark.knowledge.models import bert, events_2, passes, reader
from ctxcap.benchmark.knowledge.models.downloads import BERT, DEBERTA
from ctxcap.benchmark.knowledge.models.pieces import bert_vocabulary, deberta_vocabulary, padded
from ctxcap.benchmark.networks import batches

import ctxcap

pytestmark = pytest.mark.usefixtures("hub")

CPU = torch.device("cpu")
WORDS = ["mugabe", "left", "bulawayo", "."]
METRICS = ["entity_f1", "event_f1"]
TEXTS = [
    "Rebels attacked government troops in Aleppo on Monday, killing 30 soldiers.",
    "U.S. President Barack Obama didn't meet Angela Merkel at the G20 summit in São Paulo.",
    "Police arrested two of al-Qaeda's leaders (both unnamed) in Karachi. “It's over,” a judge said.",
    "",
]


def scores(caption, reference):
    return list(ctxcap.score([caption], [reference], metrics=METRICS).scores.values())


def test_the_versions_name_these_weights():
    assert BUILT_IN_VERSIONS == ("deberta-ace-2", "bert-ace-1")
    assert file_hash(reader.BERT_EVENTS)[:16] == "896fa8cb05f9e8d9"
    assert file_hash(reader.DEBERTA_EVENTS)[:16] == "2a897a494cd6185e"


@torch.no_grad()
def test_bert_equals_that_of_transformers():
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    ours = bert.NameTagger(CPU)
    ids, mask = padded([bert_vocabulary().pieces(WORDS)], CPU)
    tokenizer = AutoTokenizer.from_pretrained(BERT.repository, revision=BERT.revision)
    assert ids[0].tolist() == tokenizer(" ".join(WORDS)).input_ids
    theirs = AutoModelForTokenClassification.from_pretrained(BERT.repository, revision=BERT.revision)(ids).logits
    states = ours.run(ours.embed(ids, torch.float32), mask, torch.float32, range(bert.LAYERS))
    assert torch.allclose(ours.tag(states), theirs, atol=1e-4)


@torch.no_grad()
def test_deberta_without_adapters_equals_that_of_transformers():
    from tokenizers import Tokenizer
    from transformers import AutoModel

    vocabulary = deberta_vocabulary()
    ids, mask = padded([vocabulary.pieces(WORDS), vocabulary.pieces(WORDS[:2])], CPU)
    assert ids[0].tolist() == Tokenizer.from_file(str(DEBERTA.file("tokenizer.json"))).encode(" ".join(WORDS)).ids
    model = AutoModel.from_pretrained(DEBERTA.repository, revision=DEBERTA.revision)
    theirs = model(ids, mask.long(), output_hidden_states=True).hidden_states[events_2.BRANCH_LAYERS.stop]
    network = reader.untrained_events(CPU).eval()
    ours = network.trigger_states(network.shared_states(ids, mask, torch.float32), mask, torch.float32)
    assert torch.allclose(ours[mask], theirs[mask], atol=1e-4)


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


@pytest.mark.parametrize("version", BUILT_IN_VERSIONS)
def test_results_depend_on_neither_batches_nor_float64(monkeypatch, version):
    together = BuiltIn(version).extract(TEXTS)
    monkeypatch.setitem(passes.MIN_MARGIN, torch.float32, 1e9)
    assert BuiltIn(version).extract(TEXTS) == together
    monkeypatch.undo()
    monkeypatch.setattr(batches, "BATCH_TOKENS", 1)
    assert BuiltIn(version).extract(TEXTS[::-1])[::-1] == together


@pytest.mark.parametrize("version", BUILT_IN_VERSIONS)
def test_precision_auto_finds_the_same(version):
    assert BuiltIn(version, "auto").extract(TEXTS) == BuiltIn(version).extract(TEXTS)


def test_both_versions_find_the_same_names_and_version_1_is_signed_with_its_own():
    found = [ctxcap.extract(TEXTS, extractor=version) for version in BUILT_IN_VERSIONS]
    assert [text["entities"] for text in found[0]] == [text["entities"] for text in found[1]]
    assert "extractor:deberta-ace-2|" in ctxcap.score(TEXTS[:1], TEXTS[1:2], metrics="event_f1").signature
    assert "extractor:bert-ace-1|" in ctxcap.score(TEXTS[:1], TEXTS[1:2], metrics="event_f1@1").signature


def test_a_long_text_is_read_to_its_end():
    (found,) = ctxcap.extract("and so on " * 300 + "said officials in Nairobi")
    assert found["entities"][-1]["text"] == "Nairobi"


@pytest.mark.parametrize("variable", ["CTXCAP_ENCODER", "CTXCAP_EVENT_ENCODER"])
def test_another_encoder_is_refused(tmp_path, monkeypatch, variable):
    (tmp_path / "model.safetensors").write_text("other weights")
    monkeypatch.setenv(variable, str(tmp_path))
    with pytest.raises(ctxcap.InputError, match="SHA-256"):
        BuiltIn().fetch_model()
