import json
import shutil
import subprocess

import pytest
from ctxcap.leaderboard.site.latex import as_latex

from ctxcap import Metric, build_leaderboard

NAME = r"\input{x} 50% & $a_b^c$ #1 ~<|> -- é"
METRICS = [
    Metric(f"m{n}", f"Name recovery {n}", "1", lambda corpus: [len(text) / 9 for text in corpus.captions])
    for n in range(7)
]


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    """More metrics and more systems than fit one table."""
    folder = tmp_path_factory.mktemp("systems")
    references = {f"c{n}": f"A gull lands on post {n}." for n in range(40)}
    for number, name in enumerate([NAME, *(f"system {n}" for n in range(16))]):
        captions = {key: "A gull" + " flies" * ((n * number) % 5) for n, key in enumerate(references)}
        (folder / f"{name}.json").write_text(json.dumps(captions))
    return build_leaderboard(folder, references, metrics=["rouge_l", *METRICS])


def test_names_are_escaped(board):
    assert (
        r"\textbackslash{}input\{x\} 50\% \& \$a\_b\textasciicircum{}c\$ \#1 "
        r"\textasciitilde{}\textless{}\textbar{}\textgreater{} {-}{-} é & "
    ) in as_latex(board)


def test_every_score_has_its_interval_and_nothing_is_shrunk(board):
    text = as_latex(board)
    assert "resizebox" not in text
    assert text.count(r"\scriptsize") == 17 * 8
    low, high = board.standings[0].intervals["m6"]
    assert f"[{low:.2f},{high:.2f}]" in text


@pytest.mark.slow
@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex on the PATH")
@pytest.mark.parametrize("layout", ["onecolumn", "twocolumn"])
def test_the_tables_fit_a_page(board, layout, tmp_path):
    start = rf"\documentclass[{layout}]{{article}}\usepackage{{booktabs}}\begin{{document}}"
    (tmp_path / "paper.tex").write_text(f"{start}\n{as_latex(board)}\\end{{document}}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout
    assert b"Overfull" not in done.stdout and b"too large" not in done.stdout
