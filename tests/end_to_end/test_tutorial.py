"""docs/tutorial.md, run as written on the demo's invented videos."""

import shutil
from pathlib import Path

import pytest
from manual import blocks, follow


@pytest.mark.slow
def test_from_clips_to_a_board(command, demo, hub, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("MY_RAW/videos").mkdir(parents=True)
    for name, video in zip("abcdefg", sorted(demo.glob("news-raw/videos/*.mp4")), strict=False):
        shutil.copy(video, f"MY_RAW/videos/{name}.mp4")
    steps = blocks("docs/tutorial.md")

    printed = follow(steps, command)

    assert all(block.code in printed for block in steps if block.language == "text")
    assert "No test is possible" in printed
    assert Path("pointer.html").is_file()
    for system in ("s2vt-pointer", "control-constant"):
        assert system in printed
    site = "".join(path.read_text() for path in Path("BOARD/site").rglob("*.*"))
    assert "Crowds protest against Doran Pelsko in Neviford." not in site
