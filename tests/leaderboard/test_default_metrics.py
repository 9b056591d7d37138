"""What a new board ranks by."""

import pytest
from ctxcap.benchmark.tasks.custom import usual_metrics
from ctxcap.benchmark.tasks.registry import TASKS
from locations import DATA

from ctxcap import InputError, add_controls, add_entry, build_leaderboard, init_leaderboard, score

FILMS = DATA / "format-1"
NEAREST = DATA / "board-format-1/entries/nearest/predictions.jsonl"


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_a_task_ranks_by_fact_score_if_it_has_contexts(task):
    assert (task.metrics[0] == "fact_score") == task.has_contexts
    custom = usual_metrics(has_contexts=task.has_contexts, has_names=False, is_english=True)
    assert custom[0] == ("fact_score" if task.has_contexts else "cider")


def test_a_new_board_ranks_an_honest_copy_above_every_control(hub, tmp_path):
    board = init_leaderboard(tmp_path / "board", FILMS)
    add_entry(board, NEAREST, dataset=FILMS, model="nearest", authors="A lab", saw="none")
    add_controls(board, FILMS)
    built = build_leaderboard(board)
    assert (built.ranked_by, len(built.controls)) == ("fact_score", 4)
    assert built.standings[0].not_above_controls == []
    assert built.standings[0].scores == score(NEAREST, dataset=FILMS).scores
    assert build_leaderboard(board) == built


def test_without_its_models_nothing_is_ranked_by_another_metric_unasked(tmp_path):
    result = score(NEAREST, dataset=FILMS)
    assert list(result.scores) == ["meteor", "rouge_l", "cider", "bleu_4", "name_recovery", "name_f1"]
    assert "left out: fact_score, fact_precision, fact_recall" in str(result)
    with pytest.raises(InputError, match=r"ranked by fact_score.*--metrics meteor"):
        init_leaderboard(tmp_path / "board", FILMS)
    with pytest.raises(InputError, match="fact_score cannot be scored"):
        init_leaderboard(tmp_path / "board", FILMS, metrics="fact_score,cider")
    with pytest.raises(InputError, match="ranked by fact_score"):
        build_leaderboard(NEAREST, dataset=FILMS)
    assert not (tmp_path / "board").exists()
