"""Training and predicting on the demo's samples."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
import torch
from ctxcap.baselines.models.base import Caption, Word
from ctxcap.baselines.runs.explanation import write_explanation
from ctxcap.baselines.training import loop
from ctxcap.baselines.training.checkpoint import Checkpoint, weights_of
from datasets import load_dataset
from safetensors.torch import load_file

from ctxcap import Baseline, InputError, build_lsmdc_context, predict, score, train

TINY = {"embedding": 8, "hidden": 8, "context_hidden": 4, "epochs": 1, "batch_size": 64, "stop_on": "loss"}


@pytest.fixture
def news(whole_demo):
    return whole_demo / "news-video"


@pytest.fixture(scope="module")
def films(demo, tmp_path_factory):
    """The demo's films, with noise as their released features."""
    raw = shutil.copytree(demo / "raw", tmp_path_factory.mktemp("films") / "raw")
    noise = np.random.default_rng(0)
    for row in json.loads((demo / "lsmdc-context/manifest.json").read_text())["rows"]:
        for part, size in (("resnet152", 2048), ("i3d", 1024)):
            (raw / "features" / part / "film").mkdir(parents=True, exist_ok=True)
            np.save(raw / "features" / part / "film" / f"{row['id']}.npy", noise.random((3, size)))
    clocks = dict.fromkeys((path.stem for path in (raw / "subtitles").iterdir()), (1, 0))
    return build_lsmdc_context(raw, raw.parent / "out", clocks=clocks, features="resnet152-i3d")


@pytest.fixture
def summaries(tmp_path):
    pairs = [{"article": f"Storm {name} reached the coast.", "summary": f"{name} lands"} for name in "abcdefgh"]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    return tmp_path / "pairs.jsonl"


@pytest.fixture
def stage_ends(monkeypatch):
    """The weights after each stage of the next run."""
    ends, fit = {}, loop.Trainer._fit_stage

    def recorded(trainer, stage):
        fit(trainer, stage)
        ends[stage.name] = weights_of(trainer._model)

    monkeypatch.setattr(loop.Trainer, "_fit_stage", recorded)
    return ends


def tiny(model, dataset, out, summaries=(), **changes):
    return train(model, dataset, out, preset="small", settings=TINY | changes, summaries=summaries)


def arguments(model, dataset, out, **changes):
    settings = [f"--set={name}={value}" for name, value in (TINY | changes).items()]
    return ["-m", "ctxcap", "train", model, dataset, "--out", out, "--preset", "small", *settings]


def load(folder, config, split):
    return load_dataset(str(folder), config, split=split)


def stored(run):
    return [(run / name).read_bytes() for name in ("model.safetensors", "history.jsonl", "config.json")]


def history(run):
    return [json.loads(line) for line in (run / "history.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    ("model", "ablations"), [("kavd", ["vd", "kavd-no-video"]), ("s2vt-pointer", ["s2vt", "s2vt-article-only"])]
)
def test_in_the_demo_a_model_needs_both_video_and_text(whole_demo, news, model, ablations):
    whole, *parts = (
        score(whole_demo / f"news-predictions/{name}.jsonl", dataset=news, metrics=["meteor", "cider"]).scores
        for name in (model, *ablations)
    )
    assert all(whole[metric] > part[metric] + 10 for part in parts for metric in whole)


@pytest.mark.parametrize("model", ["kavd", "s2vt-pointer"])
def test_blanking_the_test_targets_changes_no_prediction_and_shuffling_contexts_does(whole_demo, news, tmp_path, model):
    blank = shutil.copytree(news, tmp_path / "blanked")
    for entry in json.loads((blank / "manifest.json").read_text())["configs"].values():
        hidden = [name for name, role in entry["columns"].items() if role != "input" and name != "id"]
        for path in (blank / shard["path"] for shard in entry["splits"]["test"]["shards"]):
            table = pyarrow.parquet.read_table(path)
            for field in map(table.field, hidden):
                table = table.set_column(
                    table.column_names.index(field.name), field, pyarrow.nulls(len(table), field.type)
                )
            pyarrow.parquet.write_table(table, path)
    baseline = Baseline.from_pretrained(whole_demo / "runs" / model)
    captions = baseline.predict(news)
    assert set(load(blank, "news-video", "test")["caption"]) == {None}
    assert baseline.predict(blank) == captions
    right, wrong = (
        score(each, dataset=news, metrics=["entity_f1"])["entity_f1"]
        for each in (captions, baseline.predict(news, shuffle_contexts=True))
    )
    assert right > 70 > 10 > wrong


def test_a_run_holds_no_pickle_and_no_word_of_the_test_split(whole_demo, news):
    run = whole_demo / "runs/s2vt-pointer"
    assert {path.suffix for path in run.glob("[!.]*")} == {".safetensors", ".json", ".jsonl", ".svg", ".html"}
    manifest = json.loads((news / "manifest.json").read_text())
    assert json.loads((run / "config.json").read_text())["run"]["dataset_hash"] == manifest["hash"]
    towns = {tags[0].lower() for tags in load(news, "news-video", "test")["tags"]}
    assert not towns & set(json.loads((run / "vocabulary.json").read_text()))


def test_a_killed_run_ends_with_the_weights_of_an_uninterrupted_one(cli, news, tmp_path):
    command = [sys.executable, *arguments("kavd", news, tmp_path / "killed", epochs=8)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while not (tmp_path / "killed/checkpoint.safetensors").exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    with pytest.raises(InputError, match="unfinished"):
        predict(tmp_path / "killed", news)
    assert "Resuming" in cli(*command[3:]).stderr
    assert stored(tmp_path / "killed") == stored(tiny("kavd", news, tmp_path / "whole", epochs=8))


@pytest.mark.parametrize(("model", "optimiser"), [("s2vt-pointer", "adam"), ("article-only", "adagrad")])
def test_a_run_resumes_from_within_any_stage(news, tmp_path, monkeypatch, summaries, model, optimiser):
    changes = {"epochs": 2, "optimiser": optimiser, "schedule": "linear", "batch_size": 80}
    whole, save, saves = tiny(model, news, tmp_path / "whole", summaries, **changes), Checkpoint.save, []

    def save_and_stop(*arguments):
        save(*arguments)
        saves.append(1)
        if len(saves) % 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Checkpoint, "save", save_and_stop)
    while not (tmp_path / "broken/config.json").exists():
        try:
            tiny(model, news, tmp_path / "broken", summaries, **changes)
        except KeyboardInterrupt:
            assert len(saves) < 30
    assert len(saves) >= 10
    assert stored(tmp_path / "broken") == stored(whole)


def test_training_stops_early_and_keeps_the_best_epoch(news, tmp_path):
    changes = {"learning_rate": 0.5, "patience": 2}
    losses = [entry["validation"] for entry in history(tiny("vd", news, tmp_path / "long", epochs=50, **changes))]
    best = losses.index(min(losses)) + 1
    assert len(losses) == best + 2
    assert stored(tmp_path / "long")[0] == stored(tiny("vd", news, tmp_path / "short", epochs=best, **changes))[0]


def test_for_news_video_and_pointer_are_trained_apart_and_merged(news, tmp_path, summaries, stage_ends):
    tiny("s2vt-pointer", news, tmp_path / "a", summaries, frames=1)
    other = dict(stage_ends)
    tiny("s2vt-pointer", news, tmp_path / "b", summaries)
    assert list(stage_ends) == ["video", "summaries", "all"]
    for name, merged in stage_ends["summaries"].items():
        of_video = name.startswith(("frame_embedding", "top", "time"))
        assert torch.equal(merged, (stage_ends["video"] if of_video else other["summaries"])[name]), name
    assert not torch.equal(*(ends["summaries"]["top.onward.weight_ih_l0"] for ends in (stage_ends, other)))


def test_for_films_the_top_lstm_is_frozen_and_then_released(films, tmp_path, stage_ends):
    run = tiny("s2vt-pointer", films, tmp_path / "run")
    assert list(stage_ends) == ["lsmdc-star", "top-frozen", "all"]
    someone, frozen, released = stage_ends.values()
    top, pointer = "top.back.weight_hh_l0", "pointer.switch.weight"
    assert torch.equal(someone[top], frozen[top])
    assert not torch.equal(frozen[top], released[top])
    assert not torch.equal(someone[pointer], frozen[pointer])
    assert score(predict(run, films), dataset=films).n == len(load(films, "lsmdc-context-ad", "test"))
    assert [entry["stage"] for entry in history(tiny("s2vt", films, tmp_path / "video"))] == ["lsmdc-star"]


def test_two_processes_share_each_batch(news, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2"}
    group |= {"ACCELERATE_USE_CPU": "1", "OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
    command = [sys.executable, *arguments("s2vt-pointer", news, tmp_path / "two", dropout=0, epochs=2)]
    processes = [
        subprocess.Popen(command, env=os.environ | group | {"RANK": rank, "LOCAL_RANK": rank}) for rank in "01"
    ]
    try:
        assert [process.wait(200) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    runs = tmp_path / "two", tiny("s2vt-pointer", news, tmp_path / "one", dropout=0, epochs=2)
    two, one = ([entry["validation"] for entry in history(run)] for run in runs)
    assert two == pytest.approx(one, abs=0.01)
    assert two != one  # each process takes the mean over its own words


def test_word2vec_sets_the_first_embeddings(news, tmp_path):
    (tmp_path / "v.txt").write_text("1 8\nPolice 1 2 3 4 5 6 7 8\n")
    settings = TINY | {"learning_rate": 0}
    run = train("vd-gate", news, tmp_path / "run", preset="small", settings=settings, word2vec=tmp_path / "v.txt")
    police = json.loads((run / "vocabulary.json").read_text()).index("police")
    assert load_file(run / "model.safetensors")["embedding.weight"][police].tolist() == list(range(1, 9))


def test_t5_is_trained_with_frames_saved_and_loaded(films, tmp_path, stage_ends, hub):
    changes = {"context_words": 8, "caption_words": 4, "beam": 1}
    run = train("t5-context", films, tmp_path / "run", preset="small", settings=TINY | changes)
    baseline = Baseline.from_pretrained(run)
    loaded = weights_of(baseline._model)
    assert loaded.keys() == stage_ends["all"].keys() > {"projection.1.weight"}
    assert all(torch.equal(weight, stage_ends["all"][name]) for name, weight in loaded.items())
    assert all(baseline.predict(films).values())


@pytest.mark.parametrize(
    ("model", "message"),
    [("kavd", "--features vgg16-conv"), ("s2vt", "--features vgg16-fc2"), ("kavd-no-video", "--knowledge")],
)
def test_a_model_says_which_build_option_it_needs(demo, whole_demo, tmp_path, model, message):
    with pytest.raises(InputError, match=message):
        train(model, demo / "news-video", tmp_path / "run")
    with pytest.raises(InputError, match=message.split()[0]):
        predict(whole_demo / "runs" / model, demo / "news-video")


def test_a_folder_is_never_taken_from_another_run_or_other_files(news, tmp_path):
    before = stored(tiny("vd", news, tmp_path / "run"))
    with pytest.raises(InputError, match="seed is 0, not 1"):
        tiny("vd", news, tmp_path / "run", seed=1)
    with pytest.raises(InputError, match="other files"):
        tiny("vd", news, tmp_path)
    assert stored(tiny("vd", news, tmp_path / "run")) == before


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("config.json", '{"format": "ctxcap-run", "format_version": 2}', "Upgrade"),
        ("config.json", "[]", "no readable"),
        ("model.safetensors", "half", "damaged"),
        ("vocabulary.json", '["a"]', "damaged"),
    ],
)
def test_a_damaged_or_newer_run_is_refused(whole_demo, tmp_path, name, text, message):
    run = shutil.copytree(whole_demo / "runs/vd", tmp_path / "run")
    (run / name).write_text(text)
    with pytest.raises(InputError, match=message):
        Baseline.from_pretrained(run)


def test_a_run_of_format_1_opens_and_gives_its_captions():
    data = Path(__file__).parents[1] / "data"
    captions = list(predict(data / "run-format-1", data / "format-1").values())
    assert (captions[0], captions[-1]) == ("a the lane odile jar ,", "bram the a lane odile jar")


def test_explain_writes_a_page_in_which_text_stays_text(cli, whole_demo, news, tmp_path):
    cli("predict", whole_demo / "runs/s2vt-pointer", news, "--out", tmp_path / "p.jsonl", "--explain")
    words = sum(len(json.loads(line)["caption"].split()) for line in (tmp_path / "p.jsonl").read_text().splitlines())
    assert (tmp_path / "p.html").read_text().count("<small>") == words
    write_explanation(tmp_path / "p.html", "<i>", {"<i>": Caption("", 0, [Word("<i>", 1, 0, None)], [("<i>", 1)])})
    assert "<i>" not in (tmp_path / "p.html").read_text()


def test_the_controls(demo):
    test, training = (load(demo / "news-video", "news-video", split) for split in ("test", "train"))
    assert list(predict("title", demo / "news-video").values()) == list(test["title"])
    (constant,) = set(predict("constant", demo / "news-video").values())
    assert constant in training["caption"]


def test_a_stage_ends_with_the_epoch_in_which_it_has_seen_enough(films, tmp_path):
    run = tiny("article-only", films, tmp_path / "run", epochs=5, enough_samples=13)  # there are 12 in an epoch
    assert [entry["epoch"] for entry in history(run)] == [1, 2]
