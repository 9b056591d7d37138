"""The models that the demo trains."""

import json

import pytest
from ctxcap.benchmark.dataset.folder import open_split
from ctxcap.benchmark.dataset.manifest import read_manifest
from ctxcap.benchmark.provenance import read_provenance

from ctxcap import Baseline, score


@pytest.fixture
def news(whole_demo):
    return whole_demo / "news-video"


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
def test_the_names_come_from_the_contexts(whole_demo, news, model):
    baseline = Baseline.from_pretrained(whole_demo / "runs" / model)
    right, wrong = (
        score(baseline.predict(news, shuffle_contexts=shuffle), dataset=news, metrics=["entity_f1"])["entity_f1"]
        for shuffle in (False, True)
    )
    assert right > 70 > 10 > wrong


def test_a_run_holds_no_pickle_and_no_word_of_the_test_split(whole_demo, news):
    run = whole_demo / "runs/s2vt-pointer"
    assert {path.suffix for path in run.glob("[!.]*")} == {".safetensors", ".json", ".jsonl", ".svg", ".html"}
    manifest = json.loads((news / "manifest.json").read_text())
    assert json.loads((run / "config.json").read_text())["run"]["dataset_hash"] == manifest["hash"]
    towns = {row["tags"][0].lower() for row in open_split(news).rows("tags")}
    assert not towns & set(json.loads((run / "vocabulary.json").read_text()))


def test_the_films_predictions_are_all_of_the_build_that_is_ranked(whole_demo):
    builds = [read_provenance(path).dataset_hash for path in (whole_demo / "predictions").glob("*.jsonl")]
    assert builds == [read_manifest(whole_demo / "lsmdc-context").hash] * 3


def test_the_demo_warns_of_nothing_and_its_board_tells_the_systems_apart(whole_demo):
    assert (whole_demo.parent / "whole-demo-warnings.txt").read_text() == ""
    standings = json.loads((whole_demo / "news-board/site/leaderboard.json").read_text())["standings"]
    assert {row["system"] for row in standings[:2]} == {"kavd", "s2vt-pointer"}
    assert standings[0]["scores"]["fact_score"] < 90 and standings[-1]["rank"] > 2
