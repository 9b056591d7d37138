"""Training, on small datasets that need no download."""

import json
import shutil
import subprocess
import sys
import time

import pytest
import torch
from ctxcap.baselines.data.examples import Example
from ctxcap.baselines.models.words import WordModel
from ctxcap.baselines.training import loop
from ctxcap.baselines.training.checkpoint import Checkpoint, weights_of
from ctxcap.baselines.training.validation import Validation
from ctxcap.benchmark.dataset.folder import open_split
from locations import DATA
from safetensors.torch import load_file

from ctxcap import Baseline, InputError, build_custom, predict, score, train

NEWS = DATA / "news-format-1"
TINY = {"embedding": 8, "hidden": 8, "context_hidden": 4, "epochs": 1, "batch_size": 64, "stop_on": "loss"}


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
        ends[stage.plan.name] = weights_of(trainer._model)

    monkeypatch.setattr(loop.Trainer, "_fit_stage", recorded)
    return ends


def tiny(model, dataset, out, summaries=(), **changes):
    return train(model, dataset, out, preset="small", settings=TINY | changes, summaries=summaries)


def stored(run):
    return [(run / name).read_bytes() for name in ("model.safetensors", "history.jsonl", "config.json")]


def history(run):
    return [json.loads(line) for line in (run / "history.jsonl").read_text().splitlines()]


@pytest.mark.slow
@pytest.mark.parametrize(("model", "optimiser"), [("s2vt-pointer", "adam"), ("article-only", "adagrad")])
def test_a_run_resumes_from_within_any_stage(tmp_path, monkeypatch, summaries, model, optimiser):
    changes = {"epochs": 2, "optimiser": optimiser, "schedule": "linear", "batch_size": 8}
    whole, save, saves = tiny(model, NEWS, tmp_path / "whole", summaries, **changes), Checkpoint.save, []

    def save_and_stop(*arguments):
        save(*arguments)
        saves.append(1)
        if len(saves) % 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Checkpoint, "save", save_and_stop)
    while not (tmp_path / "broken/config.json").exists():
        try:
            tiny(model, NEWS, tmp_path / "broken", summaries, **changes)
        except KeyboardInterrupt:
            assert len(saves) < 60
    assert len(saves) >= 10
    assert stored(tmp_path / "broken") == stored(whole)


@pytest.mark.slow
def test_training_stops_early_and_keeps_the_best_epoch(tmp_path):
    changes = {"learning_rate": 0.5, "patience": 2}
    losses = [entry["validation"] for entry in history(tiny("vd", NEWS, tmp_path / "long", epochs=50, **changes))]
    best = losses.index(min(losses)) + 1
    assert len(losses) == best + 2
    assert stored(tmp_path / "long")[0] == stored(tiny("vd", NEWS, tmp_path / "short", epochs=best, **changes))[0]


@pytest.mark.slow
def test_for_news_video_and_pointer_are_trained_apart_and_merged(tmp_path, summaries, stage_ends):
    tiny("s2vt-pointer", NEWS, tmp_path / "a", summaries, frames=1)
    other = dict(stage_ends)
    tiny("s2vt-pointer", NEWS, tmp_path / "b", summaries)
    assert list(stage_ends) == ["video", "summaries", "all"]
    for name, merged in stage_ends["summaries"].items():
        of_video = name.startswith(("frame_embedding", "top", "temporal_attention"))
        assert torch.equal(merged, (stage_ends["video"] if of_video else other["summaries"])[name]), name
    assert not torch.equal(*(ends["summaries"]["top.forward_lstm.weight_ih_l0"] for ends in (stage_ends, other)))


@pytest.mark.slow
def test_for_films_the_top_lstm_is_frozen_and_then_released(films, tmp_path, stage_ends):
    run = tiny("s2vt-pointer", films, tmp_path / "run")
    assert list(stage_ends) == ["pretraining", "top-frozen", "all"]
    someone, frozen, released = stage_ends.values()
    top, pointer = "top.backward_lstm.weight_hh_l0", "pointer.switch.weight"
    assert torch.equal(someone[top], frozen[top])
    assert not torch.equal(frozen[top], released[top])
    assert not torch.equal(someone[pointer], frozen[pointer])
    assert score(predict(run, films), dataset=films).n == len(open_split(films))
    assert [entry["stage"] for entry in history(tiny("s2vt", films, tmp_path / "video"))] == ["pretraining"]


def test_word2vec_sets_the_first_embeddings(tmp_path):
    (tmp_path / "v.txt").write_text("1 8\nIn 1 2 3 4 5 6 7 8\n")
    settings = TINY | {"learning_rate": 0}
    run = train("vd-gate", NEWS, tmp_path / "run", preset="small", settings=settings, word2vec=tmp_path / "v.txt")
    row = json.loads((run / "vocabulary.json").read_text()).index("in")
    assert load_file(run / "model.safetensors")["embedding.weight"][row].tolist() == list(range(1, 9))


def test_t5_is_trained_with_frames_saved_and_loaded(films, tmp_path, stage_ends, hub):
    changes = {"context_words": 8, "caption_words": 4, "beam": 1}
    run = train("t5-context", films, tmp_path / "run", preset="small", settings=TINY | changes)
    baseline = Baseline.from_pretrained(run)
    loaded = weights_of(baseline._run.model)
    assert loaded.keys() == stage_ends["all"].keys() > {"projection.1.weight"}
    assert all(torch.equal(weight, stage_ends["all"][name]) for name, weight in loaded.items())
    assert all(baseline.predict(films).values())


def test_a_folder_is_never_taken_from_another_run_or_other_files(tmp_path):
    before = stored(tiny("vd", NEWS, tmp_path / "run"))
    with pytest.raises(InputError, match="seed is 0, not 1"):
        tiny("vd", NEWS, tmp_path / "run", seed=1)
    with pytest.raises(InputError, match="other files"):
        tiny("vd", NEWS, tmp_path)
    assert stored(tiny("vd", NEWS, tmp_path / "run")) == before


def test_overwrite_replaces_another_run_only_once_the_new_one_is_trained(tmp_path, monkeypatch):
    run = shutil.copytree(DATA / "runs-format-1/article-only", tmp_path / "run")
    (run / "notes.txt").write_text("mine")
    before = predict(run, NEWS)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(loop, "warn_of_collapse", lambda *arguments: 1 / 0)
        train("vd", NEWS, run, preset="small", settings=TINY, overwrite=True)
    assert predict(run, NEWS) == before
    train("vd", NEWS, run, preset="small", settings=TINY, overwrite=True)
    assert stored(run) == stored(tiny("vd", NEWS, tmp_path / "fresh"))
    assert (run / "notes.txt").read_text() == "mine"


def test_another_programs_model_needs_overwrite_and_an_input_is_never_replaced(tmp_path, summaries):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/config.json").write_text('{"model_type": "t5"}')
    with pytest.raises(InputError, match="--overwrite"):
        tiny("vd", NEWS, tmp_path / "theirs")
    assert [path.name for path in (tmp_path / "theirs").iterdir()] == ["config.json"]
    with pytest.raises(InputError, match="holds the input"):
        train("article-only", NEWS, tmp_path, summaries=summaries, overwrite=True)


def test_a_batch_that_the_gpu_cannot_hold_goes_through_in_parts_with_the_same_gradients(tmp_path, monkeypatch):
    changes = {"dropout": 0, "optimiser": "adagrad", "epochs": 2, "precision": "float32"}
    whole = tiny("kavd", NEWS, tmp_path / "whole", **changes)
    forward = WordModel.forward

    def with_little_memory(model, batch, *arguments):
        loss = forward(model, batch, *arguments)
        if len(batch["source"]) > 3:
            if loss.requires_grad:
                loss.backward()  # as when the memory ends after some gradients have been added
            raise torch.OutOfMemoryError
        return loss

    monkeypatch.setattr(WordModel, "forward", with_little_memory)
    in_parts = tiny("kavd", NEWS, tmp_path / "parts", **changes)
    for figure in ("loss", "validation"):
        got, wanted = ([entry[figure] for entry in history(run)] for run in (in_parts, whole))
        assert got == pytest.approx(wanted, rel=1e-5)
    torch.testing.assert_close(*(load_file(run / "model.safetensors") for run in (whole, in_parts)))


def test_kavd_without_word_vectors_gets_hints_that_tell_names_apart(tmp_path):
    run = train("kavd-no-video", NEWS, tmp_path / "run", settings=TINY)
    assert "hints.weight" in load_file(run / "model.safetensors")


def test_a_model_that_could_write_no_word_is_refused(tmp_path):
    with pytest.raises(InputError, match="Lower min_count"):
        tiny("vd", NEWS, tmp_path / "run", min_count=999)


def test_a_stage_ends_with_the_epoch_in_which_it_has_seen_enough(films, tmp_path):
    run = tiny("article-only", films, tmp_path / "run", epochs=5, max_samples=13)  # there are 12 in an epoch
    assert [entry["epoch"] for entry in history(run)] == [1, 2]


@pytest.mark.slow
@pytest.mark.parametrize("model", ["s2vt", "vd"])
def test_a_model_sees_features_that_share_a_large_mean(clips, tmp_path, caplog, model):
    settings = {"hidden": 32, "embedding": 16, "caption_words": 6, "epochs": 12, "learning_rate": 0.01}
    run = train(model, clips, tmp_path / "run", preset="small", settings=settings | {"stop_on": "cider"})
    assert "nearly the same caption" not in caplog.text
    seeing, shuffled = (
        score(predict(run, clips, shuffle_videos=shuffle), dataset=clips)["cider"] for shuffle in (False, True)
    )
    assert seeing > max(300, 3 * shuffled)


def test_a_run_that_writes_one_caption_gets_a_warning(clips, tmp_path, caplog):
    tiny("s2vt", clips, tmp_path / "run", standardise=False, caption_words=6)
    assert "nearly the same caption" in caplog.text
    assert not load_file(tmp_path / "run/model.safetensors")["standardiser.mean"].any()


def test_the_features_statistics_are_those_of_the_training_rows(clips, tmp_path):
    weights = load_file(tiny("vd", clips, tmp_path / "run", caption_words=6) / "model.safetensors")
    rows = open_split(clips, "custom.invented", "train").load("features").with_format("torch")["features"]
    frames = torch.cat(list(rows)).double()
    assert torch.allclose(weights["standardiser.mean"].double(), frames.mean(0), atol=1e-5)
    assert torch.allclose(weights["standardiser.std"].double(), frames.std(0, correction=0), atol=1e-5)


def test_every_reference_is_trained_on(clips, tmp_path):
    run = tiny("vd", clips, tmp_path / "run", epochs=5, max_samples=145, caption_words=6)
    assert len(history(run)) == 2  # 72 clips give 144 samples
    assert "outside" in json.loads((run / "vocabulary.json").read_text())  # which only second references have


def test_epochs_with_one_caption_for_all_rows_use_no_patience(tmp_path, monkeypatch):
    alike, varied = ["a man"] * 20, list("abcdefghijklmnopqrst")
    results = iter([(5, alike)] * 4 + [(4, varied), (9, varied), (8, varied), (8, varied), (99, varied)])
    monkeypatch.setattr(Validation, "measure", lambda validation: next(results))
    run = tiny("vd", NEWS, tmp_path / "run", epochs=20, patience=2, stop_on="cider")
    assert [entry["validation"] for entry in history(run)] == [5, 5, 5, 5, 4, 9, 8, 8]


def test_a_sample_of_the_rows_can_be_trained_on(tmp_path):
    run = tiny("vd", NEWS, tmp_path / "run", training_rows=4)
    assert len(json.loads((run / "trained-ids.json").read_text())) == 4


@pytest.mark.slow
def test_article_only_gets_coverage_last(tmp_path, summaries, stage_ends):
    tiny("article-only", NEWS, tmp_path / "run", summaries, stages="summaries,no-coverage,all")
    has_coverage = {name: bool(weights["pointer.attention.coverage"].any()) for name, weights in stage_ends.items()}
    assert has_coverage == {"summaries": False, "no-coverage": False, "all": True}
    heavy = tiny("article-only", NEWS, tmp_path / "heavy", summaries, stages="summaries,no-coverage,all", coverage=9)
    assert history(heavy)[:2] == history(tmp_path / "run")[:2]


@pytest.mark.parametrize("hints", [False, True])
def test_an_entity_is_the_mean_of_its_word2vec_vectors_even_outside_the_vocabulary(tmp_path, hints):
    vectors = {"in": [0.1, -0.1] * 4, "Zorvan": [0.1] * 8, "Quill": [-0.3] * 8}
    lines = [f"{word} {' '.join(map(str, vector))}" for word, vector in vectors.items()]
    (tmp_path / "v.txt").write_text("\n".join(["3 8", *lines]))
    settings = TINY | {"entity_hints": hints}
    run = train("kavd-no-video", NEWS, tmp_path / "run", settings=settings, word2vec=tmp_path / "v.txt")
    model = Baseline.from_pretrained(run)._run.model
    assert "zorvan" not in model.vocabulary
    entities = [{"context": 0, "text": "Zorvan Quill", "type": "PER"}]
    memory, _ = model.encode(model.collate(model.samples(Example("a", entities=entities, gate=[0] * 4))))
    added = (memory["entities"][0, 0] + 0.1).norm()
    word_norm = torch.tensor(vectors["in"]).norm()
    assert 0.1 * word_norm < added < 1.5 * word_norm if hints else added < 1e-6


@pytest.mark.parametrize(
    ("model", "message"),
    [("kavd", "--features vgg16-conv"), ("s2vt", "--features vgg16-fc2"), ("kavd-no-video", "--knowledge")],
)
def test_a_model_says_which_build_option_it_needs(tmp_path, model, message):
    with pytest.raises(InputError, match=message):
        train(model, DATA / "format-1", tmp_path / "run")


def test_a_model_that_reads_contexts_refuses_a_dataset_without_them(clips, tmp_path):
    with pytest.raises(InputError, match=r"reads contexts.*features alone"):
        train("s2vt-pointer", clips, tmp_path / "run")
    with pytest.raises(InputError, match="--config lsmdc-context-ad"):
        train("t5-context", DATA / "format-1", tmp_path / "run", config="lsmdc-star")


def test_a_set_without_a_training_split_says_so_and_takes_another_datasets_run(tmp_path):
    rows = [{"id": name, "split": "test", "caption": "Odile waits.", "contexts": [f"{name} waits."]} for name in "AB"]
    (tmp_path / "captions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    dataset = build_custom(tmp_path, tmp_path / "dataset")
    with pytest.raises(InputError, match="has no training split"):
        train("article-only", dataset, tmp_path / "run")
    assert list(predict(DATA / "runs-format-1/article-only", dataset)) == ["A", "B"]
    with pytest.raises(InputError, match="--features resnet18"):
        predict(DATA / "runs-format-1/kavd", dataset)


@pytest.mark.slow
def test_a_killed_run_ends_with_the_weights_of_an_uninterrupted_one(cli, tmp_path):
    settings = [f"--set={name}={value}" for name, value in (TINY | {"epochs": 40, "patience": 40}).items()]
    arguments = ["train", "kavd", NEWS, "--out", tmp_path / "killed", "--preset", "small", *settings]
    with subprocess.Popen([sys.executable, "-m", "ctxcap", *arguments], stderr=subprocess.DEVNULL) as process:
        while not (tmp_path / "killed/checkpoint.safetensors").exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    with pytest.raises(InputError, match="unfinished"):
        predict(tmp_path / "killed", NEWS)
    damaged = shutil.copytree(tmp_path / "killed", tmp_path / "damaged") / "checkpoint.safetensors"
    damaged.write_bytes(damaged.read_bytes()[:-4] + b"oops")
    with pytest.raises(InputError, match="damaged"):
        tiny("kavd", NEWS, damaged.parent, epochs=40, patience=40)
    assert "Resuming" in cli(*arguments).stderr
    assert stored(tmp_path / "killed") == stored(tiny("kavd", NEWS, tmp_path / "whole", epochs=40, patience=40))


def test_a_run_that_the_first_release_left_unfinished_resumes_to_the_weights_that_it_would_have_had(tmp_path):
    released = DATA / "unfinished-run-format-1"
    (tmp_path / "run").mkdir()
    shutil.copy(released / "checkpoint.safetensors", tmp_path / "run")
    run = tiny("kavd", NEWS, tmp_path / "run", epochs=3, embedding=4, hidden=2, dropout=0)
    wanted = [json.loads(line) for line in (released / "finished-history.jsonl").read_text().splitlines()]
    assert [entry["validation"] for entry in history(run)] == pytest.approx([entry["validation"] for entry in wanted])
