"""Boards of every released format open with their numbers."""

import json
import shutil

import pytest
from locations import DATA

from ctxcap import build_leaderboard, check_entries, init_leaderboard, update_leaderboard


def copy_of(version, tmp_path):
    board = shutil.copytree(DATA / f"board-format-{version}", tmp_path / "board")
    (board / "private").mkdir()
    shutil.move(board / "references.jsonl", board / "private")
    return board


def assert_as_stored(board, version):
    rebuilt = json.loads(json.dumps(build_leaderboard(board).as_dict()))
    stored = json.loads((DATA / f"leaderboard-format-{version}.json").read_text())
    assert stored.keys() <= rebuilt.keys()
    assert (rebuilt["signature"], rebuilt["groups"]) == (stored["signature"], stored["groups"])
    for key in ("standings", "controls"):
        for before, after in zip(stored[key], rebuilt[key], strict=True):
            assert before == {name: after[name] for name in before}


@pytest.mark.parametrize("version", [2, 3])
def test_a_board_and_its_entries_give_their_leaderboard(version, tmp_path):
    assert_as_stored(copy_of(version, tmp_path), version)


def test_an_older_custom_board_is_hidden_and_update_takes_its_hashes_out(tmp_path, caplog):
    board = copy_of(2, tmp_path)
    hashes = [item["caption"] for item in json.loads((board / "board.json").read_text())["items"]]
    build_leaderboard(board)
    assert "leaderboard update" in caplog.text
    assert 'id="item-data"' not in (board / "site/index.html").read_text()
    update_leaderboard(board)
    assert not any(each in (board / "board.json").read_text() for each in hashes)
    assert_as_stored(board, 2)


def test_update_takes_the_hashes_out_of_older_entries_too_and_keeps_their_marks(tmp_path):
    board = copy_of(2, tmp_path)
    for name, changes in (("references", {"references": "0" * 16}), ("inputs", {"inputs": "0" * 16})):
        path = shutil.copytree(board / "entries/close", board / f"entries/other-{name}") / "entry.json"
        stated = json.loads(path.read_text())
        path.write_text(json.dumps(stated | {"build": stated["build"] | changes}))
    before = check_entries(board)
    assert {entry.made_on for entry in before} == {"same inputs", "same references", "other references"}
    after = check_entries(update_leaderboard(board))
    assert [(entry.made_on, entry.captions) for entry in after] == [(entry.made_on, entry.captions) for entry in before]
    assert {entry.description.build.references for entry in after} == {None}


def test_a_board_keeps_its_version_of_fact_score_and_a_new_one_gets_the_next(hub, tmp_path):
    board = shutil.copytree(DATA / "fact-board-format-2", tmp_path / "old")
    stored = json.loads((board / "leaderboard.json").read_text())
    built = build_leaderboard(board, dataset=DATA / "format-1")
    assert built.signature == stored["signature"] and "|fact_score:1|" in built.signature
    # A model's last digits depend on the processor.
    assert built.standings[0].scores == pytest.approx(stored["standings"][0]["scores"], abs=0.05)
    new = init_leaderboard(tmp_path / "new", DATA / "format-1")
    assert json.loads((new / "board.json").read_text())["versions"]["fact_score"] == "2"
