import json
import shutil

import pytest
from invented import load

from ctxcap import InputError, build_leaderboard, predict, score


def test_lead_and_nearest_copy_their_sentences(demo):
    lead, nearest = (list(predict(model, demo / "lsmdc-context").values()) for model in ("lead", "nearest"))
    assert lead[0] == "EXT. GULL ROCK - DUSK"
    assert nearest[6] == "Odile ladles fish soup into two tin bowls."


@pytest.mark.parametrize(
    ("model", "config", "message"), [("x", None, "lead, nearest"), ("lead", "lsmdc-star", "lacks")]
)
def test_a_model_that_cannot_run_says_why(demo, model, config, message):
    with pytest.raises(InputError, match=message):
        predict(model, demo / "lsmdc-context", config=config)


@pytest.mark.slow
def test_the_commands_chain(cli, demo, tmp_path):
    where = ("--dataset", demo / "lsmdc-context", "--split", "validation")
    for model in ("lead", "nearest"):
        cli("predict", model, *where[1:], "--out", tmp_path / f"{model}.jsonl")
    where += ("--metrics", "meteor,cider")
    board = json.loads(cli("leaderboard", "build", tmp_path, *where, "--json").stdout)
    alone = json.loads(cli("score", tmp_path / "nearest.jsonl", *where, "--json").stdout)
    assert [row["system"] for row in board["standings"]] == ["nearest", "lead"]
    assert (board["standings"][0]["scores"], board["signature"]) == (alone["scores"], alone["signature"])


def test_ties_share_a_rank_and_missing_items_score_as_empty(demo, tmp_path):
    dataset, entries = demo / "lsmdc-context", shutil.copytree(demo / "predictions", tmp_path / "entries")
    shutil.copy(entries / "nearest.jsonl", entries / "twin.jsonl")
    truth = [(key, row["caption"]) for key, row in load(dataset).items() if row["split"] == "test"]
    half = {key: f"Now {caption}" for key, caption in truth[: len(truth) // 2]}
    (entries / "half.json").write_text(json.dumps(half))
    board = build_leaderboard(entries, dict(truth), metrics=["cider"])
    assert [(row.rank, row.system, row.coverage) for row in board.standings] == [
        (1, "half", len(half) / len(truth)),
        (2, "nearest", 1),
        (2, "twin", 1),
        (4, "lead", 1),
    ]
    assert board.standings[0].scores["cider"] == score(half, dataset=dataset, allow_missing=True)["cider"]


def test_two_systems_need_two_names(demo, tmp_path):
    shutil.copy(demo / "predictions/lead.jsonl", tmp_path)
    with pytest.raises(InputError, match="both be listed as lead"):
        build_leaderboard([tmp_path, demo / "predictions"], dataset=demo / "lsmdc-context")
