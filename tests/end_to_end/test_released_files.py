"""What users stored with a release opens, and gives what it gave then."""

import json
import shutil

import pytest
from locations import DATA

import ctxcap

NEWS = DATA / "news-format-1"
RUNS = DATA / "runs-format-1"
REPLAY = DATA / "replay-format-1"


def rows_hash(manifest):
    return json.loads(manifest.read_text())["hash"]


@pytest.mark.parametrize("name", ["format-1", "news-format-1"])
def test_a_dataset_verifies(name):
    assert ctxcap.verify_dataset(DATA / name, against=DATA / name).ok


def test_a_dataset_gives_its_features_and_knowledge():
    inputs = ctxcap.load_inputs(NEWS, "news-video.resnet18.a1_in1k")
    assert inputs.column_names == ["id", "contexts", "context_entities", "context_events", "knowledge_gate", "features"]
    assert inputs.with_format("numpy")[0]["features"].shape == (3, 512)
    assert all(inputs["context_entities"])


@pytest.mark.parametrize(
    "model", ["kavd", "s2vt-pointer", "article-only", pytest.param("t5-context", marks=pytest.mark.slow)]
)
def test_a_run_gives_its_captions(model):
    assert ctxcap.predict(RUNS / model, NEWS) == json.loads((RUNS / "predictions.json").read_text())[model]


@pytest.mark.parametrize("source", ["news", "films"])
def test_a_manifest_replays_to_the_same_rows(source, tmp_path):
    manifest = REPLAY / f"{source}-manifest.json"
    out = ctxcap.build_from_manifest(manifest, REPLAY / f"{source}-raw", tmp_path / "out")
    assert ctxcap.verify_dataset(out, against=manifest).ok
    assert rows_hash(out / "manifest.json") == rows_hash(manifest)


def test_a_manifest_replays_with_its_features_and_its_extractor(tmp_path, hub):
    out = ctxcap.build_from_manifest(NEWS, REPLAY / "news-raw", tmp_path / "out", precision="float32")
    assert ctxcap.verify_dataset(out, against=NEWS).ok
    assert rows_hash(out / "manifest.json") == rows_hash(NEWS / "manifest.json")


def test_a_board_rebuilds_with_its_scores_and_signature(tmp_path, hub):
    board = shutil.copytree(DATA / "news-board-format-1", tmp_path / "board")
    ctxcap.build_leaderboard(board, dataset=NEWS)
    released = json.loads((DATA / "leaderboard-format-1.json").read_text())
    rebuilt = json.loads((board / "site/leaderboard.json").read_text())
    assert released.keys() <= rebuilt.keys()
    assert (rebuilt["signature"], rebuilt["ranked_by"]) == (released["signature"], released["ranked_by"])
    standings = {standing["system"]: standing for standing in rebuilt["standings"]}
    for before in released["standings"]:
        after = standings[before["system"]]
        assert before.keys() <= after.keys()
        assert (after["scores"], after["made_on"]) == (before["scores"], before["made_on"])
