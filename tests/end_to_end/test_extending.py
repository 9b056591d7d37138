"""A task, a metric and a predictor from outside the package, exactly as docs/contributing.md writes them."""

import json
import re
import shutil
from pathlib import Path

import pytest
from manual import ROOT, blocks, follow

PAGE = "docs/contributing.md"


@pytest.mark.slow
def test_all_three_reach_a_board(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = follow(blocks(PAGE), lambda *arguments: cli(*arguments).stdout)

    assert re.search(r"^Numbers +50\.0", printed, re.MULTILINE)
    assert "numbers:1" in printed
    assert re.search(r"timetable +50\.0", printed)
    assert "Rewards a caption whose numbers are all right." in Path("BOARD/site/index.html").read_text()
    shuffled = [json.loads(line)["caption"] for line in Path("shuffled.jsonl").read_text().splitlines()]
    assert [caption.split()[1] for caption in shuffled] == ["Curlew", "Petrel"]

    # The folder needs none of the modules, and the board never imports one by itself.
    shutil.copytree("HARBOUR", "elsewhere/HARBOUR")
    scored = cli("score", "../timetable.jsonl", "--dataset", "HARBOUR", "--json", cwd="elsewhere")
    assert list(json.loads(scored.stdout)["scores"]) == ["rouge_l", "cider"]
    assert "--metrics" in cli("leaderboard", "build", "BOARD", ok=False).stderr


def test_the_layout_names_files_that_exist():
    page = (ROOT / PAGE).read_text()
    named = set(re.findall(r"`((?:benchmark|builders|baselines|leaderboard)/[\w/.]*)`", page))
    assert named and all((ROOT / path).exists() for path in named)
