"""The README's examples, run as written on invented files."""

import re
import shutil
from pathlib import Path

import pytest
from manual import ROOT, blocks, follow

SCORE, OUTPUT, LOAD, BOARD, OWN_CLIPS = blocks("README.md")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def without_figures(table):
    return re.sub(r"\d+\.\d+", "#", table).split()


@pytest.mark.slow
def test_a_first_result(command, mirror, hub, capsys):
    printed = follow([SCORE, LOAD], command)
    assert "Mara Voss unties the boat." in capsys.readouterr().out
    table = printed[printed.index("Metric") :].partition("\n\n")[0]
    assert without_figures(table) == without_figures(OUTPUT.code)

    ranked = follow([BOARD], command)
    assert "fact_score:" in ranked
    assert "control-template" in ranked
    assert Path("BOARD/site/index.html").is_file()


@pytest.mark.slow
def test_your_own_clips(command, demo, hub):
    Path("MY_RAW").mkdir()
    lines = ["id,video,caption"]
    for video in sorted(demo.glob("news-raw/videos/*.mp4"))[:40]:
        shutil.copy(video, "MY_RAW")
        lines.append(f"{video.stem},{video.name},Something happens in a town.")
    Path("MY_RAW/captions.csv").write_text("\n".join(lines))
    assert re.search(r"1 +s2vt .* 100\.0%", follow([OWN_CLIPS], command))


def test_what_it_names_is_there():
    readme = (ROOT / "README.md").read_text()
    assert all(f"\n{target}:" in (ROOT / "Makefile").read_text() for target in re.findall(r"`make (\w+)`", readme))
    assert all(f"(docs/{page.name})" in readme for page in ROOT.glob("docs/*.md"))
