"""Run folders: this version's, the first release's, and damaged ones."""

import json
import shutil

import pytest
import torch
from ctxcap.baselines.models.words import WordModel
from locations import DATA

from ctxcap import Baseline, InputError, predict, train

NEWS = DATA / "news-format-1"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    settings = {"embedding": 8, "hidden": 8, "epochs": 1, "stop_on": "loss", "caption_words": 5}
    return train("vd", NEWS, tmp_path_factory.mktemp("run") / "é [1]", preset="small", settings=settings)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("config.json", '{"format": "ctxcap-run", "format_version": 4}', "Upgrade"),
        ("config.json", "[]", "no readable"),
        ("model.safetensors", "half", "damaged"),
        ("vocabulary.json", '["a"]', "damaged"),
    ],
)
@pytest.mark.parametrize("is_released", [False, True])
def test_a_damaged_or_newer_run_is_refused(run, tmp_path, name, text, message, is_released):
    copy = shutil.copytree(DATA / "run-format-1" if is_released else run, tmp_path / "run")
    (copy / name).write_text(text)
    with pytest.raises(InputError, match=message):
        Baseline.from_pretrained(copy)


def test_files_that_would_load_but_are_not_the_runs_own_are_refused(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "run")
    assert predict(copy, NEWS) == predict(run, NEWS)
    words = json.loads((copy / "vocabulary.json").read_text())
    (copy / "vocabulary.json").write_text(json.dumps(words[::-1]))
    with pytest.raises(InputError, match=r"vocabulary\.json is damaged or has been replaced"):
        predict(copy, NEWS)
    (copy / "vocabulary.json").unlink()
    with pytest.raises(InputError, match=r"vocabulary\.json is missing"):
        predict(copy, NEWS)
    shutil.copy(run / "vocabulary.json", copy)
    (copy / "model.safetensors").write_bytes((run / "model.safetensors").read_bytes()[:-4] + b"oops")
    with pytest.raises(InputError, match=r"model\.safetensors is damaged or has been replaced"):
        predict(copy, NEWS)


def test_a_run_of_format_1_opens_and_gives_its_captions():
    captions = list(predict(DATA / "run-format-1", DATA / "format-1").values())
    assert (captions[0], captions[-1]) == ("a the lane odile jar ,", "bram the a lane odile jar")


@pytest.mark.parametrize("version", [2, 3])
def test_a_run_of_a_later_format_opens_and_gives_its_captions(version):
    stored = DATA / f"run-format-{version}"
    assert predict(stored, NEWS) == json.loads((stored / "predictions.json").read_text())


def test_a_run_is_given_only_the_inputs_that_its_model_reads(run, tmp_path, caplog):
    predict(run, NEWS, out=tmp_path / "p.jsonl", shuffle_contexts=True)
    assert json.loads((tmp_path / "p.jsonl.meta.json").read_text())["inputs"] == ["features"]
    assert "reads nothing from the contexts" in caplog.text


def test_a_callers_autocast_and_default_dtype_change_no_caption():
    stored = DATA / "run-format-2"
    plain = Baseline.from_pretrained(stored).predictor()
    predict(plain, NEWS)
    torch.set_default_dtype(torch.float64)
    try:
        with torch.autocast("cpu", torch.bfloat16):
            within = Baseline.from_pretrained(stored).predictor()
            predict(within, NEWS)
    finally:
        torch.set_default_dtype(torch.float32)
    assert within._captions == plain._captions  # with every word's probabilities


def test_decoding_halves_a_batch_that_the_gpu_cannot_hold(monkeypatch):
    decode = WordModel.decode

    def with_little_memory(model, samples, batch):
        if len(batch["source"]) > 1:
            raise torch.OutOfMemoryError
        return decode(model, samples, batch)

    monkeypatch.setattr(WordModel, "decode", with_little_memory)
    stored = DATA / "run-format-2"
    assert predict(stored, NEWS) == json.loads((stored / "predictions.json").read_text())
