"""The examples of the manual's pages on datasets, run as written. Their output has the columns that the page shows."""

import re
import shutil
from pathlib import Path

import pytest
from manual import blocks, follow
from newsroom import open_newsroom
from videos import write_video

import ctxcap

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_example(page, command, more_arguments=lambda arguments: ()):
    example, output, *_ = blocks(f"docs/{page}")
    printed = follow([example], lambda *arguments: command(*arguments, *more_arguments(arguments)))
    header = re.sub(r"float\d+", "", output.code.splitlines()[0]).rstrip(".").split()
    assert " ".join(header) in " ".join(printed.split())


def test_loading(command, mirror, capsys):
    follow(blocks("docs/load.md"), command)
    assert capsys.readouterr().out == "5 1901_Gull_Rock\n"


def test_news_video_from_nothing(command, site, hub, tmp_path):
    options = {"videos": ["--pause", 0], "articles": open_newsroom(site, tmp_path / "RAW")}
    run_example("news-video.md", command, lambda arguments: options.get(arguments[1], ()))
    assert ctxcap.verify_dataset("OUT").ok
    assert all(ctxcap.load_inputs("OUT", split="train")["contexts"])


def test_lsmdc_context_from_fetched_screenplays_and_then_from_its_manifest(command, demo, site):
    shutil.copytree(demo / "raw", "RAW", ignore=shutil.ignore_patterns("scripts"))
    site.pages |= {f"/{page.stem}": page.read_bytes() for page in demo.glob("raw/scripts/*")}
    Path("links.csv").write_text("".join(f"{path[1:]},{site.url}{path}\n" for path in site.pages))

    def local(arguments):
        return ["--links", "links.csv", "--pause", 0] if arguments[0] == "fetch" else []

    run_example("lsmdc-context.md", command, local)
    assert all(ctxcap.load_inputs("OUT")["contexts"])

    shutil.move("OUT/manifest.json", ".")
    for folder in ("OUT", "RAW/scripts", "RAW/subtitles"):
        shutil.rmtree(folder)
    run_example("sharing.md", command, local)


def test_features(command, hub):
    for name in "ab":
        write_video(Path(f"videos/{name}.mp4"), range(25))
    run_example("features.md", command)
