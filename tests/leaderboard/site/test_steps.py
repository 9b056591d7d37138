"""The site's steps for submitting, pasted into a shell."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from quay import GUESSES, METRICS, commit_all, enter, git, public_text

from ctxcap import (
    InputError,
    add_controls,
    build_leaderboard,
    init_leaderboard,
    predict,
    publish_dataset,
    score,
    score_entry,
    update_leaderboard,
)

pytestmark = pytest.mark.slow

SOURCE = "ctxcap @ git+https://lab.example/ctxcap"


def paste(steps, folder):
    """All but the install, which the tests of installs cover."""
    install, *rest = steps
    assert shlex.split(install) == ["pip", "install", SOURCE]
    identity = {f"GIT_{who}_{what}": "lab" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    environment = os.environ | identity | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-e"], input="\n".join(rest), cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_they_give_an_entrant_the_numbers_of_a_public_dataset_s_board(open_page, mirror, tmp_path):
    board = tmp_path / "our board"
    init_leaderboard(board, "cmd-ad", metrics="rouge_l,name_f1@1", repository=str(board), install_from=SOURCE)
    add_controls(board, "cmd-ad")
    build_leaderboard(board)
    commit_all(board)
    page = open_page(board / "site/index.html")
    assert "Film tt01" in page.inner_text("article") and "Mara Voss unties the boat." in page.inner_text("#items")
    assert "youtube.com" in page.get_by_role("link", name="Watch the clip").first.get_attribute("href")

    (tmp_path / "lab").mkdir()
    printed = paste(page.locator("#submit pre").all_inner_texts(), tmp_path / "lab")
    git(board, "pull", "-q", tmp_path / "lab/board", "my-model")
    built = build_leaderboard(board)
    assert f"Signature: {built.signature}\n" in printed
    assert f"ROUGE-L {built.standings[0].scores['rouge_l']:.2f}" in " ".join(printed.split())
    assert build_leaderboard(tmp_path / "lab/board").standings[0].scores == built.standings[0].scores


def test_they_work_on_the_demo_s_board_too(open_page, demo, tmp_path):
    board = shutil.copytree(demo / "board", tmp_path / "board")
    built = build_leaderboard(update_leaderboard(board, repository=str(board), install_from=SOURCE))
    commit_all(board)
    (tmp_path / "lab").mkdir()
    printed = paste(open_page(board / "site/index.html").locator("#submit pre").all_inner_texts(), tmp_path / "lab")
    assert "my-model  paper" in printed and printed.rpartition("Signature: ")[2].startswith(built.signature)


@pytest.mark.parametrize("origin", ["git@lab.example:", "ssh://git@lab.example:22/", "https://me:token@lab.example/"])
def test_the_repository_is_by_default_the_board_s_origin(open_page, quay, quay_board, origin):
    enter(quay_board, quay, GUESSES)
    commit_all(quay_board)
    git(quay_board, "remote", "add", "origin", f"{origin}us/board.git")
    build_leaderboard(quay_board)
    steps = open_page(quay_board / "site/index.html").locator("#submit pre").all_inner_texts()
    assert steps[0] == "git clone https://lab.example/us/board.git board"


def test_they_take_a_challenge_from_hidden_references_to_the_keeper_s_scores(open_page, quay, local_hub, tmp_path):
    board = tmp_path / "board"
    publish_dataset(quay, "lab/quay", hide_test=True)
    hidden = local_hub.download("lab/quay", tmp_path / "published")
    settings = {"repository": str(board), "install_from": SOURCE, "get_dataset": "cp -r ../published DATASET"}
    init_leaderboard(board, quay, metrics=METRICS, **settings)
    add_controls(board, quay)
    build_leaderboard(board)
    commit_all(board)
    lab = tmp_path / "lab"
    lab.mkdir()

    paste(open_page(board / "site/index.html").locator("#submit pre").all_inner_texts(), lab)
    with pytest.raises(InputError, match="without the references"):
        score_entry(lab / "board", "my-model", dataset=hidden)
    git(board, "pull", "-q", lab / "board", "my-model")
    predict("lead", hidden, out=lab / "lead.jsonl")
    enter(board, hidden, lab / "lead.jsonl", model="lead")

    rows = {row.system: row for row in build_leaderboard(board).standings}
    assert {row.made_on for row in rows.values()} == {"same inputs"}
    assert rows["lead"].scores == score(lab / "lead.jsonl", dataset=quay, metrics=METRICS).scores
    assert rows["my-model"].coverage == 1
    assert "secretly" not in public_text(board)
