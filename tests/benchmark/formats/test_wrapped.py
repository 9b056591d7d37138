"""Files that hold a model's wrapping are refused, cleaned or scored as they stand."""

import json

import pytest
from ctxcap.benchmark.files import file_hash
from ctxcap.benchmark.provenance import Provenance, write_provenance

from ctxcap import InputError, compare, score

PLAIN = {"a": "A heron lands on a weir.", "b": "Snow lies on the square.", "c": "Two cooks lift a pot."}
REFERENCES = {"a": "A heron lands on the weir.", "b": "Snow covers the square.", "c": "Two cooks carry a pot."}
WRAPPED = PLAIN | {"a": f"<think>A bird.</think>{PLAIN['a']}", "b": f"Here is the caption: **{PLAIN['b']}**"}
OPTIONS = {"references": REFERENCES, "metrics": "rouge_l"}


def test_wrapping_is_refused_with_an_example():
    with pytest.raises(InputError, match=r"2 of 3 captions.*reasoning.*<think>A bird.*--clean.*--as-is"):
        score(WRAPPED, **OPTIONS)


def test_the_choice_changes_the_score_and_is_in_the_signature():
    plain = score(PLAIN, **OPTIONS)
    cleaned = score(WRAPPED, **OPTIONS, clean=True)
    as_is = score(WRAPPED, **OPTIONS, as_is=True)
    assert as_is["rouge_l"] < cleaned["rouge_l"] == plain["rouge_l"]
    assert "|wrapping:clean-1" in cleaned.signature
    assert "|wrapping:as-is" in as_is.signature
    assert "wrapping" not in plain.signature
    with pytest.raises(InputError, match="only one"):
        score(WRAPPED, **OPTIONS, clean=True, as_is=True)


@pytest.mark.parametrize("lead_in", ["GPT: ", "Voici la légende :\n", "**Result:** "])
def test_a_lead_in_that_most_captions_share_is_wrapping(lead_in):
    labelled = {key: lead_in + caption for key, caption in PLAIN.items()}
    with pytest.raises(InputError, match="the lead-in"):
        score(labelled, **OPTIONS)
    assert score(labelled, **OPTIONS, clean=True).scores == score(PLAIN, **OPTIONS).scores


def test_a_clause_that_most_captions_begin_with_is_part_of_them():
    assert score({key: f"The sign says: {text}" for key, text in PLAIN.items()}, **OPTIONS).n == 3


def test_a_lead_in_that_references_have_too_is_part_of_the_captions():
    captions, references = ({key: f"Text: {text}" for key, text in each.items()} for each in (PLAIN, REFERENCES))
    assert score(captions, references, metrics="rouge_l")["rouge_l"] > score(PLAIN, **OPTIONS)["rouge_l"]


def test_compare_has_the_same_choice():
    with pytest.raises(InputError, match="--clean"):
        compare([PLAIN, WRAPPED], **OPTIONS)
    [result] = compare([PLAIN, WRAPPED], **OPTIONS, clean=True)
    assert result.metrics["rouge_l"].difference == 0
    assert "wrapping:clean-1" in result.signature


@pytest.mark.parametrize("failure", ["Error code: 500", "I'm sorry, I can't help with that.", "nan", "<think>So"])
def test_a_failed_answer_is_refused_or_cleaned_to_nothing(failure):
    with pytest.raises(InputError, match=failure):
        score(PLAIN | {"b": failure}, **OPTIONS)
    assert score(PLAIN | {"b": failure}, **OPTIONS, clean=True).scores == score(PLAIN | {"b": ""}, **OPTIONS).scores


@pytest.mark.parametrize("null", [None, float("nan")])
def test_a_null_is_a_failed_answer(null):
    with pytest.raises(InputError, match="--clean"):
        score(PLAIN | {"b": null}, **OPTIONS)
    assert score(PLAIN | {"b": null}, **OPTIONS, clean=True).scores == score(PLAIN | {"b": ""}, **OPTIONS).scores


def test_the_sample_to_annotate_is_cleaned_too(cli, tmp_path):
    for name, captions in (("p.json", WRAPPED), ("r.json", REFERENCES)):
        (tmp_path / name).write_text(json.dumps(captions))
    cli("manual", "export", "p.json", "--references", "r.json", "--out", "out", "--clean", cwd=tmp_path)
    rows = map(json.loads, (tmp_path / "out/p.jsonl").read_text().splitlines())
    assert {row["id"]: row["caption"] for row in rows} == PLAIN


def test_the_command_takes_the_options(cli, tmp_path):
    for name, captions in (("p.json", WRAPPED), ("r.json", REFERENCES)):
        (tmp_path / name).write_text(json.dumps(captions))
    done = cli("score", tmp_path / "p.json", "--references", tmp_path / "r.json", "--metrics", "rouge_l", "--clean")
    assert "wrapping:clean-1" in done.stdout
    assert "cleaned 2 captions" in done.stderr


def test_a_control_is_never_refused(tmp_path):
    (path := tmp_path / "p.json").write_text(json.dumps(WRAPPED))
    record = Provenance("0", file_hash(path), "noise", {}, [], "0", "custom", "test", control_reasons=["It is noise."])
    write_provenance(path, record)
    assert score(path, **OPTIONS).scores == score(WRAPPED, **OPTIONS, as_is=True).scores


def test_text_that_is_copied_from_a_context_is_no_wrapping(tmp_path):
    rows = [{"id": key, "caption": text, "contexts": [f"So. {WRAPPED[key]}"]} for key, text in REFERENCES.items()]
    (tmp_path / "r.json").write_text(json.dumps(rows))
    assert score(WRAPPED, tmp_path / "r.json", metrics="rouge_l", clean=True)["rouge_l"] < 70
    assert score(WRAPPED, tmp_path / "r.json", metrics="rouge_l").n == 3
