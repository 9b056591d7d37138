"""The metrics of audio description papers on a board."""

import json

import pytest
from chat_server import ChatServer, completion
from quay import GUESSES, IDS, enter, public_text

from ctxcap import InputError, build_leaderboard, init_leaderboard, score, score_entry


def test_a_judge_is_pinned_and_its_unreadable_answers_are_counted_but_never_shown(quay, tmp_path, monkeypatch):
    with ChatServer() as server:
        server.answer = lambda body: completion("It secretly differs." if "Who knows" in json.dumps(body) else "3")
        monkeypatch.setenv("CTXCAP_JUDGE_SERVER", server.url)
        monkeypatch.setenv("CTXCAP_JUDGE_MODEL", "lab/judge")
        board = init_leaderboard(tmp_path / "board", quay, metrics="llm_judge,cider")
        enter(board, quay, GUESSES | {IDS[3]: "Who knows?"})
        (row,) = build_leaderboard(board).standings
        assert row.scores["llm_judge"] == 3
        assert len(row.notes) == 1 and row.notes[0] in (board / "site/leaderboard.md").read_text()
        assert "secretly" not in public_text(board) and server.url not in public_text(board)
        monkeypatch.setenv("CTXCAP_JUDGE_MODEL", "another")
        with pytest.raises(InputError, match="judge:lab/judge"):
            build_leaderboard(board)


def test_metrics_that_read_the_rows_order_and_the_cast_give_the_numbers_of_score(mirror, hub, tmp_path):
    """MAD-Eval's table is not in time order, and the keeper's copy of the references must lose nothing."""
    metrics = "recall_1_of_2,bert_score,name_f1"
    board = init_leaderboard(tmp_path / "board", "mad-eval", metrics=metrics)
    captions = ["Mara waits.", "A dog circles.", "She unties a boat.", "Odo bakes.", "He smiles."]
    enter(board, "mad-eval", captions)
    alone = score(captions, dataset="mad-eval", metrics=metrics)
    for found in (build_leaderboard(board).standings[0], score_entry(board, "mine", dataset="mad-eval")):
        assert (found.signature, found.scores) == (alone.signature, pytest.approx(alone.scores))


@pytest.mark.slow
def test_critic_is_pinned_to_its_checkpoint_and_a_hidden_site_names_no_character(mirror, tmp_path, monkeypatch):
    pytest.importorskip("spacy")
    from ctxcap.benchmark.metrics.critic.metric import MODEL_VARIABLE
    from tiny_coref import write_checkpoint

    (tmp_path / "coref").mkdir()
    monkeypatch.setenv(MODEL_VARIABLE, str(write_checkpoint(tmp_path / "coref")))
    board = init_leaderboard(tmp_path / "board", "cmd-ad", metrics="rouge_l,critic", is_open=False)
    captions = ["Mara Voss waits.", "A dog circles.", "She unties a boat.", "Odo bakes.", "He sits."]
    enter(board, "cmd-ad", captions)
    (row,) = build_leaderboard(board).standings
    alone = score(captions, dataset="cmd-ad", metrics="rouge_l,critic")
    assert (row.signature, row.scores) == (alone.signature, alone.scores) and "|coref:" in row.signature
    assert "Mara" not in public_text(board / "site") and str(tmp_path) not in public_text(board)
