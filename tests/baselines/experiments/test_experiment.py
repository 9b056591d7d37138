"""`ctxcap experiment` and `ctxcap describe`."""

import json
import shutil
import statistics
from pathlib import Path

import pytest
from ctxcap.benchmark.dataset.folder import open_split
from locations import DATA

from ctxcap import InputError, NoCaption, Predictor, describe_dataset, predict, run_experiment, score, train

FILMS = DATA / "format-1"
NEWS = DATA / "news-format-1"
TINY = {"embedding": 8, "hidden": 8, "epochs": 1, "stop_on": "loss", "caption_words": 5, "learning_rate": 0.05}


def times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.suffix in (".jsonl", ".safetensors")}


@pytest.mark.slow
def test_models_are_run_with_their_controls_over_seeds_and_only_what_is_missing_is_made_again(clips, tmp_path):
    def run(seeds):
        models = ["vd hidden=6", "retrieval neighbours=2"]
        return run_experiment(models, clips, tmp_path, seeds=seeds, preset="small", settings=TINY, metrics="rouge_l")

    run(seeds=1)
    before = times(tmp_path)
    experiment = run(seeds=2)
    assert before.items() < times(tmp_path).items()
    assert [(result.system, result.is_control, len(result.files)) for result in experiment.results] == [
        ("vd hidden=6", False, 2),
        ("vd hidden=6, shuffled video", True, 2),
        ("retrieval neighbours=2", False, 1),
        ("retrieval neighbours=2, shuffled video", True, 1),
        ("constant", True, 1),
    ]
    trained = experiment.results[0]
    configs = [json.loads(Path(file).with_name("config.json").read_text())["run"]["settings"] for file in trained.files]
    assert [(settings["seed"], settings["hidden"]) for settings in configs] == [(0, 6), (1, 6)]
    scores = [score(file, dataset=clips, metrics="rouge_l")["rouge_l"] for file in trained.files]
    assert f"| vd hidden=6 | 2 | {statistics.mean(scores):.1f} ± {statistics.stdev(scores):.1f} |" in str(experiment)
    assert (tmp_path / "results.md").read_text("utf-8").strip() == str(experiment)


def test_a_file_is_scored_as_it_is_and_the_papers_table_follows(command, tmp_path):
    predict("nearest", FILMS, out=tmp_path / "my [1] x=y.jsonl")
    options = ["--dataset", FILMS, "--out", tmp_path / "é", "--metrics", "rouge_l"]
    printed = command("experiment", "nearest", tmp_path / "my [1] x=y.jsonl", *options)
    figure = score(predict("nearest", FILMS), dataset=FILMS, metrics="rouge_l")["rouge_l"]
    assert f"| nearest | 1 | {figure:.1f} |" in printed
    assert f"x=y.jsonl | 1 | {figure:.1f} |" in printed
    assert "nearest, shuffled contexts (control)" in printed
    assert "| S2VT-Pointer | 37.4 |" in printed
    results = json.loads(command("experiment", "nearest", *options, "--no-controls", "--json"))["results"]
    assert [result["scores"] for result in results] == [{"rouge_l": [figure]}]


def test_a_wrapped_file_is_refused_before_any_work_or_cleaned(command, tmp_path):
    captions = predict("nearest", FILMS)
    (file := tmp_path / "p.json").write_text(json.dumps({key: f"**{text}**" for key, text in captions.items()}))
    with pytest.raises(InputError, match="--clean"):
        run_experiment(["lead", str(file)], FILMS, tmp_path / "out", metrics="rouge_l")
    assert not (tmp_path / "out").exists()
    options = ["--dataset", FILMS, "--out", tmp_path / "out", "--metrics", "rouge_l", "--no-controls", "--json"]
    printed = json.loads(command("experiment", file, *options, "--clean"))
    assert printed["results"][0]["scores"]["rouge_l"] == [score(captions, dataset=FILMS, metrics="rouge_l")["rouge_l"]]
    assert "wrapping:clean" in printed["signature"]


@pytest.mark.parametrize(
    ("model", "message"), [("s2tv", "s2tv"), ("vd hiden=3", "hiden"), ("vd seed=3", "--seeds"), ("lead k=1", "lead")]
)
def test_a_wrong_system_is_refused_before_any_work(tmp_path, model, message):
    with pytest.raises(InputError, match=message):
        run_experiment(["lead", model], NEWS, tmp_path / "out", metrics="rouge_l")
    assert not (tmp_path / "out").exists()


def test_a_model_that_the_dataset_does_not_fit_is_refused_before_any_work(tmp_path):
    with pytest.raises(InputError, match="--features"):
        run_experiment(["lead", "s2vt"], FILMS, tmp_path / "out", metrics="rouge_l")
    assert not (tmp_path / "out").exists()


def test_a_run_folder_that_was_replaced_predicts_again(tmp_path):
    captions = []
    for name in ("article-only", "s2vt-pointer"):
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        run = shutil.copytree(DATA / "runs-format-1" / name, tmp_path / "run")
        (result,) = run_experiment(str(run), NEWS, tmp_path / "out", metrics="rouge_l", controls=False).results
        captions.append(Path(result.files[0]).read_text())
    assert captions[0] != captions[1]


def test_predictions_for_another_dataset_are_never_taken_up(tmp_path):
    run_experiment("lead", FILMS, tmp_path, metrics="rouge_l", controls=False)
    with pytest.raises(InputError, match="another dataset"):
        run_experiment("lead", NEWS, tmp_path, metrics="rouge_l", controls=False)


def test_describe_gives_the_columns_of_the_papers_table(command):
    rows = [
        row for name in ("train", "validation", "test") for row in open_split(FILMS, None, name).rows("start", "end")
    ]
    films, star = describe_dataset(FILMS)
    assert (films.config, star.config, films.groups, films.clips) == ("lsmdc-context-ad", "lsmdc-star", 3, len(rows))
    assert films.mean_duration == pytest.approx(statistics.mean(row["end"] - row["start"] for row in rows))
    assert describe_dataset(NEWS)[0].mean_duration > 0
    printed = command("describe", FILMS, NEWS)
    assert f"| {films.mean_duration:.1f} s | {films.sentences} | {films.vocabulary} |" in printed
    assert "| news-video | news |" in printed


def test_it_refuses_to_go_on_without_the_ranking_metric(tmp_path):
    with pytest.raises(InputError, match=r"ranked by fact_score.*--metrics"):
        run_experiment("lead", NEWS, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_predictor_that_has_changed_predicts_again(tmp_path, monkeypatch):
    (tmp_path / "changing.py").write_text(
        "import ctxcap, os\n"
        "class Model(ctxcap.Predictor):\n"
        "    def predict(self, rows): return [os.environ['WORD']] * len(rows)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    for word in ("first", "second"):
        monkeypatch.setenv("WORD", word)
        (result,) = run_experiment("changing:Model", NEWS, tmp_path / "out", metrics="rouge_l", controls=False).results
        assert word in Path(result.files[0]).read_text()


def test_an_edited_table_and_another_datasets_experiment_need_overwrite(tmp_path):
    run_experiment("lead", FILMS, tmp_path, metrics="rouge_l", controls=False)
    (tmp_path / "results.md").write_text("With my notes")
    with pytest.raises(InputError, match=r"results\.md has been edited"):
        run_experiment("lead", FILMS, tmp_path, metrics="rouge_l", controls=False)
    experiment = run_experiment("lead", NEWS, tmp_path, metrics="rouge_l", controls=False, overwrite=True)
    assert experiment.results[0].scores == {
        "rouge_l": [score(predict("lead", NEWS), dataset=NEWS, metrics="rouge_l")["rouge_l"]]
    }


def test_a_public_datasets_name_stands_for_its_folder(command, mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "captions to lead.jsonl" in command("predict", "lead", "cmd-ad", "--out", "lead.jsonl")
    assert "| cmd-ad | films |" in command("describe", "cmd-ad")
    table = command("experiment", "lead.jsonl", "--dataset", "cmd-ad", "--out", "out", "--metrics", "rouge_l")
    assert "| names (control) |" in table
    with pytest.raises(InputError, match="no training split"):
        train("article-only", "cmd-ad", "run")


def test_a_row_that_got_no_caption_scores_as_empty_and_is_counted(tmp_path):
    class Partial(Predictor):
        def predict(self, rows):
            return [NoCaption("no video"), *["A man."] * (len(rows) - 1)]

    predict(Partial(), NEWS, out=tmp_path / "p.jsonl")
    experiment = run_experiment(str(tmp_path / "p.jsonl"), NEWS, tmp_path / "out", metrics="rouge_l", controls=False)
    assert "no caption for 1 item," in str(experiment)
