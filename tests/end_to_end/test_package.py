import ast
import graphlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ctxcap

ROOT = Path(__file__).parents[2]
PARTS = ("benchmark", "builders", "baselines", "leaderboard")


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(parts if parts[0] == "ctxcap" else ("ctxcap", *parts)).removesuffix(".__init__")


def imported_names(path):
    """In full, such as ctxcap.benchmark.errors.InputError, wherever in the file the import stands."""
    package = module_name(path.with_name("__init__.py")).split(".")
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if getattr(node, "level", 0) else []
            for alias in node.names:
                yield ".".join(filter(None, [*base, getattr(node, "module", ""), alias.name]))


def imported_parts(path):
    for name in imported_names(path):
        package, *inner = name.split(".")
        if package == "ctxcap":
            yield inner[0] if inner else "everything"


@pytest.mark.parametrize("part", PARTS)
def test_parts_meet_only_through_benchmark(part):
    used = {name for path in (ROOT / part).rglob("*.py") for name in imported_parts(path)}
    assert "benchmark" in used
    assert used <= {part, "benchmark", "__version__"}


def test_no_modules_import_each_other_in_a_circle():
    paths = {module_name(path): path for part in (*PARTS, "ctxcap") for path in (ROOT / part).rglob("*.py")}
    imports = {}
    for module, path in paths.items():
        names = set(imported_names(path)) - {"ctxcap.__version__"}  # the front door imports the rest on demand
        imports[module] = {name if name in paths else name.rpartition(".")[0] for name in names} & paths.keys()
    assert "ctxcap.benchmark.files" in imports["ctxcap.benchmark.cache"]
    graphlib.TopologicalSorter(imports).prepare()  # its error names the circle


def test_public_names_resolve():
    assert all(getattr(ctxcap, name) for name in ctxcap.__all__)
    assert not hasattr(ctxcap, "no_such_name")


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["--help", "score predictions/lead.jsonl --dataset lsmdc-context --metrics meteor,cider"]
)
def test_help_and_text_metrics_import_nothing_heavy(demo, command):
    arguments = [sys.executable, "-X", "importtime", "-m", "ctxcap", *command.split()]
    done = subprocess.run(arguments, cwd=demo, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "datasets", "evaluate"}


@pytest.mark.slow
def test_demo_runs_from_any_folder_and_says_that_it_is_invented(cli, tmp_path):
    (tmp_path / "benchmark.py").write_text("raise SystemExit('shadowed')")
    done = cli("demo", "--offline", cwd=tmp_path)
    printed = done.stdout
    assert "Warning" not in done.stderr
    assert "invented" in printed
    assert re.search(r"\n +1 +nearest .*\n +2 +lead ", printed)
    assert "invented" in (tmp_path / "ctxcap-demo/lsmdc-context/README.md").read_text()


@pytest.mark.slow
def test_the_demo_shows_a_table_before_it_needs_a_model(tmp_path):
    class Seen(Exception):
        pass

    def show(part):
        if "Rank" in part:
            raise Seen

    with pytest.raises(Seen):  # the loopback guard would stop any download
        ctxcap.run_demo(tmp_path, show=show)
    assert not (tmp_path / "film-runs").exists()


@pytest.mark.slow
def test_demo_runs_again_but_not_over_other_files(tmp_path):
    ctxcap.run_demo(tmp_path / "demo", offline=True)
    mine = shutil.copytree(tmp_path / "demo/board/entries/lead", tmp_path / "demo/board/entries/mine")
    assert "mine" in ctxcap.run_demo(tmp_path / "demo", offline=True) and mine.exists()
    with pytest.raises(ctxcap.InputError, match="other files"):
        ctxcap.run_demo(tmp_path)
