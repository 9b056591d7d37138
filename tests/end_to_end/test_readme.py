"""The README's example, run as written on invented files."""

import re

from manual import ROOT, blocks, follow

SCORE, OUTPUT = blocks("README.md")


def without_figures(table):
    return re.sub(r"\d+\.\d+", "#", table).split()


def test_a_first_result(command, mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = follow([SCORE], command)
    table = printed[printed.index("Metric") :].partition("\n\n")[0]
    assert without_figures(table) == without_figures(OUTPUT.code)


def test_what_it_names_is_there():
    readme = (ROOT / "README.md").read_text()
    assert all(f"\n{target}:" in (ROOT / "Makefile").read_text() for target in re.findall(r"`make (\w+)`", readme))
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
