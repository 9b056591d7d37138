"""Captions with a model's wrapping, on a board and among loose files."""

import json

import pytest
from quay import GUESSES, enter

from ctxcap import InputError, build_leaderboard

WRAPPED = {key: f"<think>A quay.</think>Here is the caption: **{caption}**" for key, caption in GUESSES.items()}


def test_an_entrant_must_choose_and_the_board_says_how(quay, quay_board):
    with pytest.raises(InputError, match="--clean"):
        enter(quay_board, quay, WRAPPED)
    enter(quay_board, quay, model="plain")
    enter(quay_board, quay, WRAPPED, model="cleaned", clean=True)
    enter(quay_board, quay, WRAPPED, model="raw", as_is=True)
    rows = {row.system: row for row in build_leaderboard(quay_board).standings}
    assert rows["cleaned"].scores == rows["plain"].scores != rows["raw"].scores
    assert {name: row.wrapping for name, row in rows.items()} == {"plain": None, "cleaned": "clean", "raw": "as-is"}
    for name in ("index.html", "leaderboard.md", "leaderboard.csv"):
        text = (quay_board / "site" / name).read_text()
        assert "entered with --clean" in text and "entered with --as-is" in text
    with pytest.raises(InputError, match="leaderboard add"):
        build_leaderboard(quay_board, clean=True)


def test_a_stored_entry_is_never_refused(quay, quay_board):
    folder = enter(quay_board, quay)
    lines = (json.dumps({"id": key, "caption": caption}) for key, caption in WRAPPED.items())
    (folder / "predictions.jsonl").write_text("\n".join(lines))
    assert build_leaderboard(quay_board).standings[0].coverage == 1


def test_for_loose_files_the_choice_is_in_the_signature(quay, command, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(WRAPPED))
    with pytest.raises(InputError, match="--clean"):
        build_leaderboard(tmp_path, dataset=quay, metrics="cider")
    assert "|wrapping:clean-" in command(
        "leaderboard", "build", tmp_path, "--dataset", quay, "--metrics", "cider", "--clean"
    )
