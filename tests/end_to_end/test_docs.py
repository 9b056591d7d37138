"""The manual's examples, run as written. Only the fetches get more options, which point them at a local site."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
import yaml
from newsroom import open_newsroom

import ctxcap

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(block, **local):
        language, code = block
        if language == "python":
            return exec(code, {})
        lines = [shlex.split(line, comments=True) for line in code.splitlines()]
        assert {program for program, *_ in lines} == {"ctxcap"}
        return "".join(command(*words, *(local[words[1]] if words[0] == "fetch" else [])) for _, *words in lines)

    return run


def test_the_readme(run, demo, site, hub, tmp_path, capsys):
    make, load, score, rebuild = blocks("README.md")
    assert all(f"\n{target}:" in (ROOT / "Makefile").read_text() for target in re.findall(r"make (\w+)", make[1]))
    shutil.copytree(demo / "raw", "FILMS_RAW", ignore=shutil.ignore_patterns("scripts"))
    site.pages |= {f"/{page.stem}": page.read_bytes() for page in demo.glob("raw/scripts/*")}
    Path("links.csv").write_text("".join(f"{path[1:]},{site.url}{path}\n" for path in site.pages))
    articles = open_newsroom(site, tmp_path / "NEWS_RAW")

    run(rebuild, videos=["--pause", 0], articles=articles, scripts=["--links", "links.csv", "--pause", 0])
    assert ctxcap.verify_dataset("NEWS").ok and all(ctxcap.load_inputs("NEWS", split="train")["contexts"])
    run(load)
    assert "GULL ROCK" in capsys.readouterr().out
    assert "Site: BOARD/site/index.html" in run(score)


def test_submitting(run, demo, hub):
    model, enter, (_, keep) = blocks("docs/submitting.md")
    Path("OUT").symlink_to(demo / "news-video")
    Path("RAW").symlink_to(demo / "news-raw")
    init, controls, build = (("sh", line) for line in keep.splitlines())
    for block in (model, init, controls, enter):
        run(block)
    assert re.search(r"my-model .* 100\.0%\n\nControls", run(build))


def test_scoring(run, demo, capsys):
    commands, python, *_ = blocks("docs/metrics.md")
    Path("OUT").symlink_to(demo / "lsmdc-context")
    shutil.copy(demo / "predictions/nearest.jsonl", "mine.jsonl")
    shutil.copy(demo / "predictions/lead.jsonl", "baseline.jsonl")
    shutil.copy(demo / "board/private/references.jsonl", "references.jsonl")
    assert "mine.jsonl against baseline.jsonl" in run(commands)
    assert "cider" in Path("items.jsonl").read_text()
    run(python)
    assert "meteor:1.5-1" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)", page.read_text()):
        assert (path := page.parent / target if target else page).is_file()
        if anchor:
            assert re.search(rf"^#+ {anchor.replace('-', '.')}$", path.read_text(), re.MULTILINE | re.IGNORECASE)


def test_the_citation_is_of_this_release():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert (citation["version"], citation["license"]) == (ctxcap.__version__, project["license"])
