"""The two wheels, built for real. The light one runs with nothing on its path but what it requires."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

import pytest
from ctxcap.benchmark.install import HEAVY_PACKAGES, NotInstalledError, naming_what_to_install
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from videos import write_video

ROOT = Path(__file__).parents[2]
FOLDERS = ("ctxcap", "benchmark", "builders", "baselines", "leaderboard")
FULL = tomllib.loads((ROOT / "pyproject.toml").read_text())
LIGHT = tomllib.loads((ROOT / "packaging/lite/pyproject.toml").read_text())


def required_names(requirements):
    parsed = map(Requirement, requirements or [])
    return {canonicalize_name(each.name) for each in parsed if not each.marker or each.marker.evaluate({"extra": ""})}


def link_installed(names, folder):
    """Link these installed distributions, and those that they require, into the folder."""
    for name in names:
        installed = distribution(name)
        for top in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
            if not (folder / top).exists():
                (folder / top).symlink_to(installed.locate_file(top))
        link_installed(required_names(installed.requires), folder)


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """Built from a copy, since building leaves files behind."""
    clone = tmp_path_factory.mktemp("clone")
    for folder in (*FOLDERS, "packaging"):
        shutil.copytree(ROOT / folder, clone / folder, ignore=shutil.ignore_patterns("__pycache__", "build"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, clone)
    built = {}
    for kind, project in {"full": clone, "light": clone / "packaging/lite"}.items():
        out = tmp_path_factory.mktemp(kind)
        script = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"
        subprocess.run([sys.executable, "-c", script, out], cwd=project, check=True, capture_output=True)
        (built[kind],) = out.glob("*.whl")
    return built


@pytest.fixture
def light(wheels, tmp_path):
    """Runs Python in the light install."""
    packages = tmp_path / "site-packages"
    with zipfile.ZipFile(wheels["light"]) as wheel:
        wheel.extractall(packages)
    link_installed(required_names(LIGHT["project"]["dependencies"]), packages)

    def run(*arguments, ok=True, cwd=tmp_path):
        command = [sys.executable, "-S", *map(str, arguments)]  # -S leaves out this environment's own packages
        environment = os.environ | {"PYTHONPATH": str(packages)}
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert (done.returncode == 0) == ok, done.stderr
        assert "Traceback" not in done.stderr
        return done

    run.packages = packages
    return run


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["full", "light"])
def test_a_wheel_holds_every_file_of_source(wheels, kind):
    files = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file()]
    sources = [path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts]
    with zipfile.ZipFile(wheels[kind]) as wheel:
        packed = {name for name in wheel.namelist() if name.startswith("ctxcap/")}
    assert packed == {"ctxcap/" + name.removeprefix("ctxcap/") for name in sources}


@pytest.mark.slow
def test_the_light_install_scores_and_compares(light, demo):
    files = [demo / "predictions/lead.jsonl", demo / "predictions/nearest.jsonl"]
    dataset = ["--dataset", demo / "lsmdc-context"]
    scores = json.loads(light("-m", "ctxcap", "score", files[0], *dataset, "--json").stdout)["scores"]
    assert scores["meteor"] > 0
    assert "--metrics meteor" in light("-m", "ctxcap", "compare", *files, *dataset, ok=False).stderr
    assert "nearest" in light("-m", "ctxcap", "compare", *files, *dataset, "--metrics", "meteor").stdout


@pytest.mark.slow
def test_an_installed_package_is_imported_in_its_clone_too(light):
    """Python looks in the current folder first, and so do Ray's workers."""
    script = "import ctxcap; print(ctxcap.score(['Odo bakes.'], ['Odo bakes.'], metrics='rouge_l')['rouge_l'])"
    assert float(light("-c", script, cwd=ROOT).stdout) == pytest.approx(100)


@pytest.mark.slow
def test_the_light_install_goes_from_a_name_to_a_score(light, mirror):
    shutil.copy(ROOT / "tests/support/published.py", light.packages)
    command = "import pathlib, published, ctxcap.cli; published.pin(pathlib.Path('source')); ctxcap.cli.main()"
    light("-c", command, "predict", "lead", "cmd-ad", "--out", "lead.jsonl")
    assert "cider" in light("-c", command, "score", "lead.jsonl", "--dataset", "cmd-ad").stdout
    loading = "import ctxcap\ntry: ctxcap.load_dataset('cmd-ad')\nexcept ImportError as error: print(error)"
    assert "pip install datasets" in light("-c", loading).stdout


@pytest.mark.slow
def test_the_light_install_says_what_a_paper_s_metrics_need(light, tmp_path):
    (tmp_path / "mine.csv").write_text("text_gt,text_gen\nMara unties the boat.,She rows.\nOdo bakes.,He sits.\n")
    metrics = "cider,bert_score,recall_1_of_2,critic,llm_judge"
    lines = light("-m", "ctxcap", "score", "mine.csv", "--metrics", metrics, ok=False).stderr.splitlines()
    advice = ["`pip install .`", "`pip install .`", "'.[critic]'", "CTXCAP_JUDGE_SERVER", "--metrics cider."]
    assert all(step in line for step, line in zip(advice, lines[-5:], strict=True))


@pytest.mark.slow
def test_the_light_install_keeps_a_board(light, demo, tmp_path):
    dataset = ["--dataset", demo / "lsmdc-context"]
    entry = ["--model", "lead", "--authors", "A lab", "--saw", "none"]
    light("-m", "ctxcap", "leaderboard", "init", "board", *dataset, "--metrics", "meteor,cider")
    light("-m", "ctxcap", "leaderboard", "add", "board", demo / "predictions/lead.jsonl", *dataset, *entry)
    assert "lead" in light("-m", "ctxcap", "leaderboard", "build", "board").stdout
    assert (tmp_path / "board/site/index.html").is_file()


@pytest.mark.slow
def test_anything_heavier_names_what_to_install(light, demo):
    train = ["train", "s2vt", demo / "lsmdc-context", "--out", "run"]
    for arguments in (train, ["demo", "--offline"], ["extract", demo / "predictions/lead.jsonl"]):
        assert "pip install ." in light("-m", "ctxcap", *arguments, ok=False).stderr


@pytest.mark.slow
def test_with_pyav_added_the_light_install_reads_frames(light, tmp_path):
    write_video(tmp_path / "clip.mp4", range(50))
    link_installed(["av"], light.packages)
    script = "import ctxcap; print(len(ctxcap.frames({'id': 'a', 'video_path': 'clip.mp4'}, '.')))"
    assert light("-c", script).stdout.strip() == "2"


def test_the_two_declarations_agree():
    for key in ("name", "description", "license", "requires-python", "scripts"):
        assert LIGHT["project"][key] == FULL["project"][key]
    own = [line for line in LIGHT["project"]["dependencies"] if not line.startswith("pyarrow")]
    assert set(own) <= set(FULL["project"]["dependencies"])


@pytest.mark.slow
def test_every_package_that_the_light_install_lacks_is_named():
    lacking = required_names(FULL["project"]["dependencies"]) - required_names(LIGHT["project"]["dependencies"])
    assert set(HEAVY_PACKAGES.values()) == lacking
    owners = packages_distributions()
    assert all(package in map(canonicalize_name, owners[module]) for module, package in HEAVY_PACKAGES.items())


def test_another_missing_module_is_not_blamed_on_the_install():
    with pytest.raises(ModuleNotFoundError) as caught, naming_what_to_install():
        import no_such_module  # noqa: F401
    assert not isinstance(caught.value, NotInstalledError)
