"""The manual's examples, run as written, and its links and generated pages."""

import re
import runpy
import tomllib

import pytest
import yaml
from manual import ROOT, blocks, follow

import ctxcap

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_submitting(command, mirror):
    steps = blocks("docs/submitting.md")
    printed = follow(steps, command)
    assert re.sub(r"[\d.]+", "#", " ".join(steps[1].code.split())) in re.sub(r"[\d.]+", "#", " ".join(printed.split()))
    ranked, scored = re.findall("Signature: .*", printed)
    assert ranked == scored


def test_reports(command, mirror):
    inspect, printed = blocks("docs/pages.md")
    assert printed.code in follow([inspect], command)


def test_the_metrics_example(command, capsys):
    python, output = blocks("docs/metrics.md")[:2]
    follow([python], command)
    assert capsys.readouterr().out == output.code


@pytest.mark.slow
def test_the_reference_is_that_of_this_code():
    for name, write in runpy.run_path(str(ROOT / "docs/write_reference.py"))["PAGES"].items():
        assert (ROOT / "docs" / name).read_text() == write(), "Run `make reference`."


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)", page.read_text()):
        assert (path := page.parent / target if target else page).is_file()
        if anchor:
            assert anchor in anchors(path)


def test_the_citation_is_of_this_release():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert (citation["version"], citation["license"]) == (ctxcap.__version__, project["license"])
