"""What any predictor gets from `predict`."""

import json
import shutil

import numpy as np
import pytest
from ctxcap.baselines.data.rows import shuffle_columns
from ctxcap.benchmark.dataset.folder import open_split
from ctxcap.benchmark.provenance import provenance_path, read_provenance
from hypothesis import given
from hypothesis import strategies as st
from locations import DATA
from PIL import Image

from ctxcap import InputError, NoCaption, Predictor, build_custom, load_inputs, predict

NEWS = DATA / "news-format-1"
FILMS = DATA / "format-1"
RAW = DATA / "replay-format-1/news-raw"


class Recorder(Predictor):
    batch_size = 2

    def __init__(self, *inputs, fail_at=None):
        self.inputs, self.batches, self.failure = inputs, [], [fail_at]

    def predict(self, rows):
        if [len(self.batches)] == self.failure:
            raise KeyboardInterrupt
        self.batches.append(rows)
        return [f"caption of {row['id']}" for row in rows]


class Pixels(Predictor):
    inputs = ("video",)

    def predict(self, rows):
        return [str(row["video"].frames(count=2, size=8).sum()) for row in rows]


def rows_given(dataset, *inputs, **options):
    recorder = Recorder(*inputs)
    predict(recorder, dataset, split="train", **options)
    return [row for batch in recorder.batches for row in batch]


def test_a_predictor_gets_batches_of_what_it_declared_and_nothing_else():
    recorder = Recorder("contexts")
    captions = predict(recorder, NEWS, split="train", limit=3)
    wanted = open_split(NEWS, split="train").rows("id", "contexts")
    assert recorder.batches == [wanted[:2], wanted[2:3]]
    assert list(captions) == [row["id"] for row in wanted[:3]]


def test_features_come_as_stored_from_the_config_that_has_them():
    stored = load_inputs(NEWS, "news-video.resnet18.a1_in1k", "train").with_format("numpy")
    for row, wanted in zip(rows_given(NEWS, "features"), stored, strict=True):
        assert row["features"].dtype == np.float16
        assert np.array_equal(row["features"], wanted["features"])


@pytest.mark.parametrize("dataset", [NEWS, FILMS])
def test_shuffling_contexts_moves_every_input_that_comes_from_them(dataset):
    inputs = [name for name in open_split(dataset).inputs if name != "duration"]
    assert {"scene_heading", "context_events"} & set(inputs)
    own, moved = (rows_given(dataset, *inputs, shuffle_contexts=shuffle) for shuffle in (False, True))
    assert moved == shuffle_columns(own, inputs, "contexts") != own


def test_the_duration_is_an_input_that_a_released_dataset_gets_from_its_times(tmp_path):
    wanted = [pytest.approx(row["end"] - row["start"]) for row in open_split(FILMS, split="train").rows("start", "end")]
    assert [row["duration"] for row in rows_given(FILMS, "duration", out=tmp_path / "p.jsonl")] == wanted
    assert list(load_inputs(FILMS, split="train")["duration"]) == wanted
    assert not read_provenance(tmp_path / "p.jsonl").is_control


def test_shuffling_videos_moves_pixels_and_features_together_and_leaves_the_contexts():
    inputs = ("contexts", "features", "video")
    own, moved = (rows_given(NEWS, *inputs, raw=RAW, shuffle_videos=shuffle) for shuffle in (False, True))
    features_of = {row["video"].path: row["features"] for row in own}
    for before, after in zip(own, moved, strict=True):
        assert after["contexts"] == before["contexts"]
        assert after["video"].path != before["video"].path
        assert np.array_equal(after["features"], features_of[after["video"].path])


@given(st.integers(2, 30))
def test_shuffling_gives_no_row_its_own_and_keeps_the_parts_together(size):
    rows = shuffle_columns([{"id": n, "a": n, "b": n} for n in range(size)], ["a", "b"], "contexts")
    assert all(row["id"] != row["a"] == row["b"] for row in rows)
    assert sorted(row["a"] for row in rows) == [row["id"] for row in rows]


def test_an_interrupted_run_resumes_unless_its_inputs_differ(tmp_path):
    out = tmp_path / "é [1].jsonl"
    for shuffle, batches_left in ((False, 2), (True, 3)):  # one batch is repeated, to see that the model is the same
        with pytest.raises(KeyboardInterrupt):
            predict(Recorder("contexts", fail_at=2), NEWS, split="train", out=out, limit=6)
        (journal,) = tmp_path.glob(".*")
        journal.write_text(journal.read_text() + '\n{"cut sho')
        again = Recorder("contexts")
        captions = predict(again, NEWS, split="train", out=out, limit=6, shuffle_contexts=shuffle, overwrite=True)
        assert len(again.batches) == batches_left
        assert captions == predict(Recorder(), NEWS, split="train", limit=6)
        assert set(tmp_path.iterdir()) == {out, provenance_path(out)}


@pytest.mark.parametrize(
    ("model", "options", "reason"),
    [
        ("lead", {}, None),
        ("lead", {"shuffle_contexts": True}, "another row's contexts"),
        ("title", {}, "metadata column title"),
        (Recorder("caption"), {}, "target column caption"),
        ("constant", {}, "declared"),
    ],
)
def test_the_record_beside_the_predictions_says_whether_they_are_a_control(tmp_path, model, options, reason):
    predict(model, NEWS, split="train", out=tmp_path / "p.jsonl", **options)
    record = read_provenance(tmp_path / "p.jsonl")
    assert record.is_control == bool(reason)
    assert all(reason in sentence for sentence in record.control_reasons)
    (tmp_path / "p.jsonl").write_text("edited")
    assert read_provenance(tmp_path / "p.jsonl") == (record if reason else None)


def test_a_missing_or_broken_video_costs_its_own_row_and_is_reported(tmp_path, caplog):
    whole = predict(Pixels(), NEWS, split="train", raw=RAW)
    raw = shutil.copytree(RAW, tmp_path / "raw")
    missing, broken, *rest = whole
    (raw / f"videos/vid.{missing}.mp4").unlink()
    (raw / f"videos/vid.{broken}.mp4").write_text("no video")
    assert predict(Pixels(), NEWS, split="train", raw=raw, out=tmp_path / "p") == {key: whole[key] for key in rest}
    assert list(read_provenance(tmp_path / "p").skipped) == [missing, broken]
    assert missing in caplog.text
    for wrong in (None, tmp_path, tmp_path / "absent"):
        with pytest.raises(InputError, match="--raw"):
            predict(Pixels(), NEWS, raw=wrong)


@pytest.mark.parametrize("answer", ["ab", ["a"], ["a", None], {"a": 1, "b": 2}, None, [NoCaption("no")] * 2])
def test_a_wrong_answer_is_refused(answer):
    predictor = Recorder()
    predictor.predict = lambda rows: answer
    with pytest.raises(InputError, match="Recorder"):
        predict(predictor, NEWS, split="train", limit=2)


def test_a_predictor_can_read_its_own_earlier_captions_of_the_film_even_when_it_resumes(tmp_path):
    rows = [
        {"id": f"{film}{start}", "split": "test", "group": film, "video": f"{film}.png", "caption": f"{film} {start}"}
        | {"video_start": start, "video_end": start + 1}
        for start in (30, 4, 100, 20)
        for film in "ab"
    ]
    (tmp_path / "captions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for film, colour in (("a", "red"), ("b", "blue")):
        Image.new("RGB", (8, 8), colour).save(tmp_path / f"{film}.png")
    dataset = build_custom(tmp_path, tmp_path / "dataset")

    def run(fail_at=None):
        recorder = Recorder(fail_at=fail_at)
        recorder.earlier_captions = 2
        predict(recorder, dataset, out=tmp_path / "p.jsonl")
        return {row["id"]: row["earlier_captions"] for batch in recorder.batches for row in batch}

    with pytest.raises(KeyboardInterrupt):
        run(fail_at=2)
    seen = run()
    assert seen["b4"] == []
    assert seen["a30"] == ["caption of a4", "caption of a20"]
    assert seen["b100"] == ["caption of b20", "caption of b30"]


def test_a_misspelt_input_is_named():
    with pytest.raises(InputError, match=r"reads titel.*title"):
        predict(Recorder("titel"), NEWS)


def test_a_module_outside_the_package_is_made_with_its_settings(command, tmp_path, monkeypatch):
    (tmp_path / "repeater.py").write_text(
        "import ctxcap\n"
        "class Repeat(ctxcap.Predictor):\n"
        "    def __init__(self, word, times=1): self.text = word * times\n"
        "    def predict(self, rows): return [self.text for _ in rows]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    out = tmp_path / "p.jsonl"
    command("predict", "repeater:Repeat", NEWS, "--out", out, "--set", "word=la", "--set", "times=2", "--limit", 1)
    assert json.loads(out.read_text())["caption"] == "lala"
    assert read_provenance(out).settings == {"word": "la", "times": 2}
    with pytest.raises(InputError, match="settings are: word, times"):
        predict("repeater:Repeat", NEWS, settings={"wort": "x"})


def test_nearly_one_caption_for_every_row_gets_a_warning(caplog):
    predictor = Recorder()
    predictor.predict = lambda rows: ["a man"] * len(rows)
    predict("constant", FILMS, split="train")
    predict(Recorder(), FILMS, split="train")
    assert not caplog.text
    predict(predictor, FILMS, split="train")
    assert "nearly the same caption" in caplog.text
