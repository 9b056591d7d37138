"""What `predict` may replace, and what it may resume."""

import os
import shutil
import sys

import pytest
from ctxcap.benchmark.provenance import provenance_path, read_provenance
from locations import DATA

from ctxcap import Baseline, InputError, Predictor, predict

NEWS = DATA / "news-format-1"
FILMS = DATA / "format-1"
RUNS = DATA / "runs-format-1"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "p.jsonl"


def test_a_call_replaces_its_own_output_also_after_a_trial_or_a_rebuild(out, tmp_path):
    dataset = shutil.copytree(NEWS, tmp_path / "dataset")
    predict("lead", dataset, out=out, limit=1)
    predict("lead", dataset, out=out)
    (dataset / "manifest.json").write_text((NEWS / "manifest.json").read_text().replace("1fc8731dee264c5a", "0" * 16))
    predict("lead", dataset, out=out)
    assert read_provenance(out).dataset_hash == "0" * 16


@pytest.mark.parametrize(
    ("model", "dataset", "options"),
    [
        ("constant", NEWS, {}),
        ("template", FILMS, {}),
        ("template", NEWS, {"settings": {"phrase": "waits."}}),
        ("template", NEWS, {"split": "train"}),
        ("template", NEWS, {"shuffle_contexts": True}),
        ("template", NEWS, {"limit": 1}),
    ],
)
def test_any_other_predictions_need_overwrite(out, model, dataset, options):
    predict("template", NEWS, out=out)
    before = out.read_bytes()
    with pytest.raises(InputError, match="--overwrite"):
        predict(model, dataset, out=out, **options)
    assert out.read_bytes() == before
    predict(model, dataset, out=out, overwrite=True, **options)
    assert out.read_bytes() != before


def test_an_object_is_known_by_its_arguments_and_not_by_its_state(out):
    class Counting(Predictor):
        def __init__(self, word):
            self.word, self.calls = word, 0

        def predict(self, rows):
            self.calls += 1
            return [self.word] * len(rows)

    for same, other in ((Counting("a"), Counting("b")), map(as_predictor, (RUNS / "kavd", DATA / "run-format-2"))):
        predict(same, NEWS, out=out, overwrite=True)
        predict(same, NEWS, out=out)
        with pytest.raises(InputError, match="--overwrite"):
            predict(other, NEWS, out=out)


def as_predictor(run):
    return Baseline.from_pretrained(run).predictor()


def test_another_run_of_the_same_model_is_another_model(out):
    predict(RUNS / "kavd", NEWS, out=out)
    with pytest.raises(InputError, match="another run of kavd"):
        predict(DATA / "run-format-2", NEWS, out=out)


@pytest.mark.parametrize("name", ["p.jsonl", "p.jsonl.meta.json", "page.html"])
@pytest.mark.parametrize("was_ours", [False, True])
def test_a_users_file_or_an_edit_needs_overwrite(out, tmp_path, name, was_ours):
    options = {"out": out, "explain": tmp_path / "page.html"}
    if was_ours:
        predict(RUNS / "kavd", NEWS, **options)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        predict(RUNS / "kavd", NEWS, **options)
    assert (tmp_path / name).read_text() == "mine"
    predict(RUNS / "kavd", NEWS, overwrite=True, **options)
    assert (tmp_path / name).read_text() != "mine"


@pytest.mark.parametrize("option", ["out", "explain"])
@pytest.mark.parametrize("name", ["dataset/manifest.json", "run/vocabulary.json", "raw/captions.csv", "link"])
def test_an_input_is_never_replaced(tmp_path, option, name):
    dataset = shutil.copytree(NEWS, tmp_path / "dataset")
    run = shutil.copytree(RUNS / "kavd", tmp_path / "run")
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/captions.csv").write_text("id,caption")
    (tmp_path / "link").symlink_to(dataset / "README.md")
    with pytest.raises(InputError, match="never replaces"):
        predict(run, dataset, raw=tmp_path / "raw", overwrite=True, **{option: tmp_path / name})


def test_the_page_cannot_take_the_place_of_the_predictions(out):
    with pytest.raises(InputError, match="another file"):
        predict(RUNS / "kavd", NEWS, out=out, explain=out)


@pytest.mark.parametrize("version", [1, 2])
def test_a_released_record_opens_and_protects_its_predictions(tmp_path, version):
    out = shutil.copytree(DATA / f"predictions-format-{version}", tmp_path / "copy") / "lead.jsonl"
    record = read_provenance(out)
    assert (record.predictor, record.inputs, record.leaks) == ("lead", ["contexts"], [])
    with pytest.raises(InputError, match="holds the predictions of lead"):
        predict("template", NEWS, out=out)


def test_a_command_knows_its_own_output_of_the_first_format(tmp_path):
    out = shutil.copytree(DATA / "predictions-format-1", tmp_path / "copy") / "lead.jsonl"
    with pytest.raises(InputError, match="--overwrite"):
        predict("lead", FILMS, out=out)
    predict("lead", NEWS, out=out)
    assert '"format_version": 2' in provenance_path(out).read_text()


MODEL = """
import os, random
import ctxcap
from wording import word

ASKED = []

class Model(ctxcap.Predictor):
    batch_size = 1

    def __init__(self, weights):
        self.weights = weights

    def settings(self):
        return {"weights": self.weights}

    def predict(self, rows):
        ASKED.append(rows)
        if os.environ.get("STOP") and len(ASKED) == 4:
            raise KeyboardInterrupt
        return [f"{word()} {random.random() if os.environ.get('SAMPLE') else os.environ.get('MOOD')}"]
"""


@pytest.mark.parametrize(
    ("change", "samples", "asked"),
    [(None, False, 2), (None, True, 3), ("code", True, 4), ("weights", True, 4), ("unseen", False, 6)],
)
def test_a_resumed_run_never_mixes_two_versions_of_a_model(out, tmp_path, monkeypatch, change, samples, asked):
    """Of four rows, three were done. Seeing that the model is the same costs one batch, or two if it differs."""
    (tmp_path / "resumed.py").write_text(MODEL)
    (tmp_path / "wording.py").write_text("def word(): return 'old'")
    (tmp_path / "model.pt").write_text("weights")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("SAMPLE", "yes" if samples else "")

    def run():
        for name in ("resumed", "wording"):
            sys.modules.pop(name, None)
        return predict("resumed:Model", NEWS, out=out, settings={"weights": str(tmp_path / "model.pt")})

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setenv("STOP", "yes")
        run()
    if change == "code":
        (tmp_path / "wording.py").write_text("def word(): return 'newer'")
    elif change == "weights":
        os.utime(tmp_path / "model.pt", (0, 0))
    elif change == "unseen":
        monkeypatch.setenv("MOOD", "another")
    captions = run()
    assert len(sys.modules["resumed"].ASKED) == asked
    assert len({caption.split()[0] if samples else caption for caption in captions.values()}) == 1
