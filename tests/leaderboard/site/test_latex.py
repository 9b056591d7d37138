import shutil
import subprocess

import pytest
from ctxcap.leaderboard.site.latex import as_latex

from ctxcap import build_leaderboard

NAME = r"\input{x} 50% & $a_b^c$ #1 ~<|> -- é"


@pytest.fixture
def table(tmp_path):
    (tmp_path / f"{NAME}.jsonl").write_text('{"id": "1", "caption": "a gull flies"}')
    return as_latex(build_leaderboard(tmp_path, {"1": "a gull lands"}, metrics=["rouge_l"]))


def test_names_are_escaped(table):
    assert (
        r"1 & \textbackslash{}input\{x\} 50\% \& \$a\_b\textasciicircum{}c\$ \#1 "
        r"\textasciitilde{}\textless{}\textbar{}\textgreater{} {-}{-} é & $66.67$ & 100.0\% \\"
    ) in table.splitlines()


@pytest.mark.slow
@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex on the PATH")
def test_latex_accepts_the_table(table, tmp_path):
    document = rf"\documentclass{{article}}\usepackage{{booktabs, graphicx}}\begin{{document}}{table}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document)
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout
